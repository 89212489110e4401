package doctor

import (
	"context"
	"slices"

	"enforce/installer"
	"enforce/internal/privacy"
	"enforce/policy"
)

// FixPlan is all that --fix changes.
type FixPlan struct {
	Target  installer.Target
	Changes []*installer.Change
	// InstallsHooks means that the installed executables must be brought up to date too.
	InstallsHooks bool

	// notes say what is left for the user to do.
	notes []privacy.Text
}

// FixResult is what --fix did, or with DryRun would do.
type FixResult struct {
	DryRun bool     `json:"dry_run"`
	Before int      `json:"score_before"`
	After  int      `json:"score_after"`
	Files  []string `json:"files"`
}

// planFix writes nothing, so that a refusal leaves no trace.
func (r Request) planFix(ctx context.Context, e projectChecker) (FixPlan, error) {
	t := installer.Target{Root: e.Project.Root, User: policy.FindUser(r.Getenv), FollowLinks: r.FollowLinks, Getenv: r.Getenv}
	changes, err := e.planRules(ctx, t)
	if err != nil {
		return FixPlan{}, err
	}
	plan := FixPlan{Target: t}
	for _, agent := range e.Agents {
		if !agent.fault.FixedByInstalling() {
			continue
		}
		hooks, err := agent.PlanInstall(ctx)
		if err != nil {
			return FixPlan{}, err
		}
		plan.InstallsHooks = true
		changes = append(changes, hooks.Changes...)
		for _, note := range hooks.Notes {
			plan.notes = append(plan.notes, r.Secrets.Scrub(note)+".")
		}
		if approval := agent.Approval(); approval != "" && !hooks.Settings.Empty() {
			plan.notes = append(plan.notes, r.Secrets.Scrub(approval)+".")
		}
	}
	plan.Changes = slices.DeleteFunc(changes, (*installer.Change).Empty)
	return plan, nil
}

func (p FixPlan) files() []string {
	names := []string{}
	for _, change := range p.Changes {
		names = append(names, change.Name)
	}
	return names
}
