// Package tool says what an agent's tool call does, in terms that belong to no
// one agent. The hooks and the log readers share it.
package tool

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"
)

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
	// Runs is the command that a Wait starts, or types into a running one. No hook can change its output.
	Runs string
	// Harmless means that an Unknown call changes nothing itself: it talks to the user, or to an agent whose own calls reach the hooks.
	Harmless bool

	// Path is the file or folder that the call is aimed at, absolute.
	Path string
	// Skip and Limit bound the lines or results; Limit 0 is all.
	Skip, Limit int
	// Ranged means that a Read says how much it wants, even if that is everything.
	Ranged bool
	// Capped means that the client puts its own limit on the results.
	Capped bool
	// LimitName is the input with which the agent can set the Limit of a Search; "" if there is none.
	LimitName string

	Pattern string // of a Search
	Globs   []string
	// NamesOnly means that a Search shows files or counts, not lines.
	NamesOnly bool

	// Overwrites means that a Write replaces the whole file.
	Overwrites bool
	// Edits decodes the changes of a Write, which may be large and are seldom needed. It is nil if they are unknown.
	Edits func() []Edit
	// Patch has every file of a Write that can change, move or delete several. Path and Edits are the first's.
	Patch []PatchedFile
	// Reveals is what the client shows the model of the file because of a Write.
	Reveals RevealedContent
	Todos   Todos
}

// RevealedContent is what a client shows of a file that the agent has written.
type RevealedContent int

// What an edit can reveal.
const (
	RevealsNothing      RevealedContent = iota
	RevealsNearbyLines                  // in the call's result
	RevealsLaterChanges                 // with the lines around them, whoever makes them, and with no hook in between
)

// CommandLine returns the shell command that the call runs, starts or types; "" if there is none.
func (c *Call) CommandLine() string { return cmp.Or(c.Command, c.Runs) }

// Translator makes a Call of one of an agent's tools. It also returns the folder in which the call runs.
type Translator func(name string, input gjson.Result, dir string) (Call, string)

// Written lists the files that a Write changes, deletes or moves, under both names.
func (c *Call) Written() []string {
	if c.Patch == nil {
		return []string{c.Path}
	}
	var files []string
	for _, f := range c.Patch {
		files = append(files, f.Path)
		if f.MovedTo != "" {
			files = append(files, f.MovedTo)
		}
	}
	return files
}

// Edit replaces Old with New, or with Whole the file's content.
type Edit struct {
	Old, New   string
	All, Whole bool
	// Append means that New is added at the file's end.
	Append bool
	// Line is where Old begins once the earlier edits are made, counted from 1; 0 if that is not known.
	Line int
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
	// Output is a command's output or a tool's error; for other successes, the reply
	// as the client sent it. A log's reader gives a Read the file's own lines.
	Output string
	// JSON means that Output is a document whose strings the model gets, and that a replacement must have its shape.
	JSON     bool
	ExitCode int
	Duration time.Duration
	// Cut means that the agent sees only part of the output, and EndLost that its end is gone.
	Cut, EndLost bool
	// File is where the client keeps all of an output of which Output is only a part.
	File string
	// Hidden is set by the check that finds a failure in the output of a call that succeeded.
	Hidden bool
	// Skip and Lines say which part of its TotalLines a Read returned; all 0 if that is not known.
	Skip, Lines, TotalLines int
	// Unfinished means that the call was interrupted or is still running.
	Unfinished bool
}
