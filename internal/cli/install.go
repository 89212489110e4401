package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
	"enforce/internal/text"
)

func (a *app) install() *ffcli.Command {
	var s scope
	fs := flags()
	s.register(fs, true)
	return &ffcli.Command{
		Name: "install", ShortUsage: "enforce install [--local | --user] [--dry-run]", FlagSet: fs,
		ShortHelp: "add the hooks and a default policy to this project",
		LongHelp: "Merges the hooks into .claude/settings.json after a backup, writes the default policy where\n" +
			"there is none, and copies the executables under your home folder. It is safe to run again.\n\n" +
			"Example: enforce install --dry-run",
		Exec: func(ctx context.Context, args []string) error {
			if err := noOperands(args); err != nil {
				return err
			}
			return a.runInstall(ctx, s)
		},
	}
}

func (a *app) runInstall(ctx context.Context, s scope) error {
	t, err := a.target(s)
	if err != nil {
		return err
	}
	// Everything is planned before anything is written, so a refusal leaves no trace.
	settings, err := t.AddHooks()
	if err != nil {
		return err
	}
	rules, err := t.WritePolicy(ctx)
	if err != nil {
		return err
	}
	programs, err := planPrograms(t.User.Bin)
	if err != nil {
		return err
	}
	if n := programs.Count(); n > 0 && s.dryRun {
		a.printf("Would copy %s to %s\n", text.Count(n, "executable"), t.User.Short(programs.Dir))
	} else if n > 0 {
		if err := programs.Copy(); err != nil {
			return err
		}
		a.printf("Copied %s to %s\n", text.Count(n, "executable"), t.User.Short(programs.Dir))
	}
	changed, err := a.apply(t, s.dryRun, append(rules, settings)...)
	if err != nil {
		return err
	}
	if !changed {
		a.printf("The hooks in %s and the policy are up to date.\n", settings.Name)
	}
	_, traps := a.readSettings(t)
	if s.local && settings.Before == nil {
		traps = append(traps, settings.Name+" is for you alone; add it to .gitignore if git does not ignore it yet")
	}
	for _, note := range append(traps, unimported(t)...) {
		a.printf("Note: %s\n", note)
	}
	if !s.dryRun {
		a.printf("Next: enforce status\n")
	}
	return nil
}

// planPrograms compares the executables next to this one with those in dir.
func planPrograms(dir string) (installer.Programs, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return installer.Programs{}, fmt.Errorf("find this executable: %w", err)
	}
	return installer.PlanPrograms(filepath.Dir(self), dir)
}

func unimported(t installer.Target) []string {
	var notes []string
	for _, name := range t.Unimported() {
		notes = append(notes, fmt.Sprintf("Claude Code ignores %s, and enforce does not apply it unasked, as such files often list tests and docs. "+
			"To apply it: enforce import %[1]s [--private]", name))
	}
	return notes
}
