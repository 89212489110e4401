package installer

import (
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
)

// Claude returns Claude Code.
func Claude() Agent {
	hooks := agent.Claude{}.Hooks()
	return Agent{
		Name: "claude", Title: "Claude Code", Hooks: hooks,
		folder: ".claude", file: "settings.json", localFile: "settings.local.json", home: userFolder("CLAUDE_CONFIG_DIR", ".claude"),
		form:      hookFile{hooks: hooks, timeout: "10", examine: examineClaude},
		Subfolder: "start it in the root, or add `enforce install --user`, which holds in subfolders too",
	}
}

func examineClaude(t Target, d *document, handlers []handler, s *Settings) {
	if disable := d.get("disableAllHooks"); disable.IsBool() {
		s.Switch = &Switch{s.Name, "disableAllHooks", disable.Bool()}
	}
	for _, h := range handlers {
		switch command := h.command(); {
		case strings.Contains(command, "prismo") && strings.Contains(command, " hook p"):
			s.trap("getprismo's hook is still installed and will deny calls too; remove it with: npx getprismo enforce uninstall")
		case h.event == "PreToolUse" && (!h.Get("type").Exists() || h.Get("type").Str == "command" && h.Get("command").Type != gjson.String):
			s.reject("a PreToolUse handler lacks its type or command")
		}
	}
	for _, group := range elements(d.get("hooks.PreToolUse")) {
		if !group.Get("hooks").IsArray() {
			s.reject(`a PreToolUse group has no "hooks" list`)
		}
	}
	for _, rule := range elements(d.get("permissions.allow")) {
		if allowsShield(rule.Str) {
			s.trap("the allow rule %s lets `enforce shield -- CMD` run any command past your deny rules; remove it", rule.Str)
		}
		if allowsRun(t, d, rule.Str) {
			s.trap("the allow rule %s lets the MCP tool %s run any command past your deny rules; allow only the server's other tools", rule.Str, runTool)
		}
	}
	d.get("env").ForEach(func(name, value gjson.Result) bool {
		if strings.HasPrefix(name.Str, "ENFORCE_") {
			s.trap("its env sets %s=%s for the hooks", name.Str, value.String())
		}
		return true
	})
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
