package tamper

import (
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// privateEdit asks before an edit through which the client would show the model a private file.
func privateEdit(c *tool.Call, env *event.Env) event.Decision {
	if c.Reveals == tool.RevealsNothing {
		return event.Decision{}
	}
	if c.Reveals == tool.RevealsNearbyLines && !disk.Exists(env.Files, c.Path) {
		return event.Decision{}
	}
	rule, private := env.Project.Private(env.Project.Locate(c.Path))
	if !private {
		return event.Decision{}
	}
	name := env.Name(c.Path)
	effect := "the result of this edit shows the model the lines around it"
	if c.Reveals == tool.RevealsLaterChanges {
		effect = "once the agent has written it with this tool, the client shows the model its lines whenever it changes"
	}
	return event.Decision{
		Verdict: event.Ask, Check: "private-edit", Subject: name, Summary: effect,
		Reason: "enforce: " + name.ClipStart(80).String() + ` is private (rule "` + text.Line(rule.Text, 40) + `"), and ` + effect + ". " +
			"A change through the shell, with >> or sed -i, shows nothing. Using this tool is the user's decision.",
	}
}
