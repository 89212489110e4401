package cli

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/setup"
)

func (a *app) install() *ffcli.Command {
	var s targetFlags
	fs := flags()
	s.register(fs, true)
	return &ffcli.Command{
		ShortUsage: "enforce install [--agent NAME] [--local | --user] [--dry-run]", FlagSet: fs,
		ShortHelp: "add the hooks and a default policy to this project",
		LongHelp: "Merges the hooks into the agent's settings after a backup, writes the default policy or brings\n" +
			"its defaults up to date, and copies the executables under your home folder. It is safe to run again.\n" +
			"Without --agent it is for Claude Code.\n\nExample: enforce install --agent codex --dry-run",
		Exec: withoutOperands(func(ctx context.Context) error {
			return a.runInstall(ctx, s)
		}),
	}
}

func (a *app) runInstall(ctx context.Context, s targetFlags) error {
	t, err := a.target(s)
	if err != nil {
		return err
	}
	plan, err := setup.PlanInstall(ctx, t, s.agents)
	if err != nil {
		return err
	}
	changed, err := a.applyWithPrograms(t, s.dryRun, plan.Changes...)
	if err != nil {
		return err
	}
	if !changed {
		for _, agent := range plan.Agents {
			a.printf("The hooks in %s and the policy are up to date.\n", agent.Settings.Name)
		}
	}
	for _, note := range plan.Notes(ctx) {
		a.printf("Note: %s\n", note)
	}
	if s.dryRun {
		return nil
	}
	if _, err := exec.LookPath("enforce"); err != nil {
		a.printf("Note: to run enforce by name, add %s to your PATH. The hooks do not need that.\n", filepath.FromSlash(t.User.Bin))
	}
	a.printf("Next: enforce status\n")
	return nil
}
