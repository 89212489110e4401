package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/failure"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// Snag is a failure or a waste that recurs.
type Snag struct {
	// Subject is the command, the tool or the file.
	Subject privacy.Text `json:"subject"`
	// Kind is a kind of error, a cause of waste, or "hidden failure".
	Kind  privacy.Text `json:"kind"`
	Error privacy.Text `json:"error,omitempty"`
	// Example is the latest command that failed so.
	Example privacy.Text `json:"example,omitempty"`
	// Worked is the command that worked in its place, and First one after which the same command did.
	Worked   privacy.Text   `json:"worked,omitempty"`
	First    privacy.Text   `json:"worked_after,omitempty"`
	Count    int            `json:"count"`
	Bytes    int            `json:"bytes,omitempty"`
	Sessions []privacy.Text `json:"sessions"`
	Last     time.Time      `json:"last"`
	// Line says it for AGENTS.md.
	Line privacy.Text `json:"line,omitempty"`
}

// Friction is what keeps getting in the agents' way.
type Friction struct {
	Since    time.Time `json:"since"`
	Sessions int       `json:"sessions"`
	Failures []Snag    `json:"failures"`
	Waste    []Snag    `json:"waste"`
	// Varying has the commands that failed in several sessions, but not in the same way.
	Varying []Snag `json:"varying_failures"`
	Footer
}

// mishap is one failure or waste in a session.
type mishap struct {
	Key                    uint64
	UnixMilli              int64
	Subject, Kind, Error   privacy.Text
	Example, Worked, First privacy.Text
	Bytes                  int
	Shell                  bool
}

// troubles is a session's mishaps, and when it was last active.
type troubles struct {
	Mishaps []mishap
	End     time.Time
}

func (s *story) troubles() troubles { return troubles{s.mishaps(), s.end} }

// troubles returns those of each session, from the cache or else from find.
func (q Query) troubles(sessions []*history.Session, policies map[*history.Session]*replay.Policy, find func(*history.Session) troubles) []troubles {
	return history.Gather(q.History, "friction", sessions, func(s *history.Session) string { return policies[s].Stamp }, find)
}

// Friction finds the failures and the waste that recur in two or more sessions.
func (q Query) Friction() Friction {
	sessions := q.sessions()
	policies := replay.Policies(q.History, sessions)
	failures, waste, commands, calls := tally{}, tally{}, tally{}, seen{}
	active := 0
	for i, found := range q.troubles(sessions, policies, func(s *history.Session) troubles { return tell(s, policies[s], nil).troubles() }) {
		active += rank(!found.End.Before(q.Since)) // a file's time changes when it is copied
		for _, m := range found.Mishaps {
			switch s := sessions[i]; {
			case calls.before(m.Key, i) || !q.covers(m.UnixMilli):
			case m.Error == "":
				waste.add(string(m.Subject+"\n"+m.Kind), m, s)
			default:
				// "FAIL" is the same line for any cause.
				if failure.Classify(m.Error.String()).Level != failure.RunFailed || m.Kind != FailingCheck || m.Worked+m.First != "" {
					failures.add(m.Subject.String()+"\n"+gist(m.Error.String()), m, s)
				}
				if m.Shell {
					commands.add(m.Subject.String(), mishap{Subject: m.Subject, Kind: OtherError, UnixMilli: m.UnixMilli}, s)
				}
			}
		}
	}
	f := Friction{Since: q.Since, Sessions: active, Failures: failures.recurring(), Waste: waste.recurring(), Footer: footer(q.nothing(), sessions...)}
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
		f.Next = "look further back with `enforce friction" + q.flags() + " --since 90d`"
	}
	return f
}

// tally gathers mishaps of the same kind.
type tally map[string]*gathering

type gathering struct {
	Snag
	shell bool
	fixes map[[2]privacy.Text]int
}

func (t tally) add(key string, m mishap, s *history.Session) {
	g := entry(t, key)
	g.Count, g.Bytes = g.Count+1, g.Bytes+m.Bytes
	if m.UnixMilli >= g.Last.UnixMilli() {
		g.Subject, g.Kind, g.Error, g.Example, g.Last, g.shell = m.Subject, m.Kind, m.Error, m.Example, time.UnixMilli(m.UnixMilli), m.Shell
	}
	if n := len(g.Sessions); n == 0 || g.Sessions[n-1] != s.ID {
		g.Sessions = append(g.Sessions, s.ID)
	}
	if fix := [2]privacy.Text{m.Worked, m.First}; m.Worked+m.First != "" {
		if g.fixes == nil {
			g.fixes = map[[2]privacy.Text]int{}
		}
		// The one that worked most often stands, and of those the latest.
		g.fixes[fix]++
		if g.fixes[fix] >= g.fixes[[2]privacy.Text{g.Worked, g.First}] {
			g.Worked, g.First = m.Worked, m.First
		}
	}
}

func (t tally) recurring() []Snag {
	maps.DeleteFunc(t, func(_ string, g *gathering) bool { return len(g.Sessions) < 2 })
	snags := []Snag{}
	for _, g := range sorted(t, func(a, b *gathering) int {
		// A failing command says more about a project than the client's own tools do.
		return cmp.Or(rank(b.shell && b.Error != "")-rank(a.shell && a.Error != ""), len(b.Sessions)-len(a.Sessions), b.Bytes-a.Bytes, b.Count-a.Count)
	}) {
		snags = append(snags, g.Snag)
	}
	return snags
}

// gist leaves out of an error what differs between machines and runs: numbers, the folders of a path, the shell's name.
func gist(line string) string {
	if name := missingCommand(line); name != "" {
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

func (s *story) mishaps() []mishap {
	var mishaps []mishap
	for i := range s.beats {
		b := &s.beats[i]
		m := mishap{Key: b.key, UnixMilli: b.time.UnixMilli(), Subject: cmp.Or(b.family, b.tool), Shell: b.action == tool.Shell}
		if b.hidden() {
			m.Kind = HiddenFailure
			mishaps = append(mishaps, m)
		}
		switch {
		case b.failure != nil && !b.waits:
			m.Kind, m.Error, m.Example = errorKind(b), b.failure.Line, b.core
			if m.Shell {
				m.Worked, m.First = s.fix(i)
			} else if m.Kind == MissingFile {
				m.Subject = b.text
			}
		case b.cause == Flood && b.part == Commands && m.Shell:
			m.Kind, m.Bytes = b.cause.Text(), b.shown
		case b.cause.Waste() && b.cause != Flood && b.subject != "" && !disk.IsAbs(b.subject.String()):
			m.Subject, m.Kind, m.Bytes = b.subject, b.cause.Text(), b.shown
		default:
			continue
		}
		mishaps = append(mishaps, m)
	}
	return mishaps
}

// fix looks at what followed the failure at i for a like command that worked, or
// for the step after which the same one did. After an edit, the fix was in the code.
func (s *story) fix(i int) (worked, first privacy.Text) {
	failed := &s.beats[i]
	for j := i + 1; j < len(s.beats); j++ {
		switch b := &s.beats[j]; {
		case b.kind != transcript.Called || b.thread != failed.thread || b.request == failed.request && b.request >= 0:
		case b.number-failed.number > maxGap || b.edits && (b.action == tool.Write || errorKind(failed) == FailingCheck):
			return "", ""
		case !b.worked() || b.action != tool.Shell || b.echoes || b.sifted && b.acts:
		case b.id == failed.id:
			return "", first
		case !b.exact: // it could not be run as it is shown
			first = ""
		case b.core == failed.core,
			(b.acts || !failed.acts) && !installs(b.family) && alike(failed, b) &&
				(errorKind(failed) != FailingCheck || b.core.Contains(failed.core)):
			if b.folder != failed.folder {
				return "cd " + b.folder + " && " + b.core, ""
			}
			return b.core, ""
		case b.acts && !b.runner || installs(b.family):
			first = b.core
		}
	}
	return "", ""
}

func installs(family privacy.Text) bool {
	return text.HasAnySuffix(family.String(), " install", " add", " sync", " ci", " i", " get", " download") && !family.HasPrefix("git ")
}

// alike reports whether the second command is another way to do what the first was for.
func alike(failed, b *beat) bool {
	job := func(family privacy.Text) privacy.Text {
		return family[strings.LastIndexAny(family.String(), " /")+1:].TrimRight(".0123456789")
	}
	if job(failed.family) == job(b.family) &&
		(failed.family + b.family).Contains(" ") && (failed.family != b.family || failed.runner || errorKind(failed) == BadArguments) {
		return true
	}
	// Otherwise most of what it was given must be there again.
	words, shared := strings.Fields(failed.core.String()), 0
	others := strings.Fields(b.core.String())
	for _, word := range words {
		if slices.Contains(others, word) {
			shared++
		}
	}
	return 2*shared >= len(words) && 4*shared >= len(others)
}

func failureLine(s Snag) privacy.Text {
	if s.Worked == s.Subject { // the fault is in what was around it
		s.Subject = s.Example
	}
	line := privacy.Sprintf("- %s fails with %s (%s).", s.Subject.CodeSpan(), s.Error.CodeSpan(), s.often())
	switch {
	case s.Worked != "":
		line += " What worked: " + s.Worked.CodeSpan()
	case s.First != "":
		line += " It worked after " + s.First.CodeSpan()
	case s.Kind == RejectedEdit && text.ContainsAny(s.Error.String(), "not found", "to find"):
		line += " Read the part of the file just before you edit it."
	}
	return line
}

func wasteLine(s Snag) privacy.Text {
	subject, size := s.Subject.CodeSpan(), privacy.Size(s.Bytes/s.Count)
	switch Cause(s.Kind) {
	case LargeRead:
		return privacy.Sprintf("- %s is large: search it or read a range (about %s was read at once %s).", subject, size, s.often())
	case Generated:
		return privacy.Sprintf("- %s is generated or a dependency: search it, do not read it (about %s was read %s).", subject, size, s.often())
	case Repeated:
		return privacy.Sprintf("- Do not read %s again while it is unchanged (%s).", subject, s.often())
	case Flood:
		return privacy.Sprintf("- %s prints a lot: narrow it, or save its output and search that (about %s, %s).", subject, size, s.often())
	default:
		return privacy.Sprintf("- A pipe after %s hides its exit code: read the output for failures (hidden %s).", subject, s.often())
	}
}

func (s Snag) often() privacy.Text {
	return privacy.Count(s.Count, "time") + " in " + privacy.Count(len(s.Sessions), "session")
}
