// Command enforce-posttoolbatch is the hook that runs after each batch of tool calls.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/loops"
	"enforce/hooks/pressure"
)

func main() {
	hooks.Main(event.AfterBatch, pressure.Budget, loops.Rejected)
}
