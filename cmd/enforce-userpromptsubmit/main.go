// Command enforce-userpromptsubmit is the hook that runs on each prompt.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/loops"
	"enforce/hooks/notes"
)

func main() { hooks.Main(event.Prompt, notes.Take, loops.Prompted) }
