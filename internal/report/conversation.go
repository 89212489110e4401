package report

import (
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/transcript"
)

// Role says what an [Entry] is.
type Role string

// The roles. In a subagent's thread, the user is the agent that started it.
const (
	User       Role = "user"
	Agent      Role = "agent"
	ToolCall   Role = "call"
	Compaction Role = "compaction"
)

// Entry is one thing that was said or done.
type Entry struct {
	// Turn counts the user's prompts so far, and is 1 before the first too.
	Turn     int       `json:"turn"`
	Time     time.Time `json:"time"`
	Role     Role      `json:"role"`
	Subagent bool      `json:"subagent,omitempty"`
	// Text is what was said, word for word, or a call in one line.
	Text privacy.Text `json:"text"`
	// Number and Outcome are a call's, as rca has them, though a failure that a pipe hid is "ok" here.
	Number  int          `json:"number,omitempty"`
	Outcome privacy.Text `json:"outcome,omitempty"`
	// Input and Output are all of a call and of its result, where those were asked for.
	Input  privacy.Text `json:"input,omitempty"`
	Output privacy.Text `json:"output,omitempty"`
}

// Who names the entry's speaker.
func (e Entry) Who() privacy.Text {
	switch {
	case !e.Subagent:
		return privacy.Sprintf("%s", e.Role)
	case e.Role == User:
		return "to subagent"
	case e.Role == Agent:
		return "subagent"
	}
	return privacy.Sprintf("subagent's %s", e.Role)
}

// numbering gives each call its number. One that was left running keeps it when it ends.
type numbering struct {
	calls   int
	running map[string]int
}

func (n *numbering) number(r *transcript.Record) int {
	number := n.running[r.CallID]
	if number == 0 {
		n.calls++
		number = n.calls
	}
	if r.Result.Unfinished {
		if n.running == nil {
			n.running = map[string]int{}
		}
		n.running[r.CallID] = number
	}
	return number
}

// scribe follows a session to make its entries.
type scribe struct {
	numbering
	turns int
	// remarks has this turn's, each until it has come again as a prompt.
	remarks []string
}

// place returns a record's entry without its text, or false if it makes none.
func (c *scribe) place(r *transcript.Record) (Entry, bool) {
	e := Entry{Time: r.Time, Subagent: r.Thread != ""}
	switch said := strings.TrimSpace(r.Text) != ""; {
	case r.Kind == transcript.Remarked:
		e.Role, c.remarks = User, append(c.remarks, r.Text)
	case r.Kind == transcript.Prompted && said:
		if i := slices.Index(c.remarks, r.Text); i >= 0 && r.Queued {
			c.remarks = slices.Delete(c.remarks, i, i+1)
		} else if e.Role = User; !e.Subagent {
			c.turns, c.remarks = c.turns+1, nil
		}
	case r.Kind == transcript.Replied && said:
		e.Role = Agent
	case r.Kind == transcript.Called:
		ended := beat{outcome: r.Outcome, unfinished: r.Result.Unfinished, noResult: r.NoResult}
		e.Role, e.Number, e.Outcome = ToolCall, c.number(r), ended.ending()
	case r.Kind == transcript.Compacted:
		e.Role = Compaction
	}
	e.Turn = max(c.turns, 1)
	return e, e.Role != ""
}

// quoted returns the entry with its text, and with tools, all of a call.
func (e Entry) quoted(step *replay.Step, tools bool) Entry {
	if e.Role != ToolCall {
		e.Text = step.Quote(step.Text).TrimLeft("\r\n").TrimRight("\r\n")
	} else if e.Text = step.Label(); tools {
		e.Input, e.Output = step.QuoteCall()
	}
	return e
}

// identity is equal for a record and its copies, in a fork or in a log that was written again.
func identity(r *transcript.Record) uint64 {
	return r.Key() + xxhash.Sum64String(r.Text) + uint64(r.Kind) + 8*uint64(rank(r.Resumed))
}

// Showing says how much of a conversation is wanted.
type Showing struct {
	// Turns, unless 0, keeps only so many from the end.
	Turns int
	// From and To, unless 0, are the first and the last turn.
	From, To int
	Tools    bool
}

func (w Showing) detail() transcript.Detail {
	if w.Tools {
		return transcript.Everything
	}
	return transcript.Outcomes
}

// Conversation is a session as it went.
type Conversation struct {
	Session Ref `json:"session"`
	// Turns counts those of the whole session.
	Turns   int     `json:"turns"`
	Entries []Entry `json:"entries"`
	Footer
}

// Conversation returns what was said and done in a session.
func (q Query) Conversation(s *history.Session, want Showing) Conversation {
	if want.Turns > 0 {
		want.From = turnsIn(s) - want.Turns + 1
	}
	c := Conversation{Session: q.ref(s), Entries: []Entry{}}
	var scribe scribe
	for step := range replay.Steps(s, q.policy(s), want.detail()) {
		if e, ok := scribe.place(step.Record); ok && e.Turn >= want.From && (want.To == 0 || e.Turn <= want.To) {
			c.Entries = append(c.Entries, e.quoted(step, want.Tools))
		}
	}
	c.Turns, c.Footer = scribe.turns, footer("see what it changed with `enforce changes "+s.Short+"`", s)
	if len(c.Entries) == 0 && c.Turns > 0 {
		c.Next = privacy.Sprintf("it has %s; see the last with `enforce show %s --turns 1`", privacy.Count(c.Turns, "turn"), s.Short)
	}
	return c
}

func (q Query) policy(s *history.Session) *replay.Policy {
	return replay.Policies(q.History, []*history.Session{s})[s]
}

func turnsIn(s *history.Session) int {
	var scribe scribe
	for r := range s.Records(transcript.Speech) {
		scribe.place(r)
	}
	return scribe.turns
}
