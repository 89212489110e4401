package explain

import (
	"cmp"
	"maps"
	"strings"
	"time"

	"enforce/internal/collect"
	"enforce/internal/failure"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
	"enforce/internal/text"
)

// RecurringIssue is a failure or a waste that recurs.
type RecurringIssue struct {
	// Subject is the command, the tool or the file.
	Subject privacy.Text `json:"subject"`
	// Kind is a kind of error, a cause of waste, or "hidden failure".
	Kind  privacy.Text `json:"kind"`
	Error privacy.Text `json:"error,omitempty"`
	// Example is the latest command that failed in this way.
	Example privacy.Text `json:"example,omitempty"`
	// Worked is the command that worked in its place, and First one after which the same command did.
	Worked   privacy.Text   `json:"worked,omitempty"`
	First    privacy.Text   `json:"worked_after,omitempty"`
	Count    int            `json:"count"`
	Bytes    int            `json:"bytes,omitempty"`
	Sessions []privacy.Text `json:"sessions"`
	Last     time.Time      `json:"last"`
	// Line is the advice to copy into AGENTS.md.
	Line privacy.Text `json:"line,omitempty"`
}

// Friction is what keeps getting in the agents' way.
type Friction struct {
	Since    time.Time        `json:"since"`
	Sessions int              `json:"sessions"`
	Failures []RecurringIssue `json:"failures"`
	Waste    []RecurringIssue `json:"waste"`
	// Varying has the commands that failed in several sessions, but not in the same way.
	Varying []RecurringIssue `json:"varying_failures"`
	report.Footer
}

// NewFriction finds the failures and the waste that recur in two or more sessions.
func NewFriction(q report.Query) Friction {
	sessions := q.Sessions()
	policies := replay.Policies(q.History, sessions)
	failures := issueGroups{}
	waste := issueGroups{}
	commands := issueGroups{}
	calls := session.CopiedCalls{}
	active := 0
	find := func(s *session.Session) timeline.Problems { return timeline.Build(s, policies[s], nil).Problems() }
	for i, found := range timeline.GatherProblems(q.History, sessions, policies, find) {
		if !found.End.Before(q.Since) { // the log's own time will not do, since it changes when the file is copied
			active++
		}
		for _, p := range found.List {
			switch s := sessions[i]; {
			case calls.IsCopy(p.Key, i) || !q.Covers(p.UnixMilli):
			case p.Error == "":
				waste.add(string(p.Subject+"\n"+p.Kind), p, s)
			default:
				if isSpecific(p) {
					failures.add(p.Subject.String()+"\n"+normalizeError(p.Error.String()), p, s)
				}
				if p.Shell {
					commands.add(p.Subject.String(), timeline.Problem{Subject: p.Subject, Kind: timeline.OtherError, UnixMilli: p.UnixMilli}, s)
				}
			}
		}
	}
	f := Friction{Since: q.Since, Sessions: active, Failures: failures.recurring(), Waste: waste.recurring()}
	f.Footer = report.NewFooter(report.NextIfEmpty(q), sessions...)
	for i := range f.Failures {
		f.Failures[i].Line = failureLine(f.Failures[i])
		delete(commands, f.Failures[i].Subject.String())
	}
	for i := range f.Waste {
		f.Waste[i].Line = wasteLine(f.Waste[i])
	}
	f.Varying = commands.recurring()
	if len(f.Failures)+len(f.Waste) > 0 {
		f.Next = "copy the lines that still hold into AGENTS.md or CLAUDE.md"
	} else if len(sessions) > 0 {
		f.Next = "look further back with `enforce friction" + report.ScopeFlag(q) + " --since 90d`"
	}
	return f
}

// isSpecific reports whether a failure says enough to be matched with others. "FAIL" is the same line for any cause.
func isSpecific(p timeline.Problem) bool {
	onlyVerdict := p.Kind == timeline.FailingCheck && failure.Classify(p.Error.String()).Level == failure.RunFailed
	return !onlyVerdict || p.Alternative+p.Prerequisite != ""
}

// issueGroups groups problems by a key that is equal for occurrences of the same issue.
type issueGroups map[string]*issueGroup

// issueGroup is a [RecurringIssue] while its occurrences are counted.
type issueGroup struct {
	RecurringIssue
	shell bool
	// fixes counts how often each alternative or prerequisite worked.
	fixes map[[2]privacy.Text]int
}

func (g *issueGroup) isFailingCommand() bool { return g.shell && g.Error != "" }

func (groups issueGroups) add(key string, p timeline.Problem, s *session.Session) {
	g := collect.At(groups, key)
	g.Count++
	g.Bytes += p.Bytes
	if p.UnixMilli >= g.Last.UnixMilli() {
		g.Subject = p.Subject
		g.Kind = p.Kind
		g.Error = p.Error
		g.Example = p.Example
		g.Last = time.UnixMilli(p.UnixMilli)
		g.shell = p.Shell
	}
	if n := len(g.Sessions); n == 0 || g.Sessions[n-1] != s.ID {
		g.Sessions = append(g.Sessions, s.ID)
	}
	if p.Alternative+p.Prerequisite != "" {
		fix := [2]privacy.Text{p.Alternative, p.Prerequisite}
		if g.fixes == nil {
			g.fixes = map[[2]privacy.Text]int{}
		}
		// The one that worked most often is kept, and of those the latest.
		g.fixes[fix]++
		if g.fixes[fix] >= g.fixes[[2]privacy.Text{g.Worked, g.First}] {
			g.Worked, g.First = p.Alternative, p.Prerequisite
		}
	}
}

func (groups issueGroups) recurring() []RecurringIssue {
	maps.DeleteFunc(groups, func(_ string, g *issueGroup) bool { return len(g.Sessions) < 2 })
	issues := []RecurringIssue{}
	for _, g := range collect.Sorted(groups, func(a, b *issueGroup) int {
		// A failing command says more about a project than the client's own tools do.
		return cmp.Or(collect.TrueFirst(a.isFailingCommand(), b.isFailingCommand()),
			len(b.Sessions)-len(a.Sessions), b.Bytes-a.Bytes, b.Count-a.Count)
	}) {
		issues = append(issues, g.RecurringIssue)
	}
	return issues
}

// normalizeError leaves out of an error what differs between machines and runs: numbers, the folders of a path, the shell's name.
func normalizeError(line string) string {
	if name := timeline.MissingCommandName(line); name != "" {
		return name + " is missing"
	}
	words := strings.Fields(line)
	for i, word := range words {
		if text.HasAnyPrefix(strings.TrimLeft(word, `"'(`), "/", "~/") {
			word = word[strings.LastIndexByte(word, '/'):]
		}
		words[i] = strings.Join(strings.FieldsFunc(word, func(r rune) bool { return '0' <= r && r <= '9' }), "#")
	}
	return strings.Join(words, " ")
}

func failureLine(s RecurringIssue) privacy.Text {
	if s.Worked == s.Subject { // the same command worked, so its arguments or its folder were wrong
		s.Subject = s.Example
	}
	line := privacy.Sprintf("- %s fails with %s (%s).", s.Subject.CodeSpan(), s.Error.CodeSpan(), s.frequency())
	switch {
	case s.Worked != "":
		line += " What worked: " + s.Worked.CodeSpan()
	case s.First != "":
		line += " It worked after " + s.First.CodeSpan()
	case s.Kind == timeline.RejectedEdit && text.ContainsAny(s.Error.String(), "not found", "to find"):
		line += " Read the part of the file just before you edit it."
	}
	return line
}

func wasteLine(s RecurringIssue) privacy.Text {
	subject := s.Subject.CodeSpan()
	size := privacy.Size(s.Bytes / s.Count)
	switch timeline.Cause(s.Kind) {
	case timeline.LargeRead:
		return privacy.Sprintf("- %s is large: search it or read a range (about %s was read at once %s).", subject, size, s.frequency())
	case timeline.Generated:
		return privacy.Sprintf("- %s is generated or a dependency: search it, do not read it (about %s was read %s).",
			subject, size, s.frequency())
	case timeline.RepeatedRead:
		return privacy.Sprintf("- Do not read %s again while it is unchanged (%s).", subject, s.frequency())
	case timeline.Flood:
		return privacy.Sprintf("- %s prints a lot: narrow it, or save its output and search that (about %s, %s).", subject, size, s.frequency())
	default:
		return privacy.Sprintf("- A pipe after %s hides its exit code: read the output for failures (hidden %s).", subject, s.frequency())
	}
}

func (s RecurringIssue) frequency() privacy.Text {
	return privacy.Count(s.Count, "time") + " in " + privacy.Count(len(s.Sessions), "session")
}
