package cli

import (
	"context"
	"path"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
	"enforce/internal/agents"
)

func (a *app) skill() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce skill install | show | uninstall", FlagSet: flags(),
		ShortHelp: "teach Claude Code these verbs, with a skill",
		LongHelp: "The skill tells the agent how to search saved output, recall sessions and hand off. It allows no tool.\n\n" +
			"Example: enforce skill install",
	}
}

func (a *app) skillShow() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce skill show", FlagSet: flags(),
		ShortHelp: "print the skill",
		LongHelp:  "Prints the skill as this build would install it.\n\nExample: enforce skill show",
		Exec: withoutOperands(func(context.Context) error {
			a.verbatim = true
			a.printf("%s", installer.Skill())
			return nil
		}),
	}
}

func (a *app) skillInstall() *ffcli.Command {
	folder := path.Dir(agents.Default().Install.ProjectSkill())
	return a.skillChange("install", "write the skill to "+folder+"/, or bring it up to date", a.addSkill)
}

func (a *app) skillUninstall() *ffcli.Command {
	return a.skillChange("uninstall", "remove the skill", a.removeSkill)
}

func (a *app) skillChange(name, help string, run func(t installer.Target, dryRun, force bool) error) *ffcli.Command {
	var s targetFlags
	fs := flags()
	s.register(fs, false)
	fs.Lookup("user").Usage = "use your own skills, for every project"
	force := fs.Bool("force", false, "go on even if the skill was edited, after a backup")
	return &ffcli.Command{
		ShortUsage: "enforce skill " + name + " [--user] [--dry-run] [--force]", FlagSet: fs, ShortHelp: help,
		LongHelp: "A skill of this name that enforce did not write is left alone.\n\nExample: enforce skill " + name + " --user",
		Exec: withoutOperands(func(context.Context) error {
			t, err := a.target(s)
			if err != nil {
				return err
			}
			return run(t, s.dryRun, *force)
		}),
	}
}

// addSkill copies the executables too, because the skill names them where they are the same for everyone.
func (a *app) addSkill(t installer.Target, dryRun, force bool) error {
	change, err := t.PlanAddSkill(force)
	if err != nil {
		return err
	}
	changed, err := a.applyWithPrograms(t, dryRun, change)
	switch {
	case err != nil:
		return err
	case !changed:
		a.printf("%s is up to date.\n", change.Name)
	case !dryRun:
		a.printf("Next: start %s, and ask it to pick up where the last session stopped\n", agents.Default().Title)
	}
	return nil
}

func (a *app) removeSkill(t installer.Target, dryRun, force bool) error {
	change, err := t.PlanRemoveSkill(force)
	if err != nil {
		return err
	}
	changed, err := a.apply(t, dryRun, change)
	if err == nil && !changed {
		a.printf("There is no skill of enforce's at %s.\n", change.Name)
	}
	return err
}
