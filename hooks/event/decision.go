package event

import (
	"cmp"

	"enforce/internal/privacy"
)

// Verdict is what a check says about a call that has not run. There is no
// "allow": a hook never widens the user's permissions. To deny a [Prompt] is
// to hold it back, with a Notice that says why.
type Verdict int

// The verdicts, from mildest to strictest.
const (
	Pass Verdict = iota
	Ask
	Deny
)

// String returns "pass", "ask" or "deny".
func (v Verdict) String() string { return [...]string{"pass", "ask", "deny"}[v] }

// MaxReason is the limit on the length of a denial.
const MaxReason = 499

// PreviewSize is as much as a client shows of an output that it has put in a file, unless it says otherwise.
const PreviewSize = 2 << 10

// Decision is a check's answer. The zero value is silence.
type Decision struct {
	Verdict Verdict
	// Reason goes with a verdict: the rule, what matched, and a call that would pass.
	Reason string
	// Advice is added to the agent's context; before compaction, to the summariser's.
	Advice string
	// Notice is shown to the user alone, and costs no tokens.
	Notice string
	// Limit cuts a read to this many lines.
	Limit int
	// Output replaces what a call returned. The checks that rewrite a result form a chain: each starts
	// from the event's output and leaves its own there, unless that is a summary, and the last one's is sent.
	Output string
	// NeedsState withdraws the decision if the state cannot be saved: it would otherwise be repeated for ever.
	NeedsState bool

	// Spared is how many bytes the client would have sent of what is denied, cut or
	// replaced, where that is known. Source is the file in which the agent can still get them.
	Spared int
	Source string

	// Check, Subject and Summary describe the decision in the log. Summary
	// defaults to its text. Without a Check it is not logged.
	Check, Summary string
	Subject        privacy.Text
}

// Action names what the decision does, or is "" if it does nothing.
func (d Decision) Action() string {
	switch {
	case d.Verdict != Pass:
		return d.Verdict.String()
	case d.Limit > 0:
		return "cut"
	case d.Output != "":
		return "replace"
	case d.Advice != "":
		return "advise"
	case d.Notice != "":
		return "notify"
	}
	return ""
}

// Added is how many bytes the decision puts into the agent's context.
func (d Decision) Added() int {
	if d.Verdict == Deny {
		return len(d.Reason) + len(d.Advice)
	}
	if d.Spared == 0 { // an Output then takes the place of as much
		return len(d.Advice)
	}
	return len(d.Output) + len(d.Advice)
}

// Merge adds another check's decision to d.
func (d *Decision) Merge(other Decision) {
	if other.Verdict > d.Verdict {
		d.Verdict, d.Reason = other.Verdict, other.Reason
	}
	d.Advice = joinLines(d.Advice, other.Advice)
	d.Notice = joinLines(d.Notice, other.Notice)
	d.Limit = cmp.Or(d.Limit, other.Limit)
	d.Output = cmp.Or(other.Output, d.Output)
	d.NeedsState = d.NeedsState || other.NeedsState
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}
