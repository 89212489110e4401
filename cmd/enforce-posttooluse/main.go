// Command enforce-posttooluse is the hook that runs after a tool call succeeds,
// and after one fails if the client has one event for both.
package main

import (
	"enforce/hooks"
	"enforce/hooks/compaction"
	"enforce/hooks/event"
	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/hooks/masks"
	"enforce/hooks/notes"
	"enforce/hooks/reads"
	"enforce/hooks/shield"
)

func main() {
	// The checks that read files come before those that lock the state.
	hooks.Main(event.AfterTool, shield.PrivateLines, masks.Check, shield.Check, hidden.Failure, loops.After, notes.Take, reads.Track, compaction.Resume)
}
