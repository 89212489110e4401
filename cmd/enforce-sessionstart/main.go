// Command enforce-sessionstart is the hook that runs when a session starts, and after a compaction.
package main

import (
	"enforce/hooks"
	"enforce/hooks/checks/sessionstart"
	"enforce/hooks/event"
)

func main() { hooks.Main(event.SessionStart, sessionstart.Checks()...) }
