package cli

import (
	"flag"

	"enforce/installer"
	"enforce/internal/agents"
	"enforce/internal/setup"
)

// targetFlags is the flags of the verbs that change a user's files.
type targetFlags struct {
	local, user, dryRun, followLinks bool
	agents                           string
}

// register adds the flags that choose a settings file only if withHooks.
func (s *targetFlags) register(fs *flag.FlagSet, withHooks bool) {
	if withHooks {
		s.agents = agents.Default().Name
		hookAgentFlag(fs, &s.agents, "the agent's `NAME`")
		fs.BoolVar(&s.local, "local", false, "use "+agents.Default().Install.LocalPath()+", which is not committed")
	}
	fs.BoolVar(&s.user, "user", false, "use your own settings and policy, for every project")
	dryRunFlag(fs, &s.dryRun)
	fs.BoolVar(&s.followLinks, "follow-links", false, "accept a file that is a link to somewhere outside the project")
}

// target returns the files that the flags choose, for the project where the user is.
func (a *app) target(s targetFlags) (installer.Target, error) {
	chosen := installer.Project
	switch {
	case s.local && s.user:
		return installer.Target{}, usageError("give --local or --user, not both")
	case s.user:
		chosen = installer.User
	case s.local:
		chosen = installer.Local
	}
	t, err := setup.FindTarget(a.dir, chosen, a.Getenv)
	t.FollowLinks = s.followLinks
	return t, err
}
