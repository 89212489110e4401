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
		Name: "uninstall", ShortUsage: "enforce uninstall [--local | --user] [--dry-run]", FlagSet: fs,
		ShortHelp: "remove the hooks, and nothing else",
		LongHelp: "Removes enforce's handlers from the settings, after a backup. The policy files stay, and so do\n" +
			"the executables, which other projects may use.\n\nExample: enforce uninstall --local",
		Exec: func(_ context.Context, args []string) error {
			if err := noOperands(args); err != nil {
				return err
			}
			return a.runUninstall(s)
		},
	}
}

func (a *app) runUninstall(s scope) error {
	t, err := a.target(s)
	if err != nil {
		return err
	}
	change, err := t.RemoveHooks()
	if err != nil {
		return err
	}
	changed, err := a.apply(t, s.dryRun, change)
	if err != nil {
		return err
	}
	if !changed {
		a.printf("%s has no hooks of enforce's.\n", change.Name)
	}
	for scope, flag := range [...]string{installer.Project: "", installer.Local: " --local", installer.User: " --user"} {
		other := t
		other.Scope = installer.Scope(scope)
		if settings, _ := other.ReadSettings(); other.SettingsPath() != t.SettingsPath() && len(settings.Commands) > 0 {
			a.printf("The hooks are still in %s. To remove them: enforce uninstall%s\n", settings.Name, flag)
		}
	}
	return nil
}
