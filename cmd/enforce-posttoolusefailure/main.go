// Command enforce-posttoolusefailure is the hook that runs after a tool call fails.
// The shell's exit trap runs it too, while a command's output can still be changed.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/exittrap"
	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/hooks/masks"
	"enforce/hooks/notes"
	"enforce/hooks/shield"
)

func main() {
	if exittrap.Called() {
		exittrap.Main(shield.PrivateLines, masks.Check)
	}
	hooks.Main(event.ToolFailed, shield.PrivateLines, masks.Check, masks.Explain,
		hidden.LostOutput, loops.After, notes.Take, exittrap.Observe)
}
