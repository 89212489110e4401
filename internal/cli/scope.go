package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/policy"
)

// scope is the flags of the verbs that change a user's files.
type scope struct {
	local, user, dryRun, followLinks bool
	agents                           string
}

// register adds the flags that choose a settings file only if withHooks.
func (s *scope) register(fs *flag.FlagSet, withHooks bool) {
	if withHooks {
		fs.StringVar(&s.agents, "agent", installer.Claude().Name, "the agent's `NAME`: "+agentUsage())
		fs.BoolVar(&s.local, "local", false, "use .claude/settings.local.json, which is not committed")
	}
	fs.BoolVar(&s.user, "user", false, "use your own settings and policy, for every project")
	dryRunFlag(fs, &s.dryRun)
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

func hookedAgents() (names []string) {
	for _, agent := range installer.Agents() {
		names = append(names, agent.Name)
	}
	return names
}

func agentUsage() string { return strings.Join(hookedAgents(), ", ") + ", several with commas, or all" }

// forAgents returns the target for each agent that a value of --agent names. A
// variant, as Prism is of pi, comes along with its agent where it is found.
func forAgents(t installer.Target, value string) ([]installer.Target, error) {
	names := strings.Split(strings.ToLower(strings.ReplaceAll(value, " ", "")), ",")
	for _, name := range names {
		if name != "all" && !slices.Contains(hookedAgents(), name) {
			return nil, usageError(fmt.Sprintf("there is no agent %q; give %s", name, agentUsage()))
		}
	}
	named := func(name string) bool { return slices.Contains(names, name) || slices.Contains(names, "all") }
	var targets []installer.Target
	for _, t.Agent = range installer.Agents() {
		if a := t.Agent; !slices.Contains(names, a.Name) && (!named(cmp.Or(a.Variant, a.Name)) || a.Variant != "" && !t.Found()) {
			continue
		}
		if !slices.Contains(t.Agent.Scopes(), t.Scope) {
			return nil, usageError(t.Agent.Title + " has no local settings; for yourself alone, pass --user")
		}
		targets = append(targets, t)
	}
	return targets, nil
}

// commandFor returns the command line that applies a verb to the target.
func commandFor(verb string, t installer.Target) string {
	if t.Agent.Name != installer.Claude().Name {
		verb += " --agent " + t.Agent.Name
	}
	return "enforce " + verb + [...]string{installer.Project: "", installer.Local: " --local", installer.User: " --user"}[t.Scope]
}

// apply makes the changes, or shows them, and reports whether there were any.
func (a *app) apply(t installer.Target, dryRun bool, changes ...*installer.Change) (changed bool, err error) {
	if err := installer.Vet(changes...); err != nil {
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
