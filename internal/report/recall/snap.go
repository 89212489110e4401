package recall

import (
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"enforce/internal/baton"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/transcript"
)

// ConversationEndOptions says which conversation is wanted, and how much of it at most.
type ConversationEndOptions struct {
	Bytes int
	// Family adds the project's other checkouts and its related siblings to this checkout.
	Family bool
	// Caller, unless nil, is the session that asks, which has no use for its own words.
	Caller *CallingSession
}

// CallingSession is a running session, as far as it is known.
type CallingSession struct {
	// Agent may be "", and so may ID: then it is the latest session, if that was active just now.
	Agent, ID string
}

// Baton is a [baton.Note] as it is shown.
type Baton struct {
	Time time.Time    `json:"time"`
	Root privacy.Text `json:"root"`
	Text privacy.Text `json:"text"`
}

// ShowBaton shows one of the project's notes.
func ShowBaton(q report.Query, note baton.Note) *Baton {
	return &Baton{note.Time, q.Secrets().Scrub(note.Root), note.Text}
}

// ConversationEnd is the end of the latest conversation.
type ConversationEnd struct {
	Baton   *Baton             `json:"baton,omitempty"`
	Session *report.SessionRef `json:"session"`
	// Entries has only what the user and the main agent said. A text that is cut has "…" there.
	Entries []Entry `json:"entries"`
	// Earlier counts the messages that come before them, and Skipped those between the first and the second.
	Earlier int `json:"earlier_messages"`
	Skipped int `json:"skipped_messages"`
	report.Footer

	// last is the time of the session's last record.
	last time.Time
}

// Snap returns the conversation that was held last. It has no Session if there is none.
func Snap(q report.Query, want ConversationEndOptions) ConversationEnd {
	within := session.InProject(q.Project)
	near := func(s *session.Session) bool { return s.Tree().Root == q.Project.Root }
	if want.Family {
		related := siblingTest(q)
		near = func(s *session.Session) bool { return within(s) || related(s.Project()) }
	} else if !disk.Exists(disk.OS{}, q.Project.Root+"/.git") { // without a repository, each subfolder is a checkout
		near = within
	}
	sessions := q.History.LatestFirst(q.SessionsWhere(near))
	var own *ConversationEnd // probably the caller's own, so it is returned only if there is no other
	for _, s := range sessions {
		if want.Caller.is(s) {
			continue
		}
		snap := snapOf(q, s, want.Bytes)
		switch {
		case len(snap.Entries) == 0:
		case own == nil && want.Caller.mayBe(s, snap.last):
			own = &snap
		default:
			return snap
		}
	}
	if own != nil {
		return *own
	}
	snap := ConversationEnd{Entries: []Entry{}, Footer: report.NewFooter(report.NextIfEmpty(q))}
	unfiltered := len(q.Agents) == 0 && q.Since.IsZero()
	if unfiltered && !want.Family && !q.All && len(q.History.Sessions) > 0 {
		snap.Next = "pass --family for worktrees and related folders, or --all for every project"
	}
	return snap
}

func (c *CallingSession) is(s *session.Session) bool {
	return c != nil && c.ID != "" && slices.ContainsFunc(s.Logs, func(log session.Log) bool { return log.ID == c.ID })
}

// mayBe guesses whether a session that was last active at a time is the caller, whose id is not known.
func (c *CallingSession) mayBe(s *session.Session, active time.Time) bool {
	if c == nil || c.ID != "" {
		return false
	}
	if s.Agent.LacksResults {
		active = s.Updated
	}
	return (c.Agent == "" || c.Agent == s.Agent.Name.String()) && time.Since(active).Abs() < 5*time.Minute
}

// siblingTest returns a test for the project's siblings that share its stem.
// The stem is the folder that it was named after, or else its name less the last word.
func siblingTest(q report.Query) func(project string) bool {
	parent := disk.Parent(q.Project.Main)
	stem := path.Base(q.Project.Main)
	siblings, _ := os.ReadDir(parent) // if it cannot be listed, the project's own name is the stem
	for _, sibling := range siblings {
		if sibling.IsDir() && hasStem(stem, sibling.Name()) {
			stem = sibling.Name()
		}
	}
	if at := strings.LastIndexAny(stem, "-_."); at >= 3 && stem == path.Base(q.Project.Main) { // as web-api has web-ui
		stem = stem[:at]
	}
	return func(project string) bool { return disk.Parent(project) == parent && hasStem(path.Base(project), stem) }
}

// hasStem is true of shop, shop-fix, shop.old and shop2 for the stem shop, but not of shopping.
func hasStem(name, stem string) bool {
	ending, ok := strings.CutPrefix(strings.ToLower(name), strings.ToLower(stem))
	return ok && (ending == "" || strings.ContainsAny(ending[:1], "-_.@+ 0123456789"))
}

// snapOf keeps the last prompt, and enough of the end to fill so many bytes.
func snapOf(q report.Query, s *session.Session, bytes int) ConversationEnd {
	ref := q.Ref(s)
	snap := ConversationEnd{Session: &ref, Entries: []Entry{}}
	var builder entryBuilder
	var step *replay.Step
	var said []string
	for step = range replay.Steps(s, replay.PolicyOf(q.History, s), transcript.Speech) {
		snap.last = step.Time
		if e, ok := builder.next(step.Record); ok && !e.Subagent && e.Role != Compaction {
			snap.Entries = append(snap.Entries, e)
			said = append(said, step.Text)
		}
	}
	prompt := snap.lastPrompt()
	for i := range slices.Backward(snap.Entries) { // what does not fit is never shown, so it is not scrubbed
		if e := &snap.Entries[i]; bytes > 0 || i == prompt {
			e.Text = step.Quote(said[i]).TrimSpace()
			bytes -= len(e.Text)
		}
	}
	snap.Footer = report.NewFooter("read more with `enforce show "+s.Short+"`", s)
	return snap
}

func (s ConversationEnd) lastPrompt() int {
	for i, e := range slices.Backward(s.Entries) {
		if e.Role == User {
			return i
		}
	}
	return -1
}

// Within cuts a whole snap to so many bytes of text. The baton has the first claim
// on seven eighths of them, and the last prompt on a third of the rest, however much was said after it.
func (s ConversationEnd) Within(bytes int) ConversationEnd {
	const least = 24 // of a message that is worth showing
	all := s.Entries
	prompt := s.lastPrompt()
	s.Entries = []Entry{}
	if s.Baton != nil {
		note := *s.Baton
		note.Text = note.Text.Clip(bytes - min(bytes/8, textBytes(all)))
		s.Baton = &note
		bytes -= len(note.Text)
	}
	var asked Entry
	if prompt >= 0 {
		asked = all[prompt]
		if room := max(bytes/3, bytes-textBytes(all[prompt+1:])); room >= min(least, len(asked.Text)) {
			asked.Text = asked.Text.Middle(room)
			bytes -= len(asked.Text)
		} else {
			prompt = -1
		}
	}
	i := len(all) - 1
	for ; i >= 0; i-- {
		e := all[i]
		if i != prompt && (e.Text == "" || bytes < min(least, len(e.Text))) {
			break
		}
		if i == prompt {
			e = asked
		} else {
			e.Text = e.Text.ClipStart(bytes)
			bytes -= len(all[i].Text)
		}
		s.Entries = append(s.Entries, e)
	}
	s.Earlier = i + 1
	if 0 <= prompt && prompt <= i {
		s.Entries = append(s.Entries, asked)
		s.Earlier = prompt
		s.Skipped = i - prompt
	}
	slices.Reverse(s.Entries)
	return s
}

func textBytes(entries []Entry) (n int) {
	for _, e := range entries {
		n += len(e.Text)
	}
	return n
}
