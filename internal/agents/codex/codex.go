// Package codex has all that is particular to Codex.
package codex

import (
	"enforce/hooks/agent"
	"enforce/hooks/event"
)

const name = "codex"

// Name implements [agent.Adapter].
func (Adapter) Name() string { return name }

// Describe implements [agent.Adapter].
func (Adapter) Describe() agent.Descriptor {
	const call = `"tool_name":"Bash","tool_use_id":$CALL,"tool_input":{"command":$COMMAND}`
	return agent.Descriptor{
		Name: name, Title: "Codex", Hooks: hooks[:],
		Install: agent.Install{
			Folder: folder, File: "hooks.json", UserFolder: userFolder,
			HookFile: agent.HookFile{Timeout: "10", RejectsBOM: true, Examine: examine},
			Approval: "Codex reads a project's hooks only once you trust the project, and runs each only once you approve it in /hooks",
		},
		Samples: agent.Samples{
			Common: `"hook_event_name":$EVENT,"session_id":$SESSION,"cwd":$DIR,"transcript_path":$LOG`,
			Events: map[event.Kind]string{
				event.BeforeTool:    call,
				event.AfterTool:     call + `,"tool_response":"$TEXT"`,
				event.Prompt:        `"prompt":"$TEXT"`,
				event.BeforeCompact: `"trigger":"auto"`,
				event.SessionStart:  `"source":"compact"`,
			},
			Logged: map[event.Kind]string{
				event.AfterTool: `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":$CALL,"exit_code":2}}}`,
			},
		},
		Logs: agent.Logs{Files: listLogs, Reader: NewDecoder},
		Instructions: agent.Instructions{
			Choices:  func(string) [][]string { return [][]string{{"AGENTS.override.md"}, {"AGENTS.md"}} },
			MaxBytes: 32 << 10, // unless project_doc_max_bytes says otherwise
		},
		Session:    agent.SessionVariables{Marker: "CODEX_THREAD_ID", ID: "CODEX_THREAD_ID", Precedence: 1},
		MCPServers: mcpServers,
	}
}
