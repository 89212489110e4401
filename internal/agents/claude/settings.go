package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/internal/text"
)

const (
	folder            = ".claude"
	settingsFile      = "settings.json"
	localSettingsFile = "settings.local.json"
)

func userFolder(env agent.Environment) string { return env.UserFolder("CLAUDE_CONFIG_DIR", folder) }

// IsSettings implements [event.Client].
func (Adapter) IsSettings(file string) bool {
	return agent.IsFileIn(file, "claude", "settings.json settings.local.json")
}

// SettingsIn implements [agent.Adapter].
func (Adapter) SettingsIn(folder string) []string {
	if strings.Contains(folder, "claude") {
		return []string{"settings.json"}
	}
	return nil
}

// SwitchScore implements [agent.Adapter]. The client gives the hooks the variables under "env".
func (Adapter) SwitchScore(settings gjson.Result) int {
	score := 0
	if settings.Get("disableAllHooks").Bool() {
		score = agent.AllOff
	}
	settings.Get("env").ForEach(func(variable, value gjson.Result) bool {
		configuresHooks := text.HasAnyPrefix(variable.Str, "ENFORCE_", "XDG_CONFIG_HOME", "XDG_STATE_HOME")
		if configuresHooks && !strings.EqualFold(value.Str, "on") || variable.Str == "HOME" {
			score--
		}
		return true
	})
	return score
}

func examine(env agent.Environment, file agent.ParsedHookFile, s *agent.SettingsStatus) {
	if disable := file.JSON.Get("disableAllHooks"); disable.IsBool() {
		s.Switch = &agent.HooksEnabledSetting{File: s.Name, Key: "disableAllHooks", Off: disable.Bool()}
	}
	for _, h := range file.Handlers {
		switch {
		case strings.Contains(h.Command(), "prismo") && strings.Contains(h.Command(), " hook p"):
			s.Warn("getprismo's hook is still installed and will deny calls too; remove it with: npx getprismo enforce uninstall")
		case h.Event == "PreToolUse" && isIncomplete(h):
			s.Reject("a PreToolUse handler lacks its type or command")
		}
	}
	for _, group := range agent.Elements(file.JSON.Get("hooks.PreToolUse")) {
		if !group.Get("hooks").IsArray() {
			s.Reject(`a PreToolUse group has no "hooks" list`)
		}
	}
	for _, rule := range agent.Elements(file.JSON.Get("permissions.allow")) {
		if allowsShield(rule.Str) {
			s.Warn("the allow rule %s lets `enforce shield -- CMD` run any command past your deny rules; remove it", rule.Str)
		}
		if allowsRun(env, file.JSON, rule.Str) {
			s.Warn("the allow rule %s lets the MCP tool %s run any command past your deny rules; allow only the server's other tools",
				rule.Str, runTool)
		}
	}
	file.JSON.Get("env").ForEach(func(variable, value gjson.Result) bool {
		if strings.HasPrefix(variable.Str, "ENFORCE_") {
			s.Warn("its env sets %s=%s for the hooks", variable.Str, value.String())
		}
		return true
	})
}

func isIncomplete(h agent.Handler) bool {
	return !h.Get("type").Exists() || h.Get("type").Str == "command" && h.Get("command").Type != gjson.String
}

// allowsShield reports whether a permission rule for enforce covers "enforce shield -- CMD".
func allowsShield(rule string) bool {
	command, ok := strings.CutPrefix(strings.TrimSuffix(rule, ")"), "Bash(")
	i := strings.LastIndex(command, "enforce")
	if !ok || i < 0 {
		return false
	}
	command = strings.Replace(strings.Replace(command[i:], `"`, "", 1), ":*", "*", 1)
	prefix, _, isPattern := strings.Cut(command, "*")
	shielded := "enforce shield --"
	return strings.HasPrefix(command, shielded) || isPattern && strings.HasPrefix(shielded, prefix)
}
