// Package cursor has all that is particular to Cursor.
package cursor

import (
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
)

const name = "cursor"

// Name implements [agent.Adapter].
func (Adapter) Name() string { return name }

// Describe implements [agent.Adapter].
func (Adapter) Describe() agent.Descriptor {
	const call = `"tool_name":"Shell","tool_use_id":$CALL,"cwd":"","tool_input":{"command":$COMMAND,"cwd":""}`
	return agent.Descriptor{
		Name: name, Title: "Cursor", Hooks: hooks[:], RunsDefaultHooks: true, IgnoreFile: ".cursorignore",
		IsUsedIn: func(root string) bool { return agent.HasAny(root, ".cursor", ".cursorrules", ".cursorignore") },
		Install: agent.Install{
			Folder: ".cursor", File: "hooks.json",
			UserFolder: func(env agent.Environment) string { return disk.Abs(env.User.Home, ".cursor") },
			HookFile:   agent.HookFile{Timeout: "10", Version: "1", Ungrouped: true},
			Approval:   "Cursor runs a project's hooks only in a workspace that you trust",
		},
		Samples: agent.Samples{
			Common: `"hook_event_name":$EVENT,"conversation_id":$SESSION,"generation_id":"first","workspace_roots":[$DIR]`,
			Events: map[event.Kind]string{
				event.BeforeTool:    call,
				event.AfterTool:     call + `,"tool_output":"{\"exitCode\":2,\"output\":\"$TEXT\"}"`,
				event.ToolFailed:    call + `,"failure_type":"error","error_message":"$TEXT"`,
				event.Prompt:        `"prompt":"$TEXT"`,
				event.BeforeCompact: `"trigger":"auto"`,
				event.SessionStart:  `"is_background_agent":false`,
			},
		},
		Logs: agent.Logs{
			Files: listLogs, Reader: NewDecoder, Bare: true,
			Authorship: &agent.AuthorshipDatabase{File: ".cursor/ai-tracking/ai-code-tracking.db", Read: readAuthorship},
		},
		Instructions: agent.Instructions{Choices: func(string) [][]string { return [][]string{{"AGENTS.md", "CLAUDE.md"}} }},
		Session:      agent.SessionVariables{Marker: "CURSOR_AGENT", Precedence: -1},
	}
}

// IsSettings implements [event.Client].
func (Adapter) IsSettings(file string) bool { return agent.IsFileIn(file, ".cursor", "hooks.json") }

// SettingsIn implements [agent.Adapter].
func (Adapter) SettingsIn(folder string) []string {
	if strings.Contains(folder, ".cursor") {
		return []string{"hooks.json"}
	}
	return nil
}
