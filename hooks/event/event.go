// Package event holds what checks take and give, in terms that belong to no one agent.
package event

import (
	"time"

	"enforce/policy/shell"
	"enforce/state"
)

// Kind is a moment in an agent's work.
type Kind string

// The kinds of event.
const (
	BeforeTool    Kind = "before-tool"
	AfterTool     Kind = "after-tool"
	ToolFailed    Kind = "tool-failed"
	AfterBatch    Kind = "after-batch"
	Prompt        Kind = "prompt"
	BeforeCompact Kind = "before-compact"
	SessionStart  Kind = "session-start"
)

// Start is why a session starts.
type Start int

// The reasons for a [SessionStart].
const (
	Resumed   Start = iota // it has a past, perhaps under another id
	Fresh                  // its conversation is empty
	Compacted              // its conversation was just summarised
)

// Event is one thing that an agent did or is about to do.
type Event struct {
	Kind   Kind
	Time   time.Time
	Thread state.Thread
	// PromptID changes with each prompt; "" if the agent has no such thing.
	PromptID string
	// Dir is the working directory. After a shell command that succeeded, it is where that ended.
	Dir        string
	Transcript string

	Call   Call
	Result Result
	// Rejected has the edits of an [AfterBatch] that the client turned away, for which nothing else fires.
	Rejected []Event
	// Text is what the user wrote; "" for a [Prompt] that the client made up.
	Text  string
	Start Start

	// Reply is the tool's result as the client sent it, for the adapter's use.
	Reply string

	script *shell.Script
}

// Failed reports whether the call failed, openly or behind an exit code of 0.
func (e *Event) Failed() bool { return e.Kind == ToolFailed || e.Result.Hidden }

// Action is what a tool does.
type Action int

// The actions.
const (
	Unknown Action = iota // may change anything
	Inert                 // changes nothing and reads no file
	Wait
	Shell
	Read
	Search
	List
	Write // replaces or edits a file
	Plan  // changes the to-do list
)

// Call is one use of a tool. Which fields are set depends on the Action.
type Call struct {
	Tool   string // the agent's name for it
	Action Action
	// Input is equal for two calls that ask for the same thing. It leaves out a Command.
	Input string

	Command    string
	Background bool

	// Path is the file or folder that the call is aimed at, absolute.
	Path string
	// Skip and Limit bound the lines or results; Limit 0 is all.
	Skip, Limit int
	// Ranged means that a Read says how much it wants, even if that is everything.
	Ranged bool
	// Capped means that the client puts its own limit on the results.
	Capped bool

	Pattern string // of a Search
	Globs   []string
	// NamesOnly means that a Search shows files or counts, not lines.
	NamesOnly bool

	// Overwrites means that a Write replaces the whole file.
	Overwrites bool
	// Edits decodes the changes of a Write, which may be large and are seldom needed. It is nil if they are unknown.
	Edits func() []Edit
	Todos Todos
}

// Edit replaces Old with New, or with Whole the file's content.
type Edit struct {
	Old, New   string
	All, Whole bool
}

// Todos is a change to the agent's to-do list.
type Todos struct {
	// Replace means that the items are the whole list.
	Replace bool
	Items   []Todo
}

// Todo is a new or changed item. Empty fields stay as they were.
type Todo struct {
	ID, Text string
	Status   Status
}

// Status is how far a to-do has come.
type Status int

// The states of a to-do.
const (
	Unchanged Status = iota
	Pending
	Started
	Closed
)

// Result is what came of a call.
type Result struct {
	// Output is a command's output or a tool's error; for other successes, the reply as the client sent it.
	Output   string
	ExitCode int
	Duration time.Duration
	// Cut means that the agent sees only part of the output, and EndLost that its end is gone.
	Cut, EndLost bool
	// File is where the client keeps all of an output of which Output is only the start.
	File string
	// Hidden is set by the check that finds a failure in the output of a call that succeeded.
	Hidden bool
	// Skip and Lines say which part of its TotalLines a Read returned; all 0 if that is not known.
	Skip, Lines, TotalLines int
	// Unfinished means that the call was interrupted or is still running.
	Unfinished bool
}
