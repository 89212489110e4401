package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/doctor"
	"enforce/internal/rehearsal"
	"enforce/internal/text"
	"enforce/policy"
)

// testHooks tests each agent's hooks as status does or, with committed, only reads the project's settings.
// named means that the user asked for each of these agents.
func (a *app) testHooks(ctx context.Context, targets []installer.Target, committed, named bool) ([]doctor.Agent, error) {
	var agents []doctor.Agent
	for _, t := range targets {
		var agent doctor.Agent
		var err error
		if committed {
			agent = committedHooks(t)
		} else if agent, err = a.workingHooks(ctx, t); err != nil {
			return nil, err
		}
		// Cursor runs the entries in Claude Code's settings, which are examined first.
		if t.Agent.Name == "cursor" && !named && agent.Fault == noHooks(t) && len(agents) > 0 && agents[0].Agent.Name == installer.Claude().Name && agents[0].Fault == "" {
			agent = doctor.Agent{Target: t}
		}
		agents = append(agents, agent)
	}
	return agents, nil
}

func noHooks(t installer.Target) string { return "the hooks are not installed for " + t.Agent.Title }

func (a *app) workingHooks(ctx context.Context, t installer.Target) (doctor.Agent, error) {
	if !slices.ContainsFunc(t.Loaded(), installer.Target.HasHooks) {
		return faulty(t, noHooks(t), ""), nil
	}
	t = within(t, t.Installed())
	stage, err := rehearsal.New(t.User.Home, a.Getenv("PATH"))
	if err != nil {
		return doctor.Agent{}, err
	}
	defer stage.Close()
	var status statusReport
	cure := examineAgent(ctx, &status, t, stage)
	failed := slices.DeleteFunc(status.Hooks, func(h hookStatus) bool { return h.OK })
	switch {
	case cure == "":
		return doctor.Agent{Target: t}, stage.Err
	case cure != reinstall(t) && len(status.Warnings) > 0:
		return faulty(t, t.Agent.Title+" skips hooks: "+status.Warnings[len(status.Warnings)-1], "enforce status"), stage.Err
	}
	fault := fmt.Sprintf("%s of %s would not work (%s: %s)", text.Count(len(failed), "hook"), t.Agent.Title, failed[0].Event, failed[0].Detail)
	return faulty(t, fault, ""), stage.Err
}

func committedHooks(t installer.Target) doctor.Agent {
	anyone := t
	anyone.User = policy.UserFolders{} // whose approvals would count for Codex
	s, err := anyone.ReadSettings()
	var lacking []string
	for _, hook := range t.Agent.Hooks {
		if s.Commands[hook.Name] != hook.Command() && !hook.Optional() {
			lacking = append(lacking, hook.Name)
		}
	}
	switch {
	case err != nil:
		return faulty(t, err.Error(), "make "+s.Name+" readable")
	case len(s.Commands) == 0:
		return faulty(t, noHooks(t), "")
	case s.Switch != nil && s.Switch.Off:
		return faulty(t, s.Switch.Fault(), s.Switch.Cure())
	case len(s.Skipped) > 0 && len(s.Traps) > 0:
		return faulty(t, s.Traps[0], "mend "+s.Name)
	case lacking != nil:
		return faulty(t, s.Name+" lacks this build's hook for "+strings.Join(lacking, ", "), "")
	}
	return doctor.Agent{Target: t}
}

// faulty returns an agent whose hooks would not run. With no cure, installing them is the cure.
func faulty(t installer.Target, fault, cure string) doctor.Agent {
	return doctor.Agent{Target: t, Fault: fault, Cure: cure, Fixable: cure == ""}
}

// unguarded returns why the project's settings fail --ci. An agent that only seems
// to be in use may go without hooks, as long as another has them.
func unguarded(agents []doctor.Agent, named bool) []string {
	guarded := slices.ContainsFunc(agents, func(a doctor.Agent) bool { return a.Fault == "" })
	failures := []string{}
	for _, agent := range agents {
		if absent := agent.Fault == noHooks(agent.Target); absent && (named || !guarded) {
			failures = append(failures, "the hooks are not in "+agent.Short(agent.SettingsPath()))
		} else if !absent && agent.Fault != "" {
			failures = append(failures, agent.Fault)
		}
	}
	return failures
}
