// Package health tests whether the installed hooks would run and work, and reports the policy in force.
package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"enforce/installer"
	"enforce/internal/agents"
	"enforce/internal/rehearsal"
	"enforce/internal/setup"
	"enforce/internal/version"
	"enforce/policy"
	"enforce/state"
)

const (
	// lockTimeout is how long to wait for the hooks to let go of the state.
	lockTimeout = 2 * time.Second
	// A report has the latest maxErrors of the hooks' errors, of those younger than maxErrorAge.
	maxErrors   = 5
	maxErrorAge = 7 * 24 * time.Hour
)

// Report is the state of the hooks and the policy in one project.
type Report struct {
	Project string `json:"project"`
	Version string `json:"version"`
	// OK means that the client will run every hook, once the user trusts it, and that each one works.
	OK       bool             `json:"ok"`
	Mode     policy.Mode      `json:"mode"`
	Task     *policy.Task     `json:"task,omitempty"`
	Settings []string         `json:"settings"`
	Hooks    []HookStatus     `json:"hooks"`
	ExitTrap *ExitTrapStatus  `json:"exit_trap,omitempty"`
	Rules    []RuleCount      `json:"rules"`
	State    string           `json:"state"`
	Errors   []state.LogEntry `json:"errors"`
	Warnings []Warning        `json:"warnings"`
	Notes    []string         `json:"notes"`
	Next     string           `json:"next"`
}

// Check runs the installed hooks in a scratch project, and reads the policy and the state.
// names is a value of --agent, or "" for those that have the hooks.
func Check(ctx context.Context, project *policy.Project, names string, getenv func(string) string) (*Report, error) {
	if project.User.Home == "" {
		return nil, policy.ErrNoHome
	}
	base := installer.Target{Root: project.Root, User: project.User, Getenv: getenv}
	targets, err := setup.ForAgents(base, cmp.Or(names, setup.InstalledAgents(base), agents.Default().Name))
	if err != nil {
		return nil, err
	}
	sandbox, err := rehearsal.New(project.User.Home, getenv("PATH"))
	if err != nil {
		return nil, err
	}
	defer sandbox.Close()
	r := &Report{
		Project: project.Root, Version: version.Current(), Mode: project.Config.Mode, State: project.User.Short(project.StateDir),
		Settings: []string{}, Rules: []RuleCount{}, Errors: []state.LogEntry{}, Warnings: []Warning{},
		Notes: append([]string{}, setup.UnimportedNotes(base)...),
	}
	var titles []string
	var hooksRemedy, subfoldersRemedy string
	for _, t := range targets {
		if names == "" && t.Agent.VariantOf != "" && t.Installed() == nil { // a variant that nobody asked for
			continue
		}
		titles = append(titles, t.Agent.Title)
		_, remedy := r.checkHooks(ctx, t, sandbox)
		hooksRemedy = cmp.Or(hooksRemedy, remedy)
		remedy = r.checkSubfolders(t)
		subfoldersRemedy = cmp.Or(subfoldersRemedy, remedy)
	}
	r.OK = hooksRemedy == ""
	r.Task, err = project.Task(time.Now())
	if err != nil {
		r.warn(UnreadableTask, err.Error())
	}
	r.checkBuild(project.User)
	r.checkExitTrap(project)
	r.checkRules(project)
	r.checkMode(project)
	r.checkTrackedSource(ctx, project)
	defaultsRemedy := r.checkDefaults(project, targets[0])
	stateErr := r.checkState(project)
	if err := cmp.Or(sandbox.Err, stateErr); err != nil {
		return nil, err
	}
	switch {
	case hooksRemedy != "":
		r.Next = hooksRemedy
	case r.lastWarning(OtherBuild, SourceUnderNoiseRule, NoPolicy) != nil:
		r.Next = setup.ReinstallCommand(targets[0])
	case subfoldersRemedy != "" || defaultsRemedy != "":
		r.Next = cmp.Or(subfoldersRemedy, defaultsRemedy)
	case !r.Mode.Acts():
		r.Next = "enforce mode on"
	case len(r.Warnings) > 0:
		r.Next = "deal with the first warning"
	default:
		r.Next = "start " + strings.Join(titles, " or ") + " here; `enforce log` shows what the hooks did"
	}
	return r, nil
}

func (r *Report) checkState(project *policy.Project) error {
	if _, err := state.Decisions(project.StateDir, lockTimeout); err != nil {
		r.warn(UnreadableState, err.Error())
	}
	faults, err := state.Faults(project.StateDir)
	if err != nil {
		return fmt.Errorf("read the hooks' errors: %w", err)
	}
	faults = slices.DeleteFunc(faults, func(e state.LogEntry) bool { return time.Since(e.Time) > maxErrorAge })
	r.Errors = append(r.Errors, faults[max(len(faults)-maxErrors, 0):]...)
	return nil
}
