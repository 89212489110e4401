// Package setup works out which agents and settings files a command is about, and plans installing or removing the hooks for all of them.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/policy"
)

// FindTarget returns the target in a scope, for the project that holds dir. It has no agent yet.
func FindTarget(dir string, scope installer.Scope, getenv func(string) string) (installer.Target, error) {
	t := installer.Target{User: policy.FindUser(getenv), Scope: scope, Getenv: getenv}
	if t.User.Home == "" {
		return t, policy.ErrNoHome
	}
	home := disk.Real(disk.OS{}, t.User.Home)
	t.Root = policy.NearestRoot(disk.OS{}, disk.Real(disk.OS{}, dir), home)
	if t.Root == home && scope != installer.User {
		return t, errors.New("this is your home folder, not a project; for all your projects, pass --user")
	}
	return t, nil
}

// AgentFlagError is a value of --agent that cannot be used.
type AgentFlagError string

func (e AgentFlagError) Error() string { return string(e) }

// AgentNames returns the names of the agents that can have the hooks.
func AgentNames() []string { return agents.Names(agents.WithVariants()) }

// AgentFlagUsage says which values --agent takes.
func AgentFlagUsage() string {
	return strings.Join(AgentNames(), ", ") + ", several with commas, or all"
}

// ForAgents returns the target for each agent that a value of --agent names.
// A variant of a named agent, as Prism is of pi, is included if it is found.
func ForAgents(t installer.Target, value string) ([]installer.Target, error) {
	names := strings.Split(strings.ToLower(strings.ReplaceAll(value, " ", "")), ",")
	for _, name := range names {
		if name != "all" && !slices.Contains(AgentNames(), name) {
			return nil, AgentFlagError(fmt.Sprintf("there is no agent %q; give %s", name, AgentFlagUsage()))
		}
	}
	var targets []installer.Target
	for _, t.Agent = range agents.WithVariants() {
		if !isSelected(t, names) {
			continue
		}
		if !slices.Contains(t.Scopes(), t.Scope) {
			return nil, AgentFlagError(t.Agent.Title + " has no local settings; for yourself alone, pass --user")
		}
		targets = append(targets, t)
	}
	return targets, nil
}

func isSelected(t installer.Target, names []string) bool {
	if slices.Contains(names, t.Agent.Name) {
		return true
	}
	implied := slices.Contains(names, "all") || slices.Contains(names, cmp.Or(t.Agent.VariantOf, t.Agent.Name))
	return implied && (t.Agent.VariantOf == "" || t.Found())
}

// InstalledAgents names those that have any of the hooks, as --agent would.
func InstalledAgents(t installer.Target) string {
	var names []string
	for _, t.Agent = range agents.WithVariants() {
		if t.Installed() != nil {
			names = append(names, t.Agent.Name)
		}
	}
	return strings.Join(names, ",")
}

// WhereInstalled moves a target from the project's scope to the one that has its hooks, if that is another.
func WhereInstalled(t installer.Target) installer.Target {
	installed := t.Installed()
	if installed != nil && !slices.Contains(installed, installer.Project) {
		t.Scope = installed[len(installed)-1]
	}
	return t
}

// CommandLine returns the command that applies a verb to the target.
func CommandLine(verb string, t installer.Target) string {
	line := "enforce " + verb
	if t.Agent.Name != agents.Default().Name {
		line += " --agent " + t.Agent.Name
	}
	switch t.Scope {
	case installer.Local:
		line += " --local"
	case installer.User:
		line += " --user"
	}
	return line
}

// ReinstallCommand returns the command that repairs the agent's hooks where they are.
func ReinstallCommand(t installer.Target) string { return CommandLine("install", WhereInstalled(t)) }
