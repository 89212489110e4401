package installer

import (
	"context"
	"fmt"

	"enforce/internal/vcs"
)

// HookPlan is all that adding or removing one agent's hooks in one scope takes.
type HookPlan struct {
	// Settings is the change to the scope's own file.
	Settings *Change
	// Changes has that one and the others, in the order in which to apply them.
	Changes []*Change
	// Notes are for the user.
	Notes []string
}

// PlanInstall plans the scope's hooks. For a project that includes the file that holds in its subfolders,
// where a fault is only a note: it must not keep the hooks out of the project's own file.
func (t Target) PlanInstall(ctx context.Context) (HookPlan, error) {
	own, err := t.PlanAddHooks()
	if err != nil {
		return HookPlan{}, err
	}
	plan := HookPlan{Settings: own, Changes: []*Change{own}}
	if t.Scope == Local {
		plan.Changes = append(t.excludeIfNew(ctx, own), own)
	}
	local, ok := t.ForSubfolders()
	if t.Scope != Project || !ok {
		return plan, CheckHardLinks(plan.Changes...)
	}
	c, err := local.PlanAddHooks()
	if err == nil {
		err = CheckHardLinks(c)
	}
	if err != nil {
		plan.Notes = append(plan.Notes, fmt.Sprintf("%s will run no hook if started in a subfolder, because %v", t.Agent.Title, err))
	} else if c.path != own.path {
		c.Notes = append(c.Notes, "the same hooks, for a client started in a subfolder")
		plan.Changes = append(append(plan.Changes, local.excludeIfNew(ctx, c)...), c)
		if !c.Empty() && vcs.Git(ctx, local.Root, "", "ls-files", "--", local.Agent.Install.LocalPath()) != "" {
			plan.Notes = append(plan.Notes, "git tracks "+c.Name+"; the hooks in it name no path of yours and can be committed")
		}
	}
	return plan, CheckHardLinks(plan.Changes...)
}

// PlanUninstall plans the removal of what [Target.PlanInstall] adds.
func (t Target) PlanUninstall(ctx context.Context) (HookPlan, error) {
	own, err := t.PlanRemoveHooks()
	if err != nil {
		return HookPlan{}, err
	}
	plan := HookPlan{Settings: own, Changes: []*Change{own}}
	if t.Scope == Local {
		plan.Changes = append(plan.Changes, t.includeIfGone(ctx, own)...)
	}
	local, ok := t.ForSubfolders()
	if t.Scope != Project || !ok || local.Root != t.Root && local.projectHasHooks() {
		return plan, CheckHardLinks(plan.Changes...)
	}
	c, err := local.PlanRemoveHooks()
	if err == nil {
		err = CheckHardLinks(c)
	}
	if err != nil {
		plan.Notes = append(plan.Notes, err.Error())
	} else if c.Empty() || c.path != own.path {
		plan.Changes = append(append(plan.Changes, c), local.includeIfGone(ctx, c)...)
	}
	return plan, CheckHardLinks(plan.Changes...)
}

func (t Target) projectHasHooks() bool {
	t.Scope = Project
	return t.HasHooks()
}

// Unignored returns the name of the local settings if git would offer to add them; otherwise "".
func (t Target) Unignored(ctx context.Context) string {
	local, ok := t.ForSubfolders()
	if t.Scope == Local {
		local = t
		ok = true
	}
	if !ok || t.Scope == User {
		return ""
	}
	if vcs.Git(ctx, local.Root, "", "ls-files", "--others", "--exclude-standard", "--", local.Agent.Install.LocalPath()) == "" {
		return ""
	}
	return local.Short(local.SettingsPath())
}
