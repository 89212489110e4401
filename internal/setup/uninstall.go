package setup

import (
	"context"

	"enforce/installer"
	"enforce/internal/agents"
)

// PlanUninstall plans the removal of the hooks for each agent that a value of --agent names.
func PlanUninstall(ctx context.Context, t installer.Target, agents string) ([]AgentPlan, error) {
	return planForAgents(ctx, t, agents, installer.Target.PlanUninstall)
}

// RemainingHooks is a settings file that still has our hooks after an uninstall.
type RemainingHooks struct {
	File string
	// Command removes them.
	Command string
}

// FindRemainingHooks returns the files, of any agent and scope, that have our hooks and that the plans leave alone.
func FindRemainingHooks(t installer.Target, plans []AgentPlan) []RemainingHooks {
	changed := map[string]bool{}
	for _, plan := range plans {
		for _, change := range plan.Changes {
			changed[change.Name] = true
		}
	}
	var remaining []RemainingHooks
	for _, t.Agent = range agents.WithVariants() {
		for _, file := range t.Loaded() {
			name := file.Short(file.SettingsPath())
			if changed[name] || !file.HasHooks() {
				continue
			}
			command := CommandLine("uninstall", file)
			if file.Root != t.Root {
				command += ", in " + file.Root
			}
			remaining = append(remaining, RemainingHooks{name, command})
		}
	}
	return remaining
}
