// Command enforce-posttoolusefailure is the hook that runs after a tool call fails.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/hooks/notes"
)

func main() {
	hooks.Main(event.ToolFailed, hidden.LostEnd, loops.After, notes.Take)
}
