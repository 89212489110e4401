package codex

import (
	"fmt"
	"maps"
	"slices"

	"enforce/hooks/agent"
	"enforce/internal/disk"
)

// config is what we use of Codex's config.toml. We never write that file.
type config struct {
	Path     string `toml:"-"`
	Features struct {
		Hooks      *bool
		CodexHooks *bool `toml:"codex_hooks"` // its older name
	}
	// Hooks.State has the user's answer for each hook, by its file and place.
	Hooks struct {
		State map[string]hookApproval
	}
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	}
	Servers map[string]struct{ Enabled *bool } `toml:"mcp_servers"`
}

type hookApproval struct {
	Enabled *bool
	Hash    string `toml:"trusted_hash"`
}

// readConfig reads the one in a folder. A missing file is an empty one.
func readConfig(env agent.Environment, dir string) (config, error) {
	c := config{Path: disk.Abs(dir, "config.toml")}
	if err := env.ReadTOML(c.Path, &c); err != nil {
		return config{Path: c.Path}, fmt.Errorf("%s: %w", env.Short(c.Path), err)
	}
	return c, nil
}

func (c config) trusts(project string) bool { return c.Projects[project].TrustLevel == "trusted" }

func mcpServers(env agent.Environment) agent.Servers {
	user, _ := readConfig(env, userFolder(env)) // a file that cannot be read is reported with the hooks
	configs := []config{user}
	if user.trusts(env.Root) || user.trusts(env.MainCheckout()) {
		project, _ := readConfig(env, disk.Abs(env.Root, folder))
		configs = []config{project, user}
	}
	servers := agent.Servers{ToolPrefix: "mcp__"}
	for _, c := range configs {
		for _, server := range slices.Sorted(maps.Keys(c.Servers)) {
			if enabled := c.Servers[server].Enabled; enabled == nil || *enabled {
				servers.Add(c.Path, server)
			} else {
				servers.Disable(server)
			}
		}
	}
	return servers
}
