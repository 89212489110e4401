// Command enforce-pretooluse is the hook that runs before each tool call.
package main

import (
	"enforce/hooks"
	"enforce/hooks/checks/beforetool"
	"enforce/hooks/event"
)

func main() { hooks.Main(event.BeforeTool, beforetool.Checks()...) }
