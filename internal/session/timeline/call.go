package timeline

import (
	"time"

	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// CallNumbers gives each call its number. One that was left running keeps it when it ends.
type CallNumbers struct {
	Calls   int
	running map[string]int
}

func (n *CallNumbers) Number(r *transcript.Record) int {
	number := n.running[r.CallID]
	if number == 0 {
		n.Calls++
		number = n.Calls
	}
	if r.Result.Unfinished {
		if n.running == nil {
			n.running = map[string]int{}
		}
		n.running[r.CallID] = number
	}
	return number
}

// Call is one tool call, as reports show it.
type Call struct {
	Number   int          `json:"number"`
	Time     time.Time    `json:"time"`
	Subagent bool         `json:"subagent,omitempty"`
	Label    privacy.Text `json:"call"`
	// Outcome is ok, failed, hidden failure, rejected, denied, cancelled, unfinished or unknown.
	Outcome privacy.Text `json:"outcome"`
	Error   privacy.Text `json:"error,omitempty"`
	Kind    privacy.Text `json:"error_kind,omitempty"`
}

func (b *Entry) Call() Call {
	c := Call{Number: b.Number, Time: b.Time, Subagent: b.Thread != "", Label: b.Text, Outcome: b.OutcomeText()}
	if b.Failure != nil {
		c.Error = b.Failure.Line
		c.Kind = errorKind(b)
	}
	return c
}

// OutcomeText says in a word or two how the call ended.
func (b *Entry) OutcomeText() privacy.Text {
	switch {
	case b.FailedSilently():
		return HiddenFailure
	case b.unfinished:
		return "unfinished"
	case b.NoResult && b.Failure == nil:
		return Unknown
	}
	return [...]privacy.Text{"ok", "failed", "rejected", "denied", "cancelled"}[b.Outcome]
}

// LoggedOutcome is [Entry.OutcomeText] going by the record alone, which does not show a failure that a pipe hid.
func LoggedOutcome(r *transcript.Record) privacy.Text {
	call := Entry{Outcome: r.Outcome, unfinished: r.Result.Unfinished, NoResult: r.NoResult}
	return call.OutcomeText()
}

// The outcomes of a call that a log does not state.
const (
	HiddenFailure = "hidden failure"
	Unknown       = "unknown"
)
