// Package aftertool lists the checks that run after a tool call succeeds, and after one fails if the client has one event for both.
package aftertool

import (
	"enforce/hooks/compaction"
	"enforce/hooks/event"
	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/hooks/masks"
	"enforce/hooks/notes"
	"enforce/hooks/pressure"
	"enforce/hooks/reads"
	"enforce/hooks/shield"
)

// Checks returns them in the order in which they run. Those that read files come before those that lock the state.
func Checks() []event.Check {
	return []event.Check{
		shield.PrivateLines,
		masks.Check,
		shield.Check,
		hidden.Failure,
		loops.After,
		notes.Take,
		reads.Track,
		compaction.Resume,
		pressure.Budget,
	}
}
