// Package afterbatch lists the checks that run after a batch of tool calls.
package afterbatch

import (
	"enforce/hooks/event"
	"enforce/hooks/loops"
	"enforce/hooks/pressure"
)

// Checks returns them in the order in which they run.
func Checks() []event.Check {
	return []event.Check{
		pressure.Budget,
		loops.Rejected,
	}
}
