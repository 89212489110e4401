package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/hooks/agent"
	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/rehearsal"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/state"
)

type statusReport struct {
	Project string `json:"project"`
	// OK means that the client will run every hook and that each one works.
	OK       bool          `json:"ok"`
	Mode     policy.Mode   `json:"mode"`
	Settings []string      `json:"settings"`
	Hooks    []hookStatus  `json:"hooks"`
	Rules    []ruleCount   `json:"rules"`
	State    string        `json:"state"`
	Errors   []state.Entry `json:"errors"`
	Warnings []string      `json:"warnings"`
	Notes    []string      `json:"notes"`
	Next     string        `json:"next"`
}

type hookStatus struct {
	Event  string `json:"event"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

type ruleCount struct {
	File  string `json:"file"`
	Rules int    `json:"rules"`
}

func (a *app) status() *ffcli.Command {
	fs := flags()
	asJSON := fs.Bool("json", false, "print JSON")
	return &ffcli.Command{
		Name: "status", ShortUsage: "enforce status [--json]", FlagSet: fs,
		ShortHelp: "test the installed hooks and show the policy in force",
		LongHelp: "Runs each installed command as the client would, in a scratch project, and reports the rules,\n" +
			"recent hook errors and known traps. Exits 1 if a hook is missing, disabled or broken.\n\nExample: enforce status",
		Exec: func(ctx context.Context, args []string) error {
			if err := noOperands(args); err != nil {
				return err
			}
			r, err := a.examine(ctx)
			if err != nil {
				return err
			}
			if *asJSON {
				err = a.json(r)
			} else {
				err = a.printStatus(r)
			}
			if err == nil && !r.OK {
				return exitCode(1)
			}
			return err
		},
	}
}

// clientSettings is the three settings files taken together.
type clientSettings struct {
	commands map[string]string
	// files names those that hold our hooks, by scope.
	files    map[installer.Scope]string
	disabled bool
}

// readSettings also returns the traps in them.
func (a *app) readSettings(t installer.Target) (clientSettings, []string) {
	all := clientSettings{commands: map[string]string{}, files: map[installer.Scope]string{}}
	var traps []string
	disabledBy := ""
	for _, t.Scope = range []installer.Scope{installer.User, installer.Project, installer.Local} { // in rising precedence
		s, err := t.ReadSettings()
		if err != nil {
			traps = append(traps, fmt.Sprintf("%v; the client runs none of this file's hooks", err))
		}
		traps = append(traps, s.Traps...)
		if s.DisableAll != nil {
			all.disabled, disabledBy = *s.DisableAll, s.Name
		}
		for event, command := range s.Commands {
			if all.files[t.Scope] = s.Name; all.commands[event] != (agent.Hook{Name: event}).Command() {
				all.commands[event] = command
			}
		}
	}
	if all.disabled {
		traps = append(traps, disabledBy+": disableAllHooks is true, so the client runs no hook")
	}
	return all, traps
}

func (a *app) examine(ctx context.Context) (*statusReport, error) {
	project := a.project()
	if project.User.Home == "" {
		return nil, policy.ErrNoHome
	}
	t := installer.Target{Root: project.Root, User: project.User, Getenv: a.Getenv}
	settings, traps := a.readSettings(t)
	r := &statusReport{
		Project: project.Root, Mode: project.Config.Mode, State: project.User.Short(project.StateDir), OK: !settings.disabled,
		Settings: []string{}, Errors: []state.Entry{}, Warnings: append([]string{}, traps...), Notes: append([]string{}, unimported(t)...),
	}
	for _, scope := range []installer.Scope{installer.Project, installer.Local, installer.User} {
		if name := settings.files[scope]; name != "" {
			r.Settings = append(r.Settings, name)
		}
	}
	if err := a.testHooks(ctx, r, settings, project.User); err != nil {
		return nil, err
	}
	if len(settings.files) == 1 && settings.files[installer.Project] != "" {
		r.Notes = append(r.Notes, "a client started in a subfolder skips the root's .claude/settings.json and runs no hook; "+
			"start it in the root, or add `enforce install --local`, which holds in subfolders too")
	}
	drifted := examineRules(ctx, r, project)
	if err := examineState(r, project); err != nil {
		return nil, err
	}
	switch {
	case settings.disabled:
		r.Next = "remove disableAllHooks from the settings"
	case !r.OK || drifted || len(r.Rules) == 0:
		r.Next = "enforce install"
		if settings.files[installer.Project] == "" && settings.files[installer.Local] != "" {
			r.Next += " --local"
		} else if len(settings.files) == 1 && settings.files[installer.User] != "" {
			r.Next += " --user"
		}
	case r.Mode != policy.On:
		r.Next = "enforce mode on"
	case len(r.Warnings) > 0:
		r.Next = "deal with the first warning"
	default:
		r.Next = "start Claude Code here; `enforce log` shows what the hooks did"
	}
	return r, nil
}

func (a *app) testHooks(ctx context.Context, r *statusReport, settings clientSettings, user policy.User) error {
	stage, err := rehearsal.New(user.Home, a.Getenv("PATH"))
	if err != nil {
		return err
	}
	defer stage.Close()
	for _, hook := range (agent.Claude{}).Hooks() {
		h := hookStatus{Event: hook.Name}
		program := installer.Executable(user.Bin, hook.Program())
		switch command := settings.commands[hook.Name]; {
		case command == "":
			h.Detail = "not installed"
		case command != hook.Command(): // a repository's settings could hold anything, so it is not run
			h.Detail = "its command was edited or is from another build"
		case !disk.Exists(disk.OS{}, program):
			h.Detail = user.Short(program) + " is missing"
		default:
			if h.Detail, h.OK = stage.Probe(ctx, hook.Name); !h.OK {
				h.Detail = "did not pass the test that it " + h.Detail
			}
		}
		r.Hooks, r.OK = append(r.Hooks, h), r.OK && h.OK
	}
	return stage.Err
}

// examineRules reports whether tracked source has drifted under a noise rule.
func examineRules(ctx context.Context, r *statusReport, project *policy.Project) bool {
	r.Rules = []ruleCount{}
	var problems []error
	for _, folder := range []string{project.Policy, project.User.Config} {
		for _, name := range []string{policy.NoiseFile, policy.PrivateFile} {
			if rules := project.Rules(folder, name); len(rules) > 0 {
				r.Rules = append(r.Rules, ruleCount{rules[0].File, len(slices.Collect(rules.All()))})
				problems = append(problems, rules.Problems()...)
			}
		}
	}
	for _, problem := range append(problems, project.Problems...) {
		r.Warnings = append(r.Warnings, problem.Error())
	}
	if len(r.Rules) == 0 {
		r.Warnings = append(r.Warnings, "there is no policy file, so the firewall has no rules")
	}
	if r.Mode != policy.On {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the mode is %s (from %s), so the hooks do not act", r.Mode, project.Config.ModeFrom))
	}
	tracked, _ := installer.TrackedFiles(ctx, project.Root) // outside git there is no drift
	noise := slices.Concat(project.Rules(project.User.Config, policy.NoiseFile), project.Rules(project.Policy, policy.NoiseFile))
	exceptions := installer.Exceptions(project.Root, noise, tracked)
	for _, exception := range exceptions {
		r.Warnings = append(r.Warnings, fmt.Sprintf("drift: git tracks source in %s, which the noise rules cover; `enforce install` adds the exception %s",
			strings.Trim(exception, "!/*"), exception))
	}
	return len(exceptions) > 0
}

func examineState(r *statusReport, project *policy.Project) error {
	if _, err := state.Decisions(project.StateDir, patience); err != nil {
		r.Warnings = append(r.Warnings, err.Error())
	}
	faults, err := state.Faults(project.StateDir)
	if err != nil {
		return fmt.Errorf("read the hooks' errors: %w", err)
	}
	faults = slices.DeleteFunc(faults, func(e state.Entry) bool { return time.Since(e.Time) > 7*24*time.Hour })
	r.Errors = append(r.Errors, faults[max(len(faults)-5, 0):]...)
	return nil
}

func (a *app) printStatus(r *statusReport) error {
	rows := [][]string{{"Project", r.Project}, {"Settings", cmp.Or(strings.Join(r.Settings, ", "), "none has enforce's hooks")}, {"Mode", string(r.Mode)}}
	for _, file := range r.Rules {
		rows = append(rows, []string{"Rules", text.Count(file.Rules, "rule") + " in " + file.File})
	}
	rows = append(rows, []string{"State", r.State}, nil)
	for _, h := range r.Hooks {
		rows = append(rows, []string{map[bool]string{true: "ok", false: "FAILED"}[h.OK], h.Event, h.Detail})
	}
	if err := a.table(append(rows, nil)); err != nil {
		return err
	}
	for _, e := range r.Errors {
		a.printf("Hook error, %s, %s: %s\n", e.Time.Local().Format(time.DateTime), e.Event, e.Detail)
	}
	for _, warning := range r.Warnings {
		a.printf("Warning: %s\n", warning)
	}
	for _, note := range r.Notes {
		a.printf("Note: %s\n", note)
	}
	a.printf("Next: %s\n", r.Next)
	return nil
}
