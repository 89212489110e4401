package doctor

import (
	"context"
	"slices"

	"enforce/hooks/agent"
	"enforce/installer"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/health"
)

// agentInUse is an agent that the project uses, and the state of its hooks.
type agentInUse struct {
	// Target has the scope in which its hooks are, or else the project's.
	installer.Target
	fault health.Fault
}

// detectAgents returns the agents that have files in the project or sessions in it. With no sign of any, that is the default agent.
func detectAgents(t installer.Target, sessions map[string]int) []installer.Target {
	var used []installer.Target
	for _, t.Agent = range agents.WithVariants() {
		if sessions[t.Agent.Name] > 0 || hasFiles(t) {
			used = append(used, t)
		}
	}
	t.Agent = agents.Default()
	if used == nil {
		return []installer.Target{t}
	}
	return used
}

func hasFiles(t installer.Target) bool {
	if t.Agent.IsUsedIn != nil {
		return t.Agent.IsUsedIn(t.Root)
	}
	return disk.IsDir(disk.OS{}, disk.Abs(t.Root, t.Agent.Install.Folder))
}

// checkHooks tests each agent's hooks as status does or, for CI, only reads the project's settings.
func (r Request) checkHooks(ctx context.Context, targets []installer.Target) ([]agentInUse, error) {
	var checked []agentInUse
	for _, t := range targets {
		agent := agentInUse{Target: t}
		var err error
		if r.forCI() {
			agent.fault = health.CheckCommitted(t)
		} else {
			agent.Target, agent.fault, err = health.CheckInstalled(ctx, t, r.Getenv("PATH"))
		}
		if err != nil {
			return nil, err
		}
		if r.Agents == "" && agent.fault.Kind == health.NotInstalled && runsHooksOf(t.Agent, checked) {
			agent.fault = health.Fault{}
		}
		checked = append(checked, agent)
	}
	return checked, nil
}

// runsHooksOf reports whether the agent's client runs the working hooks of one of the others.
func runsHooksOf(agent agent.Descriptor, others []agentInUse) bool {
	return agent.RunsDefaultHooks && slices.ContainsFunc(others, func(other agentInUse) bool {
		return other.Agent.Name == agents.Default().Name && other.fault.Kind == health.NoFault
	})
}

func (e projectChecker) hookFindings() []Finding {
	var found []Finding
	for _, agent := range e.Agents {
		if agent.fault.Kind == health.NoFault {
			continue
		}
		f := Finding{Kind: Hooks, Summary: e.Secrets.Line(agent.fault.Text, 400).String(), Next: agent.fault.Remedy}
		f.Points = (hookPoints + len(e.Agents) - 1) / len(e.Agents)
		if agent.fault.FixedByInstalling() {
			f.Fixable, f.Next = true, fixCommand
		}
		found = append(found, f)
	}
	if c := e.Project.Config; !c.Mode.Acts() {
		summary := "the mode is " + string(c.Mode) + " (from " + c.ModeFrom + "), so the hooks do not act"
		found = append(found, Finding{Kind: Hooks, Summary: summary, Points: hookPoints, Next: "enforce mode on"})
	}
	return found
}
