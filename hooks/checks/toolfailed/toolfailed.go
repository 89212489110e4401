// Package toolfailed lists the checks that run after a tool call fails.
package toolfailed

import (
	"enforce/hooks/event"
	"enforce/hooks/exittrap"
	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/hooks/masks"
	"enforce/hooks/notes"
	"enforce/hooks/pressure"
	"enforce/hooks/shield"
)

// Checks returns them in the order in which they run.
func Checks() []event.Check {
	return []event.Check{
		shield.PrivateLines,
		masks.Check,
		masks.Explain,
		hidden.LostOutput,
		loops.After,
		notes.Take,
		exittrap.Observe,
		pressure.Budget,
	}
}

// InExitTrap returns the checks that the shell's exit trap runs, while a failed command's output can still be changed.
func InExitTrap() []event.Check {
	return []event.Check{
		shield.PrivateLines,
		masks.Check,
	}
}
