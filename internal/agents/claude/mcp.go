package claude

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/internal/disk"
)

// serverList is a JSON object that configures MCP servers by name.
type serverList struct {
	file    string
	servers gjson.Result
}

// serverLists returns the project's lists, the one that wins first, and what the user's file has for this project alone.
func serverLists(env agent.Environment) (lists []serverList, local gjson.Result) {
	userFile := disk.Abs(cmp.Or(env.Getenv("CLAUDE_CONFIG_DIR"), env.User.Home), ".claude.json")
	projectFile := disk.Abs(env.Root, ".mcp.json")
	user := agent.ReadJSON(userFile)
	local = user.Get("projects." + gjson.Escape(env.MainCheckout()))
	return []serverList{
		{userFile, local.Get("mcpServers")},
		{projectFile, agent.ReadJSON(projectFile).Get("mcpServers")},
		{userFile, user.Get("mcpServers")},
	}, local
}

func mcpServers(env agent.Environment) agent.Servers {
	servers := agent.Servers{ToolPrefix: "mcp__"}
	lists, local := serverLists(env)
	for _, list := range lists {
		servers.AddJSON(list.file, list.servers)
	}
	servers.DisableJSON(local.Get("disabledMcpServers"))
	servers.DisableJSON(local.Get("disabledMcpjsonServers"))
	project := disk.Abs(env.Root, folder)
	for _, file := range []string{disk.Abs(userFolder(env), settingsFile), project + "/" + settingsFile, project + "/" + localSettingsFile} {
		servers.DisableJSON(agent.ReadJSON(file).Get("disabledMcpjsonServers"))
	}
	return servers
}

// runTool is what `enforce mcp --allow-run` adds.
const runTool = "run_shielded"

// coversRun reads mcp__SERVER and mcp__SERVER__PATTERN.
func coversRun(rule string) (server string, covered bool) {
	rule, ok := strings.CutPrefix(rule, "mcp__")
	server, tools, _ := strings.Cut(rule, "__")
	covered, _ = path.Match(cmp.Or(tools, "*"), runTool) // a bad pattern covers nothing
	return server, ok && covered
}

// allowsRun reports whether one of the file's allow rules lets the tool run unasked.
// A rule for a whole server does no harm unless the server offers the tool.
func allowsRun(env agent.Environment, settings gjson.Result, rule string) bool {
	server, covered := coversRun(rule)
	if !covered {
		return false
	}
	for _, stricter := range append(agent.Elements(settings.Get("permissions.deny")), agent.Elements(settings.Get("permissions.ask"))...) {
		if other, covered := coversRun(stricter.Str); covered && other == server {
			return false
		}
	}
	return strings.HasSuffix(rule, runTool) || offersRun(env, server)
}

// offersRun reports whether the client has a server of that name which is ours, with --allow-run.
func offersRun(env agent.Environment, server string) bool {
	lists, _ := serverLists(env)
	for _, list := range lists {
		if config := list.servers.Get(gjson.Escape(server)).Raw; config != "" {
			return strings.Contains(config, "enforce") && strings.Contains(config, "-allow-run")
		}
	}
	return false
}
