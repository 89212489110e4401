// Package timeline reduces a session to a list of its prompts, requests and calls, and works out which
// calls failed, which failures were loops or were resolved, and which results were waste.
package timeline

import (
	"slices"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/session"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

// Entry is one record of a session, without its full text and with what the checks make of it.
type Entry struct {
	Kind transcript.Kind
	Time time.Time
	// Thread is a subagent's id, or "" for the main conversation.
	Thread string
	// Text is a prompt's text, or a call's label.
	Text privacy.Text
	// ShownBytes is the size of what entered the context, and AskedBytes that of a call's input.
	ShownBytes, AskedBytes int
	// Request is the index in [Timeline.Requests] of this request, or of the one that made this call; -1 if none.
	Request int
	// Turn counts the user's prompts so far.
	Turn int

	// The remaining fields are set only for a call.

	Number  int
	Action  tool.Action
	Outcome transcript.Outcome
	// NoResult means that the log does not say how the call ended.
	NoResult bool
	// Failure is set for a call that failed, even if its exit code was 0.
	Failure    *state.CallFailure
	EditsFiles bool
	Part       ContextPart
	Cause      Cause
	// CommandName is the stable part of a shell command, such as "go test".
	CommandName privacy.Text
	// Command is the command line without the filters that trim its output.
	Command privacy.Text
	// IsRunner means that the command runs tests, a build or a linter.
	IsRunner bool

	// copyKey is equal for a call and its copies in forked sessions.
	copyKey uint64
	// callHash is equal for calls that ask for the same thing.
	callHash uint64
	toolName privacy.Text
	// file is the file that the call reads or writes.
	file privacy.Text
	// folder is where the command ran, relative to the project's root and quoted for a shell.
	folder privacy.Text
	// commandIsExact means that Command is neither shortened nor joined from several lines.
	commandIsExact bool
	// outputFiltered means that a pipe kept only some of the output.
	outputFiltered bool
	// hasEffects means that the command may do more than print.
	hasEffects bool
	// waits means that the call polls or sleeps, so repeating it is no loop.
	waits      bool
	unfinished bool
	// purposes are those of all the commands in a runner's line.
	purposes runnerPurpose
	// repeatsError means that the output contains the error of the thread's last failure.
	repeatsError bool
}

// FailedSilently reports whether a call failed although its exit code was 0.
func (e *Entry) FailedSilently() bool { return e.Failure != nil && e.Outcome == transcript.Succeeded }

// Succeeded reports whether the entry is a call that is known to have ended well.
func (e *Entry) Succeeded() bool {
	ended := e.Kind == transcript.Called && !e.unfinished && !e.NoResult
	return ended && e.Outcome == transcript.Succeeded && e.Failure == nil
}

// Timeline is a session's entries in order, with its requests and its loops.
type Timeline struct {
	Entries  []Entry
	Requests session.RequestSet
	Loops    []Loop
	CallNumbers
	End time.Time
}

// Prompts returns what the user wrote.
func (t *Timeline) Prompts() []privacy.Text {
	var prompts []privacy.Text
	for _, e := range t.Entries {
		if e.Kind == transcript.Prompted && e.Thread == "" && e.Text != "" {
			prompts = append(prompts, e.Text)
		}
	}
	return slices.Compact(prompts)
}

// MinTaskLength is the length below which a prompt is taken for a mere answer, such as "yes, go ahead".
const MinTaskLength = 16

// IsConversationRequest reports whether an entry is a request of its thread's conversation, not one for a title or a summary.
func (t *Timeline) IsConversationRequest(e *Entry) bool {
	return e.Kind == transcript.Requested && !t.Requests.List[e.Request].Aside
}

// MaxPrompt is how much of a prompt reports quote.
const MaxPrompt = 300
