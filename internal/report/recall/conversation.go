// Package recall brings back what was said in sessions: a whole conversation, its end, its new entries, or the lines that match.
package recall

import (
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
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

// entryBuilder makes a session's records into entries, numbering its turns and calls.
type entryBuilder struct {
	calls timeline.CallNumbers
	turns timeline.TurnCounter
}

// next returns a record's entry without its text, or false if it makes none.
func (b *entryBuilder) next(r *transcript.Record) (Entry, bool) {
	e := Entry{Time: r.Time, Subagent: r.Thread != ""}
	switch {
	case b.turns.Add(r):
		e.Role = User
	case r.Kind == transcript.Replied && strings.TrimSpace(r.Text) != "":
		e.Role = Agent
	case r.Kind == transcript.Called:
		e.Role = ToolCall
		e.Number = b.calls.Number(r)
		e.Outcome = timeline.LoggedOutcome(r)
	case r.Kind == transcript.Compacted:
		e.Role = Compaction
	}
	e.Turn = max(b.turns.Turns, 1)
	return e, e.Role != ""
}

// withText returns the entry with its text, and with tools, all of a call.
func (e Entry) withText(step *replay.Step, tools bool) Entry {
	if e.Role != ToolCall {
		e.Text = step.Quote(step.Text).TrimLeft("\r\n").TrimRight("\r\n")
		return e
	}
	e.Text = step.Label()
	if tools {
		e.Input, e.Output = step.QuoteCall()
	}
	return e
}

// recordHash is equal for a record and its copies, in a fork or in a log that was written again.
func recordHash(r *transcript.Record) uint64 {
	hash := r.Key() + xxhash.Sum64String(r.Text) + uint64(r.Kind)
	if r.Resumed {
		hash += 8 // more than any kind
	}
	return hash
}

// ConversationOptions says how much of a conversation is wanted.
type ConversationOptions struct {
	// Turns, unless 0, keeps only so many from the end.
	Turns int
	// From and To, unless 0, are the first and the last turn.
	From, To int
	Tools    bool
}

func (w ConversationOptions) detail() transcript.Detail {
	if w.Tools {
		return transcript.Everything
	}
	return transcript.Outcomes
}

func (w ConversationOptions) includes(turn int) bool {
	return turn >= w.From && (w.To == 0 || turn <= w.To)
}

// Conversation is what was said and done in a session, in order.
type Conversation struct {
	Session report.SessionRef `json:"session"`
	// Turns counts those of the whole session.
	Turns   int     `json:"turns"`
	Entries []Entry `json:"entries"`
	report.Footer
}

// NewConversation returns what was said and done in a session.
func NewConversation(q report.Query, s *session.Session, want ConversationOptions) Conversation {
	if want.Turns > 0 {
		want.From = countTurns(s) - want.Turns + 1
	}
	c := Conversation{Session: q.Ref(s), Entries: []Entry{}}
	var builder entryBuilder
	for step := range replay.Steps(s, replay.PolicyOf(q.History, s), want.detail()) {
		if e, ok := builder.next(step.Record); ok && want.includes(e.Turn) {
			c.Entries = append(c.Entries, e.withText(step, want.Tools))
		}
	}
	c.Turns = builder.turns.Turns
	c.Footer = report.NewFooter("see what it changed with `enforce changes "+s.Short+"`", s)
	if len(c.Entries) == 0 && c.Turns > 0 {
		c.Next = privacy.Sprintf("it has %s; see the last with `enforce show %s --turns 1`", privacy.Count(c.Turns, "turn"), s.Short)
	}
	return c
}

func countTurns(s *session.Session) int {
	var counter timeline.TurnCounter
	for r := range s.Records(transcript.Speech) {
		counter.Add(r)
	}
	return counter.Turns
}
