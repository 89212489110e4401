// Command enforce-pretooluse is the hook that runs before each tool call.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/hooks/loops"
	"enforce/hooks/reads"
	"enforce/hooks/tamper"
)

func main() {
	hooks.Main(event.BeforeTool, firewall.Check, tamper.Check, reads.Check, loops.Before)
}
