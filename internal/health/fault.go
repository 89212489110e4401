package health

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/rehearsal"
	"enforce/internal/setup"
	"enforce/internal/text"
	"enforce/policy"
)

// FaultKind is a reason why an agent's hooks would not run.
type FaultKind int

// The kinds of fault.
const (
	NoFault FaultKind = iota
	// NotInstalled means that the settings have none of the hooks.
	NotInstalled
	// Broken means that some hook is missing, is from another build, or fails its test.
	Broken
	// Skipped means that something else in the settings keeps the client from running hooks.
	Skipped
	// UnreadableSettings means that the settings file cannot be read.
	UnreadableSettings
)

// Fault is why an agent's hooks would not run. The zero value means that they would.
type Fault struct {
	Kind FaultKind
	Text string
	// Remedy is what to do, if installing the hooks is not enough.
	Remedy string
}

// FixedByInstalling reports whether installing the hooks ends the fault.
func (f Fault) FixedByInstalling() bool { return f.Kind == NotInstalled || f.Kind == Broken }

func notInstalled(t installer.Target) Fault {
	return Fault{Kind: NotInstalled, Text: "the hooks are not installed for " + t.Agent.Title}
}

// CheckInstalled runs an agent's hooks as [Check] does, with searchPath for PATH. It returns the target in the scope that has them.
func CheckInstalled(ctx context.Context, t installer.Target, searchPath string) (installer.Target, Fault, error) {
	if !slices.ContainsFunc(t.Loaded(), installer.Target.HasHooks) {
		return t, notInstalled(t), nil
	}
	t = setup.WhereInstalled(t)
	sandbox, err := rehearsal.New(t.User.Home, searchPath)
	if err != nil {
		return t, Fault{}, err
	}
	defer sandbox.Close()
	var r Report
	kind, _ := r.checkHooks(ctx, t, sandbox)
	if kind == NoFault {
		return t, Fault{}, sandbox.Err
	}
	if problem := r.lastWarning(SettingsProblem); kind == Skipped && problem != nil {
		return t, Fault{Kind: Skipped, Text: t.Agent.Title + " skips hooks: " + problem.Text, Remedy: "enforce status"}, sandbox.Err
	}
	failed := slices.DeleteFunc(r.Hooks, func(h HookStatus) bool { return h.OK })
	summary := fmt.Sprintf("%s of %s would not work (%s: %s)",
		text.Count(len(failed), "hook"), t.Agent.Title, failed[0].Event, failed[0].Detail)
	return t, Fault{Kind: Broken, Text: summary}, sandbox.Err
}

// CheckCommitted only reads the project's own settings, and so gives the same answer on every machine.
func CheckCommitted(t installer.Target) Fault {
	t.User = policy.UserFolders{} // whose approvals would count for Codex
	s, err := t.ReadSettings()
	var lacking []string
	for _, hook := range t.Agent.Hooks {
		if s.Commands[hook.Name] != hook.Command() && !hook.Optional {
			lacking = append(lacking, hook.Name)
		}
	}
	switch {
	case err != nil:
		return Fault{Kind: UnreadableSettings, Text: err.Error(), Remedy: "make " + s.Name + " readable"}
	case len(s.Commands) == 0:
		return notInstalled(t)
	case s.Switch != nil && s.Switch.Off:
		return Fault{Kind: Skipped, Text: s.Switch.Fault(), Remedy: s.Switch.Cure()}
	case len(s.Skipped) > 0 && len(s.Warnings) > 0:
		return Fault{Kind: Skipped, Text: s.Warnings[0], Remedy: "mend " + s.Name}
	case lacking != nil:
		return Fault{Kind: Broken, Text: s.Name + " lacks this build's hook for " + strings.Join(lacking, ", ")}
	}
	return Fault{}
}
