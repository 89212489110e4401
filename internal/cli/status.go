package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
	"enforce/internal/rehearsal"
	"enforce/internal/report"
	"enforce/internal/text"
	"enforce/internal/vcs"
	"enforce/internal/version"
	"enforce/policy"
	"enforce/state"
)

type statusReport struct {
	Project string `json:"project"`
	Version string `json:"version"`
	// OK means that the client will run every hook, once the user trusts it, and that each one works.
	OK       bool          `json:"ok"`
	Mode     policy.Mode   `json:"mode"`
	Task     *policy.Task  `json:"task,omitempty"`
	Settings []string      `json:"settings"`
	Hooks    []hookStatus  `json:"hooks"`
	ExitTrap *trapStatus   `json:"exit_trap,omitempty"`
	Rules    []ruleCount   `json:"rules"`
	State    string        `json:"state"`
	Errors   []state.Entry `json:"errors"`
	Warnings []string      `json:"warnings"`
	Notes    []string      `json:"notes"`
	Next     string        `json:"next"`
}

type hookStatus struct {
	Agent  string `json:"agent"`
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
	asJSON := jsonFlag(fs, new(bool))
	agents := fs.String("agent", "", "test only the agent of this `NAME`: "+agentUsage())
	return &ffcli.Command{
		Name: "status", ShortUsage: "enforce status [--agent NAME] [--json]", FlagSet: fs,
		ShortHelp: "test the installed hooks and show the policy in force",
		LongHelp: "Runs each installed command as the client would, in a scratch project, and reports the rules,\n" +
			"recent hook errors and known traps. Exits 1 if a hook is missing, disabled or broken.\n" +
			"Without --agent it covers each agent that has the hooks, or else Claude Code.\n\nExample: enforce status",
		Exec: bare(func(ctx context.Context) error {
			r, err := a.examine(ctx, *agents)
			if err != nil {
				return err
			}
			return verdictCode(result(a, *asJSON, r, a.printStatus), r.OK)
		}),
	}
}

func (a *app) examine(ctx context.Context, agents string) (*statusReport, error) {
	project := a.project()
	if project.User.Home == "" {
		return nil, policy.ErrNoHome
	}
	t := installer.Target{Root: project.Root, User: project.User, Getenv: a.Getenv}
	targets, err := forAgents(t, cmp.Or(agents, installedAgents(t), installer.Claude().Name))
	if err != nil {
		return nil, err
	}
	stage, err := rehearsal.New(project.User.Home, a.Getenv("PATH"))
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	r := &statusReport{
		Project: project.Root, Version: version.Current(), Mode: project.Config.Mode, State: project.User.Short(project.StateDir), OK: true,
		Settings: []string{}, Errors: []state.Entry{}, Warnings: []string{}, Notes: append([]string{}, unimported(t)...),
	}
	var titles []string
	subfolderCure := ""
	for _, t := range targets {
		if agents == "" && t.Agent.Variant != "" && t.Installed() == nil { // it only came along
			continue
		}
		cure := examineAgent(ctx, r, t, stage)
		r.Next, titles = cmp.Or(r.Next, cure), append(titles, t.Agent.Title)
		subfolderCure = cmp.Or(subfolderCure, examineSubfolders(r, t))
	}
	r.Task, err = project.Task(time.Now())
	if err != nil {
		r.Warnings = append(r.Warnings, err.Error())
	}
	mixed := otherBuild(project.User)
	if mixed != "" {
		r.Warnings = append(r.Warnings, mixed)
	}
	r.ExitTrap = examineTrap(r, project)
	drifted := examineRules(ctx, r, project)
	defaultsCure := examineDefaults(r, project, targets[0])
	if err := cmp.Or(stage.Err, examineState(r, project)); err != nil {
		return nil, err
	}
	switch {
	case r.Next != "":
	case mixed != "" || drifted || len(r.Rules) == 0:
		r.Next = reinstall(targets[0])
	case subfolderCure != "" || defaultsCure != "":
		r.Next = cmp.Or(subfolderCure, defaultsCure)
	case !r.Mode.Acts():
		r.Next = "enforce mode on"
	case len(r.Warnings) > 0:
		r.Next = "deal with the first warning"
	default:
		r.Next = "start " + strings.Join(titles, " or ") + " here; `enforce log` shows what the hooks did"
	}
	return r, nil
}

// ruleFiles returns all that are in force, the project's first.
func ruleFiles(project *policy.Project) (files policy.Rules) {
	for _, folder := range []string{project.Policy, project.User.Config} {
		files = slices.Concat(files, project.Rules(folder, policy.NoiseFile), project.Rules(folder, policy.PrivateFile))
	}
	return files
}

// examineRules reports whether tracked source has drifted under a noise rule.
func examineRules(ctx context.Context, r *statusReport, project *policy.Project) bool {
	r.Rules = []ruleCount{}
	files := ruleFiles(project)
	for _, file := range files {
		r.Rules = append(r.Rules, ruleCount{file.File, len(slices.Collect(policy.Rules{file}.All()))})
	}
	for _, problem := range append(project.RuleProblems(files), project.Problems...) {
		r.Warnings = append(r.Warnings, problem.Error())
	}
	if len(r.Rules) == 0 {
		r.Warnings = append(r.Warnings, "there is no policy file, so the firewall has no rules")
	}
	if r.Mode == policy.ReadOnly {
		r.Notes = append(r.Notes, fmt.Sprintf("the mode is read-only (from %s), so agents can change nothing; end it %s", project.Config.ModeFrom, project.Config.WayOut()))
	} else if !r.Mode.Acts() {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the mode is %s (from %s), so the hooks do not act", r.Mode, project.Config.ModeFrom))
	}
	tracked, _ := vcs.Tracked(ctx, project.Root) // outside git there is no drift
	noise := project.WithUserNoise(project.Rules(project.Policy, policy.NoiseFile))
	exceptions := installer.Exceptions(project.Root, noise, tracked)
	for _, exception := range exceptions {
		r.Warnings = append(r.Warnings, fmt.Sprintf("drift: git tracks source in %s, which the noise rules cover; `enforce install` adds the exception %s",
			strings.Trim(exception, "!/*"), exception))
	}
	return len(exceptions) > 0
}

// examineDefaults notes each file whose default rules are an earlier build's, and returns the cure for the first.
func examineDefaults(r *statusReport, project *policy.Project, t installer.Target) (cure string) {
	own := t
	own.Scope = installer.User
	commands := map[string]string{project.User.Config: commandFor("install", own), project.Policy: commandFor("install", t)}
	if slices.Equal(t.Installed(), []installer.Scope{installer.Local}) {
		commands[project.Policy] = reinstall(t)
	}
	if project.Policy != t.PolicyDir() {
		commands[project.Policy] += ", in " + project.Main
	}
	for _, folder := range []string{project.Policy, project.User.Config} {
		for _, file := range installer.OutdatedDefaults(project.Rules(folder, policy.PrivateFile)) {
			r.Notes = append(r.Notes, "the default rules in "+file.File+" are out of date; to renew them and keep your own: "+commands[folder])
			cure = cmp.Or(cure, commands[folder])
		}
	}
	return cure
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
	rows := [][]string{{"Version", r.Version}, {"Project", r.Project}, {"Settings", cmp.Or(strings.Join(r.Settings, ", "), "none has enforce's hooks")}, {"Mode", string(r.Mode)}}
	if t := r.Task; t != nil {
		rows = append(rows, []string{"Task", fmt.Sprintf("%q until %s; a reason is needed under %s", a.secrets().Line(t.Text, 60), report.Minute(t.Expires), text.Count(len(t.NeedsReason), "rule"))})
	}
	for _, file := range r.Rules {
		rows = append(rows, []string{"Rules", text.Count(file.Rules, "rule") + " in " + file.File})
	}
	if t := r.ExitTrap; t != nil {
		rows = append(rows, []string{"Failures", "masking is " + t.State + ": " + t.Detail})
	}
	rows = append(rows, []string{"State", r.State}, nil)
	for _, h := range r.Hooks {
		if h.Agent != installer.Claude().Name || r.Hooks[len(r.Hooks)-1].Agent != h.Agent {
			h.Event = h.Agent + " " + h.Event
		}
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
