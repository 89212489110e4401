// Command enforce-posttoolusefailure is the hook that runs after a tool call fails.
// The shell's exit trap runs it too, while a command's output can still be changed.
package main

import (
	"enforce/hooks"
	"enforce/hooks/checks/toolfailed"
	"enforce/hooks/event"
	"enforce/hooks/exittrap"
)

func main() {
	if exittrap.Called() {
		exittrap.Main(toolfailed.InExitTrap()...)
	}
	hooks.Main(event.ToolFailed, toolfailed.Checks()...)
}
