// Command enforce-pretooluse is the hook that runs before each tool call.
package main

import (
	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/exittrap"
	"enforce/hooks/firewall"
	"enforce/hooks/loops"
	"enforce/hooks/masks"
	"enforce/hooks/readonly"
	"enforce/hooks/reads"
	"enforce/hooks/tamper"
	"enforce/hooks/task"
)

func main() {
	hooks.Main(event.BeforeTool, firewall.Check, readonly.Check, masks.Guard, tamper.Check, task.Check, reads.Check, loops.Before,
		exittrap.MarkSkill)
}
