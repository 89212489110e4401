// Package gemini has all that is particular to Gemini CLI.
package gemini

import (
	"enforce/hooks/agent"
	"enforce/hooks/event"
)

const name = "gemini"

// Name implements [agent.Adapter].
func (Adapter) Name() string { return name }

// Describe implements [agent.Adapter].
func (a Adapter) Describe() agent.Descriptor {
	const (
		call  = `"tool_name":"run_shell_command","tool_input":{"command":$COMMAND}`
		trust = "Gemini CLI runs hooks only in a folder that you have told it to trust"
	)
	return agent.Descriptor{
		Name: name, Title: "Gemini CLI", Hooks: hooks[:], IsUsedIn: isUsedIn, IgnoreFile: ".geminiignore",
		Install: agent.Install{
			Folder: folder, File: settingsFile, UserFolder: userFolder,
			HookFile: agent.HookFile{Timeout: "10000", Named: true, RejectsBOM: true, AllowsComments: a.AllowsComments(), Examine: examine},
			Approval: trust, UserApproval: trust,
			SubfolderAdvice: "start it in the root, or add `enforce install --agent gemini --user`",
		},
		Samples: agent.Samples{
			Common: `"hook_event_name":$EVENT,"session_id":$SESSION,"cwd":$DIR,"transcript_path":$LOG`,
			Events: map[event.Kind]string{
				event.BeforeTool: call,
				event.AfterTool:  call + `,"tool_response":{"llmContent":"Output: $TEXT\nExit Code: 2\nProcess Group PGID: 7"}`,
				event.Prompt:     `"prompt":"$TEXT"`,
			},
			Logged: map[event.Kind]string{event.BeforeCompact: `{"type":"user","content":[{"text":"<state_snapshot></state_snapshot>"}]}`},
		},
		Logs:         agent.Logs{Files: listLogs, Reader: NewDecoder},
		Instructions: agent.Instructions{Choices: instructionFiles, ImportPattern: `(?:^|\s)@([./A-Za-z]\S*)`, ImportDepth: 5},
		Session:      agent.SessionVariables{Marker: "GEMINI_CLI"},
		MCPServers:   mcpServers,
	}
}

func isUsedIn(root string) bool {
	isCodeAssists := agent.HasAny(root, ".gemini/config.yaml", ".gemini/styleguide.md") // Gemini Code Assist has the same folder
	return agent.HasAny(root, "GEMINI.md", ".geminiignore", ".gemini/settings.json") || agent.HasAny(root, folder) && !isCodeAssists
}
