package installer

import (
	_ "embed" // for the script
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
)

//go:embed shims/pi.js
var piShim string

func pi() Agent { return piAs("pi", "pi") }

// prism is pi under another name.
func prism() Agent {
	a := piAs("prism", "Prism")
	a.Variant = "pi"
	return a
}

func piAs(name, title string) Agent {
	const call = `"toolName":"bash","toolCallId":$CALL,"input":{"command":$COMMAND}`
	return Agent{
		Name: name, Title: title, Hooks: agent.Pi{}.Hooks(),
		folder: "." + name, file: "extensions/" + agent.ShimFile, home: userFolder(strings.ToUpper(name)+"_CODING_AGENT_DIR", "."+name+"/agent"),
		form:      shim(piShim),
		approval:  title + " loads a project's extensions only once you trust the project; without a terminal, pass --approve",
		Subfolder: "start it in the root, or add `enforce install --agent " + name + " --user`",

		envelope: `"type":$EVENT,"session":$SESSION,"cwd":$DIR`,
		samples: map[event.Kind]string{
			event.BeforeTool: call, event.AfterTool: call + `,"isError":true,"content":[{"type":"text","text":"$TEXT\n\nCommand exited with code 2"}]`,
			event.Prompt: `"text":"$TEXT"`, event.SessionStart: `"reason":"threshold"`,
		},
	}
}
