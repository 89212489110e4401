// Package beforetool lists the checks that run before a tool call.
package beforetool

import (
	"enforce/hooks/event"
	"enforce/hooks/exittrap"
	"enforce/hooks/firewall"
	"enforce/hooks/loops"
	"enforce/hooks/masks"
	"enforce/hooks/readonly"
	"enforce/hooks/reads"
	"enforce/hooks/tamper"
	"enforce/hooks/task"
)

// Checks returns them in the order in which they run. The first denial ends the run.
func Checks() []event.Check {
	return []event.Check{
		firewall.Check,
		readonly.Check,
		masks.Guard,
		tamper.Check,
		task.Check,
		reads.Check,
		loops.Before,
		exittrap.MarkSkill,
	}
}
