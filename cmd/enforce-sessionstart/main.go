// Command enforce-sessionstart is the hook that runs when a session starts, and after a compaction.
package main

import (
	"os"

	"enforce/hooks"
	"enforce/hooks/compaction"
	"enforce/hooks/event"
	"enforce/hooks/exittrap"
	"enforce/hooks/handoff"
	"enforce/hooks/masks"
	"enforce/hooks/notes"
)

func main() {
	hooks.Main(event.SessionStart, masks.Learn, exittrap.Set(os.Getenv), notes.Take, handoff.AtStart, compaction.Restore)
}
