package installer

import (
	_ "embed" // for the script

	"enforce/hooks/agent"
	"enforce/hooks/event"
)

//go:embed shims/opencode.js
var opencodeShim string

func opencode() Agent {
	const (
		session = `"input":{"sessionID":$SESSION}`
		call    = `"input":{"sessionID":$SESSION,"tool":"bash",`
		args    = `{"command":$COMMAND}`
	)
	return Agent{
		Name: "opencode", Title: "opencode", Hooks: agent.Opencode{}.Hooks(),
		folder: ".opencode", file: "plugins/" + agent.ShimFile, home: func(t Target) string { return userFolder("XDG_CONFIG_HOME", ".config")(t) + "/opencode" },
		form: shim(opencodeShim),

		envelope: `"hook":$EVENT,"directory":$DIR`,
		samples: map[event.Kind]string{
			event.BeforeTool:    call + `"callID":$CALL},"output":{"args":` + args + `}`,
			event.AfterTool:     call + `"args":` + args + `},"output":{"output":"$TEXT","metadata":{"exit":2}}`,
			event.ToolFailed:    call + `"state":{"input":` + args + `,"error":"$TEXT"}}`,
			event.Prompt:        session + `,"output":{"parts":[{"type":"text","text":"$TEXT"}]}`,
			event.BeforeCompact: session, event.SessionStart: session,
		},
	}
}
