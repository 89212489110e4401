package timeline

import (
	"time"

	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// CallNumbers gives each call its number. One that was left running keeps it when it ends.
type CallNumbers struct {
	// Calls counts the calls so far.
	Calls int
	// running has the numbers of unfinished calls, by their ids.
	running map[string]int
}

// Number returns the number of a call's record, counting from 1.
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

// Call returns the entry as reports show it.
func (e *Entry) Call() Call {
	c := Call{Number: e.Number, Time: e.Time, Subagent: e.Thread != "", Label: e.Text, Outcome: e.OutcomeText()}
	if e.Failure != nil {
		c.Error = e.Failure.KeyLine
		c.Kind = errorKind(e)
	}
	return c
}

// OutcomeText says in a word or two how the call ended.
func (e *Entry) OutcomeText() privacy.Text {
	switch {
	case e.FailedSilently():
		return HiddenFailure
	case e.unfinished:
		return "unfinished"
	case e.NoResult && e.Failure == nil:
		return Unknown
	}
	return [...]privacy.Text{"ok", "failed", "rejected", "denied", "cancelled"}[e.Outcome]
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
