// Command enforce-userpromptsubmit is the hook that runs on each prompt.
package main

import (
	"enforce/hooks"
	"enforce/hooks/checks/prompt"
	"enforce/hooks/event"
)

func main() { hooks.Main(event.Prompt, prompt.Checks()...) }
