package event

import (
	"iter"

	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

// Ability is something that only some clients let a hook do.
type Ability int

// The abilities. Every client can deny a call, and take advice after one.
const (
	// AsksUser is to put a call to the user.
	AsksUser Ability = iota
	// LimitsReads is to limit a read, and tell the agent so.
	LimitsReads
	// ReplacesResults is to change a result, at no other cost.
	ReplacesResults
	// WithholdsResults is to change a result, even if that ends the script that made the call.
	WithholdsResults
	// InjectsAfterCompaction is to add to the context as soon as it has been compacted.
	InjectsAfterCompaction
	// InjectsAtStart is to add to the context as a session starts.
	InjectsAtStart
	// InjectsWithPrompt is to add to the context along with a prompt.
	InjectsWithPrompt
	// ReadsUsage is to learn the size and cost of the context.
	ReadsUsage
	// ReadsCacheLife is to learn how long the context stays cached.
	ReadsCacheLife
	// ReadsLogAfterCalls is to read the transcript after each call, for rejected edits and the budget.
	ReadsLogAfterCalls
)

// Client answers the questions that depend on which agent is running.
type Client interface {
	// Can reports whether the client would carry out such a decision on the event.
	Can(Ability, *Event) bool
	// IsSettings reports whether this client's hooks are configured in the file.
	IsSettings(path string) bool
	// Past yields the prompts and finished calls from both ends of the thread's
	// transcript.
	Past(disk.FS, *Event) iter.Seq[*Event]
	// LastRequest returns the size and cost of the session's context, from the end of its transcript.
	LastRequest(disk.FS, *Event) (transcript.LatestRequest, bool)
	// NewRequests gives the requests that the session and its subagents have logged since the
	// positions, and moves those on. A request that was given in part before comes with that part.
	NewRequests(files disk.FS, e *Event, positions *[]state.LogPosition, each func(now, before transcript.Request))
	// RejectedEdits returns the edits since the last prompt that the client turned away, for which it runs no hook.
	// It searches the thread's transcript from the offset, and moves that on.
	RejectedEdits(files disk.FS, e *Event, offset *int) []Event
	// Compacted reports a compaction for which no hook has run, from what was logged since the positions, and moves those on.
	Compacted(files disk.FS, e *Event, positions *[]state.LogPosition) bool
	// BytesSent returns how many bytes of a result of this size the client would give the model.
	BytesSent(action tool.Action, size int) int
}
