package cli

import (
	"context"
	"fmt"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/policy"
)

func (a *app) mode() *ffcli.Command {
	fs := flags()
	dryRun := fs.Bool("dry-run", false, "say what the mode would be and change nothing")
	return &ffcli.Command{
		ShortUsage: "enforce mode [on | read-only | audit | off]", FlagSet: fs,
		ShortHelp: "switch the hooks on, off, to read-only or to audit, for you in this project",
		LongHelp: "Read-only is for planning: edits, and commands not known to be read-only, are denied too.\n" +
			"In audit mode the hooks log what they would do and do nothing. The mode is yours alone, and\n" +
			"takes effect on the next call. With no argument, prints it.\n\nExample: enforce mode audit",
		Exec: func(_ context.Context, args []string) error {
			project := a.project()
			if len(args) == 0 {
				a.verbatim = true
				a.printf("%s\n", project.Config.Mode)
				return nil
			}
			mode, err := policy.ParseMode(args[0])
			if err != nil {
				return usageError(fmt.Sprintf("there is no mode %q: %v", args[0], err))
			}
			if err := noOperands(args[1:]); err != nil {
				return err
			}
			if *dryRun {
				a.printf("The mode would be %s for you in %s. Nothing was changed.\n", mode, project.User.Short(project.Main))
				return nil
			}
			if err := project.SaveMode(mode); err != nil {
				return fmt.Errorf("save the mode: %w", err)
			}
			a.printf("The mode is %s for you in %s.\n", mode, project.User.Short(project.Main))
			now := a.project().Config
			switch {
			case now.Mode != mode:
				a.printf("Note: %s=%s overrides it while that is set.\n", now.ModeFrom, now.Mode)
			case mode == policy.Audit:
				a.printf("Next: work as usual, then see what the hooks would have done with `enforce log`\n")
			case mode == policy.ReadOnly:
				a.printf("Next: have the agent plan, then let it work with `enforce mode on`\n")
			}
			return nil
		},
	}
}
