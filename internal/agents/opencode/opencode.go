// Package opencode has all that is particular to opencode.
package opencode

import (
	_ "embed" // for the shim
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
)

//go:embed shim.js
var shim string

const name = "opencode"

// Name implements [agent.Adapter].
func (Adapter) Name() string { return name }

// Describe implements [agent.Adapter].
func (Adapter) Describe() agent.Descriptor {
	const (
		session = `"input":{"sessionID":$SESSION}`
		call    = `"input":{"sessionID":$SESSION,"tool":"bash",`
		args    = `{"command":$COMMAND}`
	)
	return agent.Descriptor{
		Name: name, Title: "opencode", Hooks: hooks[:],
		IsUsedIn: func(root string) bool { return agent.HasAny(root, ".opencode", "opencode.json", "opencode.jsonc") },
		Install: agent.Install{
			Folder: ".opencode", File: "plugins/" + agent.ShimFile, Shim: shim,
			UserFolder: func(env agent.Environment) string { return env.UserFolder("XDG_CONFIG_HOME", ".config") + "/opencode" },
		},
		Samples: agent.Samples{
			Common: `"hook":$EVENT,"directory":$DIR`,
			Events: map[event.Kind]string{
				event.BeforeTool:    call + `"callID":$CALL},"output":{"args":` + args + `}`,
				event.AfterTool:     call + `"args":` + args + `},"output":{"output":"$TEXT","metadata":{"exit":2}}`,
				event.ToolFailed:    call + `"state":{"input":` + args + `,"error":"$TEXT"}}`,
				event.Prompt:        session + `,"output":{"parts":[{"type":"text","text":"$TEXT"}]}`,
				event.BeforeCompact: session,
				event.SessionStart:  session,
			},
		},
		Logs: agent.Logs{
			Database: &agent.LogDatabase{Files: listDatabases, SessionsQuery: sessionsQuery, LinesQuery: linesQuery, NewDecoder: NewDecoder},
		},
		Instructions: agent.Instructions{Choices: func(string) [][]string { return [][]string{{"AGENTS.md"}, {"CLAUDE.md"}} }},
		Session:      agent.SessionVariables{Marker: "OPENCODE"},
		MCPServers:   mcpServers,
	}
}

// IsSettings implements [event.Client].
func (Adapter) IsSettings(file string) bool { return agent.IsFileIn(file, "plugin", agent.ShimFile) }

// SettingsIn implements [agent.Adapter].
func (Adapter) SettingsIn(folder string) []string {
	switch {
	case folder == "plugins":
		return []string{agent.ShimFile}
	case strings.Contains(folder, "opencode"):
		return []string{"plugins/" + agent.ShimFile}
	}
	return nil
}

func mcpServers(env agent.Environment) agent.Servers {
	var servers agent.Servers
	for _, file := range []string{disk.Abs(env.Root, "opencode.json"), disk.Abs(env.Root, "opencode.jsonc")} {
		servers.AddJSON(file, agent.ReadJSON(file).Get("mcp"))
	}
	return servers
}
