// Command enforce-userpromptsubmit is the hook that runs on each prompt.
package main

import (
	"enforce/hooks"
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

func main() {
	hooks.Main(event.Prompt, masks.Learn, masks.HoldRelayed, attach.Check, pressure.Check, handoff.AtPrompt, compaction.Resume, notes.Take, loops.Prompted, tamper.Prompted)
}
