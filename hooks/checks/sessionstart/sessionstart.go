// Package sessionstart lists the checks that run when a session starts, and after a compaction.
package sessionstart

import (
	"enforce/hooks/compaction"
	"enforce/hooks/event"
	"enforce/hooks/exittrap"
	"enforce/hooks/handoff"
	"enforce/hooks/masks"
	"enforce/hooks/notes"
)

// Checks returns them in the order in which they run.
func Checks() []event.Check {
	return []event.Check{
		masks.Learn,
		exittrap.Set,
		notes.Take,
		handoff.AtStart,
		compaction.Restore,
	}
}
