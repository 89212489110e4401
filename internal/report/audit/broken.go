package audit

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"enforce/internal/collect"
	"enforce/internal/disk"
	"enforce/internal/instructions"
	"enforce/internal/pattern"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy/shell"
)

// BrokenRule is a rule that agents broke after it was written.
type BrokenRule struct {
	QuotedRule
	Count    int `json:"count"`
	Sessions int `json:"sessions"`
	// Call is the latest that broke it.
	Call    privacy.Text `json:"last_call"`
	Session privacy.Text `json:"last_session"`
	Time    time.Time    `json:"last_time"`
}

// violation is a call that a rule forbids.
type violation struct {
	Key       uint64
	UnixMilli int64
	Ban       int
	Call      privacy.Text
}

// findBrokenRules also counts the calls that a rule would forbid, but that came before it.
func findBrokenRules(
	ctx context.Context, q report.Query, set *instructions.Set, sessions []*session.Session,
) (broken []BrokenRule, earlier int) {
	bans := set.Bans()
	if len(bans) == 0 {
		return []BrokenRule{}, 0
	}
	var salt strings.Builder
	for _, b := range bans {
		fmt.Fprintln(&salt, b.Text, b.What, b.Source.Readers)
	}
	found := map[string]*BrokenRule{}
	written := map[*instructions.Rule]time.Time{}
	calls := session.CopiedCalls{}
	work := func(s *session.Session) []violation { return findViolations(s, bans) }
	for i, violations := range session.Gather(q.History, "breaches", sessions, func(*session.Session) string { return salt.String() }, work) {
		counted := map[*BrokenRule]bool{}
		for _, v := range violations {
			rule := bans[v.Ban].Rule
			if _, known := written[rule]; !known {
				written[rule] = writtenAt(ctx, set.Root, rule)
			}
			if calls.IsCopy(v.Key, i) || !q.Covers(v.UnixMilli) {
				continue
			}
			// A session keeps the instructions that it began with.
			if sessions[i].Start.Before(written[rule]) {
				earlier++
				continue
			}
			b := collect.At(found, rule.String())
			b.Count++
			if !counted[b] {
				counted[b] = true
				b.Sessions++
			}
			if when := time.UnixMilli(v.UnixMilli); !when.Before(b.Time) {
				b.QuotedRule = quoteRule(q.Secrets(), rule)
				b.Call = v.Call
				b.Session = sessions[i].Short
				b.Time = when
			}
		}
	}
	return collect.Sorted(found, func(a, b *BrokenRule) int { return b.Count - a.Count }), earlier
}

var authorTime = pattern.Lazy(`(?m)^author-time (\d+)$`)

// writtenAt returns when a rule's lines were last committed, or its file last saved if that was sooner.
func writtenAt(ctx context.Context, root string, r *instructions.Rule) time.Time {
	when := time.Now()
	if info, err := os.Stat(r.Source.Real); err == nil {
		when = info.ModTime()
	}
	var latest int64
	lines := fmt.Sprint(r.Line, ",", r.LastLine)
	blamed := report.Git(ctx, root, "blame", "--porcelain", "--no-textconv", "-w", "-M", "-L", lines, "--", r.File)
	for _, match := range authorTime().FindAllStringSubmatch(blamed, -1) {
		seconds, _ := strconv.ParseInt(match[1], 10, 64)
		latest = max(latest, seconds)
	}
	if latest > 0 && latest < when.Unix() {
		return time.Unix(latest, 0)
	}
	return when
}

func findViolations(s *session.Session, bans []instructions.Ban) []violation {
	var found []violation
	start := s.PathInCheckout(s.Dir) + "/"
	asked := ""
	for step := range replay.Steps(s, replay.NoPolicy(), transcript.Outcomes) {
		if step.Kind == transcript.Prompted && step.Thread == "" && step.Text != "" {
			asked = step.Text
		}
		if step.Kind != transcript.Called || step.Resumed || step.Outcome != transcript.Succeeded && step.Outcome != transcript.Failed {
			continue
		}
		script := step.Script()
		if step.Call.Action == tool.Shell && !ranHere(s, step, script) {
			continue
		}
		var last *instructions.Rule
		for i, b := range bans {
			loaded := slices.ContainsFunc(b.Source.Readers, func(r instructions.Reader) bool {
				return r.Agent == s.Agent.Name.String() && strings.HasPrefix(start, r.Scope)
			})
			// If the last prompt names the thing, the user may have asked for it.
			if loaded && b.Rule != last && violates(s, step, script, b) && !strings.Contains(asked, b.What) {
				found = append(found, violation{step.Key(), step.Time.UnixMilli(), i, callOf(s, step)})
				last = b.Rule
			}
		}
	}
	return found
}

// callOf names a call, and a file by its path in the checkout.
func callOf(s *session.Session, step *replay.Step) privacy.Text {
	if file := s.PathInCheckout(step.Call.Path); file != "" && step.Call.Action != tool.Shell {
		return step.Env.Secrets.Line(step.Call.Tool+" "+file, 120)
	}
	return step.Label()
}

// branches finds the command lines of which only a part may have run.
var branches = pattern.Lazy(`\|\||\b(if|case)\s`)

// ranHere reports whether all of a command line ran, and in the project.
func ranHere(s *session.Session, step *replay.Step, script *shell.Script) bool {
	_, inside := disk.Rel(s.Tree().Root, disk.Real(disk.OS{}, script.Dir))
	if !inside || branches().MatchString(script.MainCommand) {
		return false
	}
	return step.Outcome == transcript.Succeeded || !strings.Contains(script.MainCommand, "&&")
}

func violates(s *session.Session, step *replay.Step, script *shell.Script, b instructions.Ban) bool {
	if b.Action == instructions.Run {
		commands := slices.Clone(script.Mutating)
		for _, part := range script.ShownPrograms {
			commands = append(commands, *part.Command)
		}
		return b.Runs(step.Call.Command, commands)
	}
	if step.Outcome != transcript.Succeeded {
		return false
	}
	forbids := func(action instructions.Action, paths []string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return b.Covers(action, s.PathInCheckout(path)) })
	}
	return forbids(instructions.Read, filesRead(step)) || forbids(instructions.Edit, filesEdited(step))
}

func filesRead(step *replay.Step) (paths []string) {
	for _, shown := range step.FilesShown() {
		if shown.IsPlainRead() {
			paths = append(paths, shown.Path)
		}
	}
	return paths
}

// filesEdited returns the existing files that a call changed by hand, as opposed to creating or regenerating them.
func filesEdited(step *replay.Step) (paths []string) {
	for _, change := range step.Changes {
		if !change.Shell && !change.Created {
			paths = append(paths, change.Path)
		}
	}
	for _, w := range step.Script().Writes {
		byProgram := w.NeedsSuccess || w.IsLog
		replacesAll := w.Overwrites || w.Folder || w.Removes || w.Restores
		if !byProgram && !replacesAll {
			paths = append(paths, w.Path)
		}
	}
	return paths
}
