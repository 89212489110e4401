package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/agents"
	"enforce/policy"
)

// AgentPlan is the planned change to one agent's settings.
type AgentPlan struct {
	Target installer.Target
	installer.HookPlan
}

type hookPlanner func(installer.Target, context.Context) (installer.HookPlan, error)

// planForAgents plans a change to the settings of each agent that a value of --agent names.
func planForAgents(ctx context.Context, t installer.Target, agents string, planHooks hookPlanner) ([]AgentPlan, error) {
	targets, err := ForAgents(t, agents)
	if err != nil {
		return nil, err
	}
	var plans []AgentPlan
	for _, t := range targets {
		plan, err := planHooks(t, ctx)
		if err != nil && len(targets) > 1 {
			return nil, fmt.Errorf("%w. Nothing was done for any agent; to go on without %s, leave it out of --agent", err, t.Agent.Name)
		}
		if err != nil {
			return nil, err
		}
		plans = append(plans, AgentPlan{t, plan})
	}
	return plans, nil
}

// InstallPlan is all that `enforce install` changes, apart from the executables.
type InstallPlan struct {
	Agents []AgentPlan
	// Changes has those to the policy, and then each agent's.
	Changes []*installer.Change

	target installer.Target
}

// PlanInstall writes nothing, so that a refusal leaves no trace. agents is a value of --agent.
func PlanInstall(ctx context.Context, t installer.Target, agents string) (InstallPlan, error) {
	plans, err := planForAgents(ctx, t, agents, installer.Target.PlanInstall)
	if err != nil {
		return InstallPlan{}, err
	}
	noise, private, err := t.PlanPolicy(ctx)
	if err != nil {
		return InstallPlan{}, err
	}
	changes := []*installer.Change{noise.Change, private.Change}
	for _, plan := range plans {
		changes = append(changes, plan.Changes...)
	}
	return InstallPlan{Agents: plans, Changes: changes, target: t}, nil
}

// Notes returns what the user should know. It reads the files as they are now, so call it after the changes are made.
func (p InstallPlan) Notes(ctx context.Context) []string {
	var notes []string
	for _, plan := range p.Agents {
		notes = slices.Concat(notes, MergeSettings(plan.Target).Problems, plan.Notes)
		if name := plan.Target.Unignored(ctx); name != "" {
			notes = append(notes, name+" is for you alone, but git does not ignore it; add it to .gitignore")
		}
		if approval := plan.Target.Approval(); approval != "" && !plan.Settings.Empty() {
			notes = append(notes, approval)
		}
	}
	return slices.Concat(notes, UnimportedNotes(p.target), p.otherAgentsNotes())
}

// otherAgentsNotes mentions the agents that are in use here, have none of the hooks and were not asked for.
func (p InstallPlan) otherAgentsNotes() []string {
	var titles, names []string
	t := p.target
	for _, t.Agent = range agents.WithVariants() {
		planned := slices.ContainsFunc(p.Agents, func(plan AgentPlan) bool { return plan.Target.Agent.Name == t.Agent.Name })
		if !planned && t.Found() && t.Installed() == nil {
			titles = append(titles, t.Agent.Title)
			names = append(names, t.Agent.Name)
		}
	}
	if names == nil {
		return nil
	}
	command := "enforce install --agent " + strings.Join(names, ",")
	if t.Scope == installer.User {
		command += " --user"
	}
	return []string{"also found " + strings.Join(titles, ", ") + ". To add the hooks there: " + command}
}

// UnimportedNotes has a note on each ignore file whose rules the policy lacks.
func UnimportedNotes(t installer.Target) []string {
	const note = "%s ignores %s, and enforce does not apply it unasked, as such files often list tests and docs. " +
		"To apply it: enforce import %[2]s [--private]"
	var notes []string
	for _, a := range t.Unimported() {
		notes = append(notes, fmt.Sprintf(note, a.Title, a.UnreadIgnoreFile))
	}
	return notes
}

// PlanPrograms compares the executables next to the running one with the installed ones.
func PlanPrograms(user policy.UserFolders) (installer.StalePrograms, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return installer.StalePrograms{}, fmt.Errorf("find this executable: %w", err)
	}
	return installer.PlanPrograms(filepath.Dir(self), user)
}
