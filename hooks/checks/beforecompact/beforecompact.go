// Package beforecompact lists the checks that run before a conversation is compacted.
package beforecompact

import (
	"enforce/hooks/compaction"
	"enforce/hooks/event"
)

// Checks returns them in the order in which they run.
func Checks() []event.Check {
	return []event.Check{
		compaction.Save,
	}
}
