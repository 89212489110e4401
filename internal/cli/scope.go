package cli

import (
	"errors"
	"flag"
	"strings"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/redact"
	"enforce/policy"
)

// scope is the flags of the verbs that change a user's files.
type scope struct{ local, user, dryRun, followLinks bool }

func (s *scope) register(fs *flag.FlagSet, withLocal bool) {
	if withLocal {
		fs.BoolVar(&s.local, "local", false, "use .claude/settings.local.json, which is not committed")
	}
	fs.BoolVar(&s.user, "user", false, "use your own settings and policy, for every project")
	fs.BoolVar(&s.dryRun, "dry-run", false, "print the diff and change nothing")
	fs.BoolVar(&s.followLinks, "follow-links", false, "accept a file that is a link to somewhere outside the project")
}

func (a *app) target(s scope) (installer.Target, error) {
	t := installer.Target{User: policy.FindUser(a.Getenv), FollowLinks: s.followLinks, Getenv: a.Getenv}
	if t.User.Home == "" {
		return t, policy.ErrNoHome
	}
	home := disk.Real(disk.OS{}, t.User.Home)
	t.Root = policy.NearestRoot(disk.OS{}, disk.Real(disk.OS{}, a.dir), home)
	switch {
	case s.local && s.user:
		return t, usageError("give --local or --user, not both")
	case s.user:
		t.Scope = installer.User
	case t.Root == home:
		return t, errors.New("this is your home folder, not a project; for all your projects, pass --user")
	case s.local:
		t.Scope = installer.Local
	}
	return t, nil
}

// apply makes the changes, or shows them, and reports whether there were any.
func (a *app) apply(t installer.Target, dryRun bool, changes ...*installer.Change) (changed bool, err error) {
	for _, c := range changes {
		if c.Empty() {
			continue
		}
		changed = true
		if dryRun {
			a.printf("%s", redact.String(c.Diff()))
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
