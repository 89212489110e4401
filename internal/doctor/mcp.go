package doctor

import (
	"fmt"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/privacy"
	"enforce/internal/report/activity"
	"enforce/internal/text"
)

// minSessions is how many sessions must have gone without calling a server before it counts as unused.
const minSessions = 3

func (e projectChecker) unusedServers(t installer.Target, r *Report) {
	if t.Agent.MCPServers == nil {
		return
	}
	configured := t.Agent.MCPServers(t.Environment())
	servers := configured.Enabled()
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
		// Each client spells a server's name in its own way, and one cuts a long one at 30 characters.
		start := alphanumerics(configured.ToolPrefix + s.Name)
		start = start[:min(len(start), 20)]
		if slices.ContainsFunc(tools, func(tool privacy.Text) bool { return strings.HasPrefix(alphanumerics(tool.String()), start) }) {
			continue
		}
		name := e.displayName(s.Name)
		file := e.Project.Short(s.File)
		r.Findings = append(r.Findings, Finding{
			Kind: MCP, Paths: []string{file}, Points: minorPoints,
			Summary: fmt.Sprintf("%s called no tool of the MCP server %q (%s) in %s", t.Agent.Title, name, file, text.Count(sessions, "session")),
			Next:    fmt.Sprintf("switch the MCP server %q off for this project in %s, unless you need it", name, t.Agent.Title),
		})
	}
}

// alphanumerics keeps a name's ASCII letters and digits.
func alphanumerics(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
}
