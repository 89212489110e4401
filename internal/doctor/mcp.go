package doctor

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report/activity"
	"enforce/internal/text"
)

// minSessions is how many sessions must have passed a server by before it counts as unused.
const minSessions = 3

// server is an MCP server that is switched on in a file.
type server struct{ name, file string }

func (e examiner) unusedServers(t installer.Target, r *Report) {
	servers, prefix := e.servers(t)
	if len(servers) == 0 {
		return
	}
	tools, sessions := activity.ToolsCalled(*e.Logs, t.Agent.Name)
	if sessions < minSessions {
		note := fmt.Sprintf("%s has %s; it takes %d sessions to tell whether one is unused.",
			t.Agent.Title, text.Count(len(servers), "MCP server"), minSessions)
		r.Notes = append(r.Notes, e.Secrets.Scrub(note))
		return
	}
	for _, s := range servers {
		// Each client spells a server's name in its own way, and Gemini CLI cuts a long one at 30 characters.
		start := letters(prefix + s.name)
		start = start[:min(len(start), 20)]
		if slices.ContainsFunc(tools, func(tool privacy.Text) bool { return strings.HasPrefix(letters(tool.String()), start) }) {
			continue
		}
		name, file := e.name(s.name), e.Project.Short(s.file)
		r.Findings = append(r.Findings, Finding{
			Kind: MCP, Paths: []string{file}, Points: minorPoints,
			Summary: fmt.Sprintf("%s called no tool of the MCP server %q (%s) in %s", t.Agent.Title, name, file, text.Count(sessions, "session")),
			Next:    fmt.Sprintf("switch the MCP server %q off for this project in %s, unless you need it", name, t.Agent.Title),
		})
	}
}

// letters keeps a name's ASCII letters and digits.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// servers lists the agent's, and returns what stands before a server's name in those of its tools.
// It has none for an agent whose logs do not name the server of every call.
func (e examiner) servers(t installer.Target) (servers []server, prefix string) {
	var off []string
	note := func(file, name string, on bool) {
		if !on {
			off = append(off, name)
		} else if !slices.ContainsFunc(servers, func(s server) bool { return s.name == name }) {
			servers = append(servers, server{name, file})
		}
	}
	add := func(file string, list gjson.Result) {
		list.ForEach(func(name, config gjson.Result) bool {
			note(file, name.Str, config.IsObject() && config.Get("enabled").Type != gjson.False && !config.Get("disabled").Bool())
			return true
		})
	}
	switch t.Agent.Name {
	case "claude":
		var lists []installer.ServerList
		lists, off = t.ClaudeServers()
		for _, list := range lists {
			add(list.File, list.Result)
		}
		prefix = "mcp__"
	case "codex":
		user, _ := t.CodexConfig(installer.User) // a file that cannot be read is a fault of the hooks
		configs := []installer.CodexConfig{user}
		if user.Projects[t.Root].TrustLevel == "trusted" || user.Projects[e.Project.Main].TrustLevel == "trusted" {
			shared, _ := t.CodexConfig(installer.Project)
			configs = []installer.CodexConfig{shared, user}
		}
		for _, config := range configs {
			for _, name := range slices.Sorted(maps.Keys(config.Servers)) {
				enabled := config.Servers[name].Enabled
				note(config.Path, name, enabled == nil || *enabled)
			}
		}
		prefix = "mcp__"
	case "gemini":
		for _, t.Scope = range []installer.Scope{installer.Project, installer.User} {
			settings := installer.ReadJSON(t.SettingsPath())
			add(t.SettingsPath(), settings.Get("mcpServers"))
			for _, name := range settings.Get("mcp.excluded").Array() {
				off = append(off, name.Str)
			}
		}
		installer.ReadJSON(path.Dir(t.SettingsPath()) + "/mcp-server-enablement.json").ForEach(func(name, state gjson.Result) bool {
			if state.Get("enabled").Type == gjson.False {
				off = append(off, name.Str)
			}
			return true
		})
		prefix = "mcp_"
	case "opencode":
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			add(disk.Abs(t.Root, name), installer.ReadJSON(disk.Abs(t.Root, name)).Get("mcp"))
		}
	}
	return slices.DeleteFunc(servers, func(s server) bool {
		return slices.ContainsFunc(off, func(name string) bool { return strings.EqualFold(name, s.name) })
	}), prefix
}
