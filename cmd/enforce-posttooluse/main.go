// Command enforce-posttooluse is the hook that runs after a tool call succeeds,
// and after one fails if the client has one event for both.
package main

import (
	"enforce/hooks"
	"enforce/hooks/checks/aftertool"
	"enforce/hooks/event"
)

func main() { hooks.Main(event.AfterTool, aftertool.Checks()...) }
