package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
	"enforce/internal/text"
	"enforce/policy"
)

func (a *app) install() *ffcli.Command {
	var s scope
	fs := flags()
	s.register(fs, true)
	return &ffcli.Command{
		Name: "install", ShortUsage: "enforce install [--agent NAME] [--local | --user] [--dry-run]", FlagSet: fs,
		ShortHelp: "add the hooks and a default policy to this project",
		LongHelp: "Merges the hooks into the agent's settings after a backup, writes the default policy or brings\n" +
			"its defaults up to date, and copies the executables under your home folder. It is safe to run again.\n" +
			"Without --agent it is for Claude Code.\n\nExample: enforce install --agent codex --dry-run",
		Exec: bare(func(ctx context.Context) error {
			return a.runInstall(ctx, s)
		}),
	}
}

func (a *app) runInstall(ctx context.Context, s scope) error {
	t, err := a.target(s)
	if err != nil {
		return err
	}
	// Everything is planned before anything is written, so a refusal leaves no trace.
	targets, plans, err := planHooks(ctx, t, s.agents, installer.Target.PlanInstall)
	if err != nil {
		return err
	}
	noise, private, err := t.WritePolicy(ctx)
	if err != nil {
		return err
	}
	changes := []*installer.Change{noise.Change, private.Change}
	for _, plan := range plans {
		changes = append(changes, plan.Changes...)
	}
	changed, err := a.applyWithPrograms(t, s.dryRun, changes...)
	if err != nil {
		return err
	}
	var notes []string
	for i, t := range targets {
		if !changed {
			a.printf("The hooks in %s and the policy are up to date.\n", plans[i].Settings.Name)
		}
		notes = append(notes, installNotes(ctx, t, plans[i])...)
	}
	for _, note := range slices.Concat(notes, unimported(t), otherAgents(t, targets)) {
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

// planHooks plans a change to the settings of each of the named agents.
func planHooks(
	ctx context.Context, t installer.Target, agents string, plan func(installer.Target, context.Context) (installer.HookPlan, error),
) ([]installer.Target, []installer.HookPlan, error) {
	targets, err := forAgents(t, agents)
	plans := make([]installer.HookPlan, len(targets))
	for i, t := range targets {
		plans[i], err = plan(t, ctx)
		if err != nil && len(targets) > 1 {
			return nil, nil, fmt.Errorf("%w. Nothing was done for any agent; to go on without %s, leave it out of --agent", err, t.Agent.Name)
		} else if err != nil {
			break
		}
	}
	return targets, plans, err
}

func installNotes(ctx context.Context, t installer.Target, plan installer.HookPlan) []string {
	notes := slices.Concat(readSettings(t).traps, plan.Notes)
	if name := t.Unignored(ctx); name != "" {
		notes = append(notes, name+" is for you alone, but git does not ignore it; add it to .gitignore")
	}
	if approval := t.Approval(); approval != "" && !plan.Settings.Empty() {
		notes = append(notes, approval)
	}
	return notes
}

// otherAgents mentions those that are in use here, have none of the hooks and were not asked for.
func otherAgents(t installer.Target, asked []installer.Target) []string {
	var titles, names []string
	for _, t.Agent = range installer.Agents() {
		if t.Found() && t.Installed() == nil && !slices.ContainsFunc(asked, func(o installer.Target) bool { return o.Agent.Name == t.Agent.Name }) {
			titles, names = append(titles, t.Agent.Title), append(names, t.Agent.Name)
		}
	}
	if names == nil {
		return nil
	}
	command := "enforce install --agent " + strings.Join(names, ",")
	if t.Scope == installer.User {
		command += " --user"
	}
	return []string{"also found " + strings.Join(titles, ", ") + ". To add the hooks there: " + command}
}

// applyWithPrograms is [app.apply] for changes that name the installed executables. It first brings those up to date, unless a change will be refused.
func (a *app) applyWithPrograms(t installer.Target, dryRun bool, changes ...*installer.Change) (changed bool, err error) {
	programs, err := planPrograms(t.User)
	err = cmp.Or(installer.Vet(changes...), err)
	if err != nil {
		return false, err
	}
	if n := programs.Count(); n > 0 && dryRun {
		a.printf("Would copy %s to %s\n", text.Count(n, "executable"), t.User.Short(t.User.Bin))
	} else if n > 0 {
		if err := programs.Copy(); err != nil {
			return false, err
		}
		a.printf("Copied %s to %s\n", text.Count(n, "executable"), t.User.Short(t.User.Bin))
	}
	return a.apply(t, dryRun, changes...)
}

// planPrograms compares the executables next to this one with the installed ones.
func planPrograms(user policy.UserFolders) (installer.Programs, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return installer.Programs{}, fmt.Errorf("find this executable: %w", err)
	}
	return installer.PlanPrograms(filepath.Dir(self), user)
}

func unimported(t installer.Target) []string {
	var notes []string
	for _, name := range t.Unimported() {
		notes = append(notes, fmt.Sprintf("Claude Code ignores %s, and enforce does not apply it unasked, as such files often list tests and docs. "+
			"To apply it: enforce import %[1]s [--private]", name))
	}
	return notes
}
