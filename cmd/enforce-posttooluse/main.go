// Command enforce-posttooluse is the hook that runs after a tool call succeeds.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/loops"
	"enforce/hooks/notes"
)

func main() { hooks.Main(event.AfterTool, loops.After, notes.Take) }
