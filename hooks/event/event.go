// Package event holds what checks take and give, in terms that belong to no one agent.
package event

import (
	"time"

	"enforce/internal/failure"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy/shell"
	"enforce/state"
)

// Kind is the type of an event, which decides the hook that runs.
type Kind string

// The kinds of event.
const (
	BeforeTool    Kind = "before-tool"
	AfterTool     Kind = "after-tool"
	ToolFailed    Kind = "tool-failed"
	Prompt        Kind = "prompt"
	BeforeCompact Kind = "before-compact"
	SessionStart  Kind = "session-start"
)

// StartReason is why a session starts.
type StartReason int

// The reasons for a [SessionStart].
const (
	Resumed   StartReason = iota // it may have a past, perhaps under another id
	Fresh                        // its conversation is empty
	Compacted                    // its conversation was just summarised
)

// Event is one thing that an agent did or is about to do.
type Event struct {
	Kind   Kind
	Time   time.Time
	Thread state.Thread
	// PromptID changes with each prompt; "" if the agent has no such thing.
	PromptID string
	// Dir is the working directory. After a shell command that succeeded, it is where that ended.
	Dir string
	// Project is the folder that the client was started in; "" if that is not known.
	Project    string
	Transcript string
	// DeliveryID is equal for the copies of one event that a client sends when the
	// hooks are installed in two places; 0 if it sends only one.
	DeliveryID uint64

	CallID string
	Call   tool.Call
	Result tool.Result
	// InSkill marks a command that the client runs as it loads a skill.
	InSkill bool
	// Shown is how many bytes of the result the client is about to give the model; 0 if that is not known.
	Shown int
	// Text is what the user wrote; "" for a [Prompt] that the client made up.
	Text string
	// MonitorOutput is what a command in the background has printed, if that is what a [Prompt] brings.
	MonitorOutput string
	// Attached has the files whose content the client adds to a [Prompt]. Some may not exist.
	Attached []string
	Start    StartReason
	// Subagent marks a [SessionStart] of a subagent that has a session of its own.
	Subagent bool

	// RawResult is the tool's result as the client sent it, for the adapter's use.
	RawResult string

	script *shell.Script
	// keyLine is the key error line of keyLineSource, the output that was last asked about.
	keyLine, keyLineSource string
	// repeatChecked means that repeated has been worked out.
	repeatChecked, repeated bool
}

// Failed reports whether the call failed, openly or behind an exit code of 0.
func (e *Event) Failed() bool { return e.Kind == ToolFailed || e.Result.Hidden }

// KeyErrorLine is [failure.KeyErrorLine], worked out once for the checks that ask about the same output.
func (e *Event) KeyErrorLine(output string) string {
	if output != e.keyLineSource {
		e.keyLine, e.keyLineSource = failure.KeyErrorLine(output), output
	}
	return e.keyLine
}

// FromRecord returns the event that a hook got for a logged prompt, or after a logged call that ran.
func FromRecord(r *transcript.Record, thread state.Thread) (Event, bool) {
	e := Event{Kind: AfterTool, Time: r.Time, Thread: thread, Dir: r.Dir, CallID: r.CallID, Call: r.Call, Result: r.Result}
	switch {
	case r.Kind == transcript.Prompted:
		e.Kind, e.Text = Prompt, r.Text
	case r.Kind != transcript.Called || r.Outcome >= transcript.Denied:
		return e, false
	case r.Outcome != transcript.Succeeded:
		e.Kind = ToolFailed
	}
	return e, true
}
