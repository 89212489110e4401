package repair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/setup"
	"enforce/policy"
)

// Writer puts a repair into the record and the config.
type Writer struct {
	Project *policy.Project
	Target  installer.Target
	// Apply makes a change to a config, or with DryRun only shows it.
	Apply  func(installer.Target, *installer.Change) error
	DryRun bool
}

// Write sets the repair's Root. It saves the record before the config, so that no line is ever there that --undo does not know of.
func (w Writer) Write(record Record, r *Repair) error {
	if r.Action == Tightened && r.Tier > 0 {
		if err := w.checkHooksAct(); err != nil {
			return err
		}
	}
	// A worktree may use the main checkout's policy, which a config of its own would end.
	r.Root = cmp.Or(disk.Parent(w.Project.Policy), w.Project.Main)
	roots := []string{r.Root}
	if r.Action == Undone {
		roots = append(roots, slices.DeleteFunc(record.roots(r.Cause), func(root string) bool { return root == r.Root })...)
	}
	if w.DryRun {
		return w.configure(r, roots)
	}
	if err := record.With(*r).Save(w.Project.StateDir); err != nil {
		return fmt.Errorf("record the repair: %w", err)
	}
	if err := w.configure(r, roots); err != nil {
		return errors.Join(err, record.Save(w.Project.StateDir))
	}
	return nil
}

func (w Writer) checkHooksAct() error {
	if setup.InstalledAgents(w.Target) == "" {
		return errors.New("the hooks are not installed here, so a limit would do nothing; run `enforce install` first")
	}
	if mode := w.Project.Config.Mode; !mode.Acts() {
		return fmt.Errorf("the mode is %s, so a limit would do nothing; run `enforce mode on` first", mode)
	}
	return nil
}

func (w Writer) configure(r *Repair, roots []string) error {
	t := w.Target
	for _, t.Root = range roots {
		newRepair, err := t.Configure(r.Tag(), r.Settings)
		if err != nil {
			return err
		}
		if t.Root != w.Project.Root {
			newRepair.Name = t.User.Short(t.PolicyDir() + "/" + policy.ConfigFile)
		}
		if err := w.Apply(t, newRepair); err != nil {
			return err
		}
	}
	return nil
}
