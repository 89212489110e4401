// Package claude has all that is particular to Claude Code.
package claude

import (
	"strings"

	"enforce/hooks/agent"
)

const name = "claude"

// Name implements [agent.Adapter].
func (Adapter) Name() string { return name }

// Describe implements [agent.Adapter].
func (Adapter) Describe() agent.Descriptor {
	return agent.Descriptor{
		Name: name, Title: "Claude Code", Hooks: hooks[:],
		IsUsedIn:         func(root string) bool { return agent.HasAny(root, folder, "CLAUDE.md") },
		UnreadIgnoreFile: ".claudeignore",
		WorktreeFolder:   folder + "/worktrees",
		Install: agent.Install{
			Folder: folder, File: settingsFile, LocalFile: localSettingsFile, UserFolder: userFolder, SkillsFolder: "skills",
			HookFile:        agent.HookFile{Timeout: "10", Examine: examine},
			SubfolderAdvice: "start it in the root, or add `enforce install --user`, which holds in subfolders too",
		},
		Samples: agent.Samples{Player: player{}},
		Logs:    agent.Logs{Files: listLogs, Reader: NewDecoder},
		Instructions: agent.Instructions{
			Choices: func(string) [][]string {
				return [][]string{{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, {"AGENTS.md", ".claude/AGENTS.md"}}
			},
			Subfolder: folder, RulesFolder: folder + "/rules", DropsComments: true,
			ImportPattern: `(?:^|\s)@((?:[^\s\\]|\\ )+)`, ImportDepth: 4, ImportPath: importPath,
		},
		Session:    agent.SessionVariables{Marker: "CLAUDECODE", ID: sessionVariable, ProjectDir: projectVariable, Precedence: -2},
		MCPServers: mcpServers,
	}
}

// The variables that the client sets for a hook.
const (
	projectVariable = "CLAUDE_PROJECT_DIR"
	sessionVariable = "CLAUDE_CODE_SESSION_ID"
)

// importPath unescapes the spaces in an import, and drops the heading that it may name.
func importPath(found string) string {
	file, _, _ := strings.Cut(strings.ReplaceAll(found, `\ `, " "), "#")
	return file
}
