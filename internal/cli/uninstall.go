package cli

import (
	"context"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
)

func (a *app) uninstall() *ffcli.Command {
	var s scope
	fs := flags()
	s.register(fs, true)
	return &ffcli.Command{
		Name: "uninstall", ShortUsage: "enforce uninstall [--agent NAME] [--local | --user] [--dry-run]", FlagSet: fs,
		ShortHelp: "remove the hooks, and nothing else",
		LongHelp: "Removes enforce's handlers from an agent's settings, after a backup. The policy files stay, and\n" +
			"so do the executables, which other projects may use.\n\nExample: enforce uninstall --local",
		Exec: bare(func(context.Context) error {
			return a.runUninstall(s)
		}),
	}
}

func (a *app) runUninstall(s scope) error {
	t, err := a.target(s)
	if err != nil {
		return err
	}
	targets, changes, err := planHooks(t, s.agents, installer.Target.RemoveHooks)
	if err != nil {
		return err
	}
	removed := map[string]bool{}
	for i, change := range changes {
		changed, err := a.apply(t, s.dryRun, change)
		if err != nil {
			return err
		}
		if removed[targets[i].SettingsPath()] = true; !changed {
			a.printf("%s has no hooks of enforce's.\n", change.Name)
		}
		if !changed && !s.dryRun {
			targets[i].TidySettings()
		}
	}
	for _, t.Agent = range installer.Agents() {
		for _, t.Scope = range t.Installed() {
			if !removed[t.SettingsPath()] {
				a.printf("The hooks are still in %s. To remove them: %s\n", t.Short(t.SettingsPath()), commandFor("uninstall", t))
			}
		}
	}
	return nil
}
