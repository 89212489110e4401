package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/internal/disk"
)

const (
	folder       = ".gemini"
	settingsFile = "settings.json"
)

func userFolder(env agent.Environment) string {
	return env.UserFolder("GEMINI_CLI_HOME", "") + "/" + folder
}

func projectSettings(root string) string { return disk.Abs(root, folder+"/"+settingsFile) }

// IsSettings implements [event.Client].
func (Adapter) IsSettings(file string) bool { return agent.IsFileIn(file, ".gemini", "settings.json") }

// SettingsIn implements [agent.Adapter].
func (Adapter) SettingsIn(folder string) []string {
	if strings.Contains(folder, ".gemini") {
		return []string{"settings.json"}
	}
	return nil
}

// AllowsComments implements [agent.Adapter].
func (Adapter) AllowsComments() bool { return true }

// SwitchScore implements [agent.Adapter].
func (Adapter) SwitchScore(settings gjson.Result) int {
	score := -strings.Count(settings.Get("hooksConfig.disabled").Raw, "enforce-")
	if settings.Get("hooksConfig.enabled").Type == gjson.False {
		score += agent.AllOff
	}
	return score
}

func examine(_ agent.Environment, file agent.ParsedHookFile, s *agent.SettingsStatus) {
	if enabled := file.JSON.Get("hooksConfig.enabled"); enabled.IsBool() {
		s.Switch = &agent.HooksEnabledSetting{File: s.Name, Key: "hooksConfig.enabled", Off: !enabled.Bool()}
	}
	for _, disabled := range agent.Elements(file.JSON.Get("hooksConfig.disabled")) {
		for _, hook := range hooks {
			if disabled.Str == hook.Program() {
				s.Warn("hooksConfig.disabled lists %s, so the client skips it; run /hooks enable %[1]s", disabled.Str)
				s.Skipped = append(s.Skipped, hook.Name)
			}
		}
	}
}

func instructionFiles(root string) [][]string {
	var names []string
	for _, file := range agent.ReadJSON(projectSettings(root)).Get("context.fileName").Array() {
		names = append(names, file.String())
	}
	if names == nil {
		names = []string{"GEMINI.md"}
	}
	return [][]string{names}
}

func mcpServers(env agent.Environment) agent.Servers {
	servers := agent.Servers{ToolPrefix: "mcp_"}
	for _, file := range []string{projectSettings(env.Root), disk.Abs(userFolder(env), settingsFile)} {
		settings := agent.ReadJSON(file)
		servers.AddJSON(file, settings.Get("mcpServers"))
		servers.DisableJSON(settings.Get("mcp.excluded"))
	}
	agent.ReadJSON(userFolder(env) + "/mcp-server-enablement.json").ForEach(func(server, choice gjson.Result) bool {
		if choice.Get("enabled").Type == gjson.False {
			servers.Disable(server.Str)
		}
		return true
	})
	return servers
}
