package cli

import (
	"context"

	"enforce/internal/setup"

	"github.com/peterbourgon/ff/v3/ffcli"
)

func (a *app) uninstall() *ffcli.Command {
	var s targetFlags
	fs := flags()
	s.register(fs, true)
	return &ffcli.Command{
		ShortUsage: "enforce uninstall [--agent NAME] [--local | --user] [--dry-run]", FlagSet: fs,
		ShortHelp: "remove the hooks, and nothing else",
		LongHelp: "Removes enforce's handlers from an agent's settings, after a backup. The policy files stay, and\n" +
			"so do the executables, which other projects may use.\n\nExample: enforce uninstall --dry-run",
		Exec: withoutOperands(func(ctx context.Context) error {
			return a.runUninstall(ctx, s)
		}),
	}
}

func (a *app) runUninstall(ctx context.Context, s targetFlags) error {
	t, err := a.target(s)
	if err != nil {
		return err
	}
	plans, err := setup.PlanUninstall(ctx, t, s.agents)
	if err != nil {
		return err
	}
	for _, plan := range plans {
		if _, err := a.apply(t, s.dryRun, plan.Changes...); err != nil {
			return err
		}
		if plan.Settings.Empty() {
			a.printf("%s has no hooks of enforce's.\n", plan.Settings.Name)
		}
		if !s.dryRun {
			plan.Target.TidySettings()
		}
		for _, note := range plan.Notes {
			a.printf("Note: %s\n", note)
		}
	}
	for _, left := range setup.FindRemainingHooks(t, plans) {
		a.printf("The hooks are still in %s. To remove them: %s\n", left.File, left.Command)
	}
	return nil
}
