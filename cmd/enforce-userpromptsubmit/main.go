// Command enforce-userpromptsubmit is the hook that runs on each prompt.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/loops"
	"enforce/hooks/notes"
	"enforce/hooks/pressure"
)

func main() {
	hooks.Main(event.Prompt, pressure.Check, notes.Take, loops.Prompted)
}
