// Package prompt lists the checks that run on each prompt.
package prompt

import (
	"enforce/hooks/attach"
	"enforce/hooks/compaction"
	"enforce/hooks/event"
	"enforce/hooks/handoff"
	"enforce/hooks/loops"
	"enforce/hooks/masks"
	"enforce/hooks/notes"
	"enforce/hooks/pressure"
	"enforce/hooks/tamper"
)

// Checks returns them in the order in which they run.
func Checks() []event.Check {
	return []event.Check{
		masks.Learn,
		masks.HoldRelayed,
		attach.Check,
		pressure.Check,
		handoff.AtPrompt,
		compaction.Resume,
		notes.Take,
		loops.Prompted,
		tamper.Prompted,
	}
}
