// Command enforce-posttoolbatch is the hook that runs after each batch of tool calls.
package main

import (
	"enforce/hooks"
	"enforce/hooks/checks/afterbatch"
	"enforce/hooks/event"
)

func main() { hooks.Main(event.AfterBatch, afterbatch.Checks()...) }
