package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/policy"
)

// runTool is what `enforce mcp --allow-run` adds.
const runTool = "run_shielded"

// allowsRun reports whether one of the file's allow rules lets the tool run unasked.
// A rule for a whole server does no harm unless the server offers the tool.
func allowsRun(t Target, d *document, rule string) bool {
	server, covered := coversRun(rule)
	overrides := func(other gjson.Result) bool {
		name, covered := coversRun(other.Str)
		return covered && name == server
	}
	return covered && !slices.ContainsFunc(append(elements(d.get("permissions.deny")), elements(d.get("permissions.ask"))...), overrides) &&
		(strings.HasSuffix(rule, runTool) || offersRun(t, server))
}

// coversRun reads mcp__SERVER and mcp__SERVER__PATTERN.
func coversRun(rule string) (server string, covered bool) {
	rule, ok := strings.CutPrefix(rule, "mcp__")
	server, tools, _ := strings.Cut(rule, "__")
	covered, _ = path.Match(cmp.Or(tools, "*"), runTool) // a bad pattern covers nothing
	return server, ok && covered
}

// offersRun reports whether Claude Code has a server of that name which is ours, with --allow-run.
func offersRun(t Target, server string) bool {
	lists, _ := t.ClaudeServers()
	for _, list := range lists {
		if config := list.Get(gjson.Escape(server)).Raw; config != "" {
			return strings.Contains(config, "enforce") && strings.Contains(config, "-allow-run")
		}
	}
	return false
}

// ServerList is a JSON object that configures MCP servers by name.
type ServerList struct {
	File string
	gjson.Result
}

// ClaudeServers returns Claude Code's lists for the project, the one that wins first, and the names that are switched off.
func (t Target) ClaudeServers() (lists []ServerList, off []string) {
	own, shared := disk.Abs(cmp.Or(t.Getenv("CLAUDE_CONFIG_DIR"), t.User.Home), ".claude.json"), disk.Abs(t.Root, ".mcp.json")
	user := ReadJSON(own)
	local := user.Get("projects." + gjson.Escape(policy.FindWorktree(disk.OS{}, t.Root, t.User.Home).Main))
	disabled := append(local.Get("disabledMcpServers").Array(), local.Get("disabledMcpjsonServers").Array()...)
	t.Agent = Claude()
	for _, t.Scope = range t.Agent.Scopes() {
		disabled = append(disabled, ReadJSON(t.SettingsPath()).Get("disabledMcpjsonServers").Array()...)
	}
	for _, name := range disabled {
		off = append(off, name.Str)
	}
	return []ServerList{{own, local.Get("mcpServers")}, {shared, ReadJSON(shared).Get("mcpServers")}, {own, user.Get("mcpServers")}}, off
}
