package doctor

import (
	"context"
	"errors"
	"strings"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/activity"
	"enforce/internal/setup"
	"enforce/policy"
)

// Request says which project to examine, and how.
type Request struct {
	// Dir is a folder in the project.
	Dir     string
	Getenv  func(string) string
	Secrets *privacy.Scrubber
	// Logs is nil for CI, which judges the repository alone, and fails it below MinScore.
	Logs     *report.Query
	MinScore int
	// Agents is a value of --agent, or "" for the agents that are found.
	Agents      string
	FollowLinks bool
	// Apply makes the changes of --fix, or with DryRun only shows them. If it is nil, nothing is fixed.
	Apply  func(FixPlan) error
	DryRun bool
}

func (r Request) forCI() bool { return r.Logs == nil }

// Run examines the project. It changes files only through [Request.Apply].
func Run(ctx context.Context, r Request) (Report, error) {
	e, err := r.newExaminer(ctx)
	if err != nil {
		return Report{}, err
	}
	result := e.examine(ctx)
	if r.Apply != nil {
		fix := &FixResult{DryRun: r.DryRun, Before: result.Score, After: result.scoreAfterFix()}
		plan, err := r.planFix(ctx, e)
		if err != nil {
			return result, err
		}
		if err := r.Apply(plan); err != nil {
			return result, err
		}
		if !r.DryRun {
			e, err = r.newExaminer(ctx)
			if err != nil {
				return result, err
			}
			result = e.examine(ctx)
			fix.After = result.Score
		}
		fix.Files = plan.files()
		result.Fix = fix
		result.Notes = append(result.Notes, plan.notes...)
	}
	if r.forCI() {
		result.CI = r.judgeCI(e.Agents, result.Score)
	}
	// Plain --fix would look at this machine too, and leave hooks where the user has them.
	if result.nextIsFix && r.forCI() {
		result.Next += " --ci"
	}
	if result.nextIsFix && r.Agents != "" {
		result.Next += " --agent " + r.Secrets.Scrub(strings.Join(result.Agents, ","))
	}
	return result, nil
}

// newExaminer finds the project and tests the hooks of the agents in use. For CI, nothing of the user's counts.
func (r Request) newExaminer(ctx context.Context) (projectChecker, error) {
	project := policy.Open(disk.OS{}, r.Dir, r.Getenv)
	e := projectChecker{Project: project, Logs: r.Logs, Secrets: r.Secrets}
	isHome := project.User.Home != "" && project.Root == disk.Real(disk.OS{}, project.User.Home)
	if isHome && (!r.forCI() || r.Apply != nil) { // a CI machine may have its home folder in the checkout
		return e, errors.New("this is your home folder, not a project; run it in one")
	}
	t := installer.Target{Root: project.Root, User: project.User, FollowLinks: r.FollowLinks, Getenv: r.Getenv}
	var sessions map[string]int
	if r.forCI() {
		t.Getenv = emptyEnvironment
		e.Project = policy.Open(disk.OS{}, project.Root, emptyEnvironment)
		e.Project.Worktree = project.Worktree // without a home folder to stop at, the search for the root can go too far
	} else {
		sessions = activity.SessionsByAgent(*r.Logs)
	}
	targets := detectAgents(t, sessions)
	var err error
	if r.Agents != "" {
		targets, err = setup.ForAgents(t, r.Agents)
		if err != nil {
			return e, err
		}
	}
	e.Agents, err = r.checkHooks(ctx, targets)
	return e, err
}

func emptyEnvironment(string) string { return "" }
