// Package pi has all that is particular to pi, and to Prism, which is pi under another name.
package pi

import (
	_ "embed" // for the shim
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
)

//go:embed shim.js
var shim string

const name = "pi"

// Name implements [agent.Adapter].
func (Adapter) Name() string { return name }

// Describe implements [agent.Adapter].
func (Adapter) Describe() agent.Descriptor {
	prism := describeInstall("prism", "Prism")
	prism.VariantOf = name
	// Other programs have a folder .prism too.
	prism.IsUsedIn = func(root string) bool { return disk.IsDir(disk.OS{}, disk.Abs(root, ".prism/extensions")) }

	d := describeInstall(name, "pi")
	d.Variants = []agent.Descriptor{prism}
	d.Logs = agent.Logs{Files: listLogs, Reader: NewDecoder}
	d.Instructions.Choices = func(string) [][]string { return [][]string{{"AGENTS.override.md"}, {"AGENTS.md"}, {"CLAUDE.md"}} }
	d.Session = agent.SessionVariables{Marker: "PI_CODING_AGENT", ID: "PI_SESSION_ID", Precedence: 1}
	return d
}

// describeInstall returns what it takes to install and test the hooks, for the client under one of its names.
func describeInstall(program, title string) agent.Descriptor {
	const call = `"toolName":"bash","toolCallId":$CALL,"input":{"command":$COMMAND}`
	return agent.Descriptor{
		Name: program, Title: title, Hooks: hooks[:],
		Install: agent.Install{
			Folder: "." + program, File: "extensions/" + agent.ShimFile, Shim: shim,
			UserFolder: func(env agent.Environment) string {
				return env.UserFolder(strings.ToUpper(program)+"_CODING_AGENT_DIR", "."+program+"/agent")
			},
			Approval:        title + " loads a project's extensions only once you trust the project; without a terminal, pass --approve",
			SubfolderAdvice: "start it in the root, or add `enforce install --agent " + program + " --user`",
		},
		Samples: agent.Samples{
			Common: `"type":$EVENT,"session":$SESSION,"cwd":$DIR`,
			Events: map[event.Kind]string{
				event.BeforeTool:   call,
				event.AfterTool:    call + `,"isError":true,"content":[{"type":"text","text":"$TEXT\n\nCommand exited with code 2"}]`,
				event.Prompt:       `"text":"$TEXT"`,
				event.SessionStart: `"reason":"threshold"`,
			},
		},
	}
}

// IsSettings implements [event.Client].
func (Adapter) IsSettings(file string) bool {
	return agent.IsFileIn(file, "extensions", agent.ShimFile)
}

// SettingsIn implements [agent.Adapter].
func (Adapter) SettingsIn(folder string) []string {
	switch folder {
	case "extensions":
		return []string{agent.ShimFile}
	case ".pi", ".prism", "agent":
		return []string{"extensions/" + agent.ShimFile, "agent/extensions/" + agent.ShimFile}
	}
	return nil
}
