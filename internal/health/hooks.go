package health

import (
	"cmp"
	"context"
	"slices"

	"enforce/hooks/agent"
	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/rehearsal"
	"enforce/internal/setup"
)

// HookStatus is the result of testing one hook.
type HookStatus struct {
	Agent  string `json:"agent"`
	Event  string `json:"event"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// checkHooks tests one agent's hooks. If any would not work, it returns why, and what to do.
func (r *Report) checkHooks(ctx context.Context, t installer.Target, sandbox *rehearsal.Sandbox) (kind FaultKind, remedy string) {
	settings := setup.MergeSettings(t)
	for _, problem := range settings.Problems {
		r.warn(SettingsProblem, problem)
	}
	r.listSettings(t)
	for _, hook := range t.Agent.Hooks {
		if hook.Optional && settings.Commands[hook.Name] == "" {
			if t.Installed() != nil {
				warning := "without the " + hook.Name + " hook, the commands in skills run unchecked; add it with: "
				r.warn(OptionalHookMissing, warning+setup.ReinstallCommand(t))
			}
			continue
		}
		status := testHook(ctx, t, hook, settings, sandbox)
		r.Hooks = append(r.Hooks, status)
		if file := settings.SkippedBy[hook.Name]; file != "" {
			kind, remedy = Skipped, "deal with the warning about "+file
		} else if !status.OK && kind == NoFault {
			kind, remedy = Broken, setup.ReinstallCommand(t)
		}
	}
	if settings.DisabledBy != nil {
		return Skipped, settings.DisabledBy.Cure()
	}
	return kind, remedy
}

// listSettings adds the files that have the agent's hooks, and a note on each that the user must approve.
func (r *Report) listSettings(t installer.Target) {
	files := t.Loaded()
	slices.SortStableFunc(files, func(a, b installer.Target) int { return cmp.Compare(a.Scope, b.Scope) })
	for _, file := range files {
		if !file.HasHooks() {
			continue
		}
		r.Settings = append(r.Settings, file.Short(file.SettingsPath()))
		if approval := file.Approval(); approval != "" && !slices.Contains(r.Notes, approval) {
			r.Notes = append(r.Notes, approval)
		}
	}
}

func testHook(
	ctx context.Context, t installer.Target, hook agent.Hook, settings setup.MergedSettings, sandbox *rehearsal.Sandbox,
) HookStatus {
	status := HookStatus{Agent: t.Agent.Name, Event: hook.Name}
	program := installer.Executable(t.User.Bin, hook.Program())
	command := settings.Commands[hook.Name]
	switch {
	case settings.SkippedBy[hook.Name] != "":
		status.Detail = "the client skips it"
	case command == "":
		status.Detail = "not installed"
	case command != hook.Command() && command != installer.OtherShim: // a repository's settings could hold anything, so it is not run
		status.Detail = "its command was edited or is from another build"
	case !disk.Exists(disk.OS{}, program):
		status.Detail = t.User.Short(program) + " is missing"
	default:
		status.Detail, status.OK = sandbox.Probe(ctx, t.Agent, hook)
		if !status.OK {
			status.Detail = "did not pass the test that it " + status.Detail
		}
	}
	return status
}

// checkSubfolders says if a client started in a subfolder would miss hooks. It returns what to do, if the project can do anything.
func (r *Report) checkSubfolders(t installer.Target) (remedy string) {
	if t.Agent.Install.SubfolderAdvice == "" || t.Installed() == nil || t.CoversSubfolders() {
		return ""
	}
	fault := t.Agent.Title + ", if started in a subfolder, skips the root's " + t.Short(t.SettingsPath())
	local, ok := t.ForSubfolders()
	if !ok {
		r.Notes = append(r.Notes, fault+" and runs no hook; "+t.Agent.Install.SubfolderAdvice)
		return ""
	}
	name := local.Short(local.SettingsPath())
	r.warn(SubfoldersUncovered, fault+" and misses hooks; `enforce install` puts them in "+name+" too, which holds there")
	if _, err := local.PlanAddHooks(); err != nil {
		return "mend " + name + ", and run `enforce install`"
	}
	return "enforce install"
}
