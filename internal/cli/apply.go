package cli

import (
	"cmp"
	"strings"

	"enforce/installer"
	"enforce/internal/setup"
	"enforce/internal/text"
)

// apply makes the changes, or shows them, and reports whether there were any.
func (a *app) apply(t installer.Target, dryRun bool, changes ...*installer.Change) (changed bool, err error) {
	if err := installer.CheckHardLinks(changes...); err != nil {
		return false, err
	}
	for _, c := range changes {
		if c.Empty() {
			continue
		}
		changed = true
		if dryRun {
			a.printf("%s", c.Diff())
			continue
		}
		backup, err := t.Apply(c)
		if err != nil {
			return changed, err
		}
		verb := "Updated"
		if c.Before == nil {
			verb = "Created"
		} else if c.After == nil {
			verb = "Removed"
		}
		a.printf("%s\n", strings.TrimSuffix(verb+" "+c.Name+": "+strings.Join(c.Notes, "; "), ": "))
		if backup != "" {
			a.printf("  backup: %s\n", backup)
		}
	}
	return changed, nil
}

// applyWithPrograms is [app.apply] for changes that name the installed executables.
// It first brings those up to date, unless a change will be refused.
func (a *app) applyWithPrograms(t installer.Target, dryRun bool, changes ...*installer.Change) (changed bool, err error) {
	programs, err := setup.PlanPrograms(t.User)
	err = cmp.Or(installer.CheckHardLinks(changes...), err)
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

// changeReporter returns the app through which to report changes. It prints to stderr if stdout is for JSON.
func (a *app) changeReporter(asJSON bool) *app {
	other := *a
	if asJSON {
		other.Stdout = a.Stderr
	}
	return &other
}
