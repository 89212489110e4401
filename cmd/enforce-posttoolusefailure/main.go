// Command enforce-posttoolusefailure is the hook that runs after a tool call fails.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/hooks/masks"
	"enforce/hooks/notes"
	"enforce/hooks/shield"
)

func main() {
	hooks.Main(event.ToolFailed, shield.PrivateLines, masks.Check, hidden.LostOutput, loops.After, notes.Take)
}
