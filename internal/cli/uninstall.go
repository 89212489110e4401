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
			"so do the executables, which other projects may use.\n\nExample: enforce uninstall --dry-run",
		Exec: bare(func(ctx context.Context) error {
			return a.runUninstall(ctx, s)
		}),
	}
}

func (a *app) runUninstall(ctx context.Context, s scope) error {
	t, err := a.target(s)
	if err != nil {
		return err
	}
	targets, plans, err := planHooks(ctx, t, s.agents, installer.Target.PlanUninstall)
	if err != nil {
		return err
	}
	removed := map[string]bool{}
	for i, plan := range plans {
		if _, err := a.apply(t, s.dryRun, plan.Changes...); err != nil {
			return err
		}
		if plan.Settings.Empty() {
			a.printf("%s has no hooks of enforce's.\n", plan.Settings.Name)
		}
		if !s.dryRun {
			targets[i].TidySettings()
		}
		for _, change := range plan.Changes {
			removed[change.Name] = true
		}
		for _, note := range plan.Notes {
			a.printf("Note: %s\n", note)
		}
	}
	for _, t.Agent = range installer.Agents() {
		for _, file := range t.Loaded() {
			name, command := file.Short(file.SettingsPath()), commandFor("uninstall", file)
			if file.Root != t.Root {
				command += ", in " + file.Root
			}
			if file.HasHooks() && !removed[name] {
				a.printf("The hooks are still in %s. To remove them: %s\n", name, command)
			}
		}
	}
	return nil
}
