package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/setup"
	"enforce/internal/vcs"
	"enforce/policy"
)

// RuleCount is how many rules a policy file has.
type RuleCount struct {
	File  string `json:"file"`
	Rules int    `json:"rules"`
}

// ruleFiles returns all that are in force, the project's first.
func ruleFiles(project *policy.Project) (files policy.Rules) {
	for _, folder := range []string{project.Policy, project.User.Config} {
		files = slices.Concat(files, project.Rules(folder, policy.NoiseFile), project.Rules(folder, policy.PrivateFile))
	}
	return files
}

// PolicyProblems returns what is wrong in the rule files and the config that are in force.
func PolicyProblems(project *policy.Project) []error {
	problems := project.RuleProblems(ruleFiles(project))
	return append(problems, project.Problems...)
}

func (r *Report) checkRules(project *policy.Project) {
	for _, file := range ruleFiles(project) {
		r.Rules = append(r.Rules, RuleCount{file.File, len(slices.Collect(policy.Rules{file}.All()))})
	}
	for _, problem := range PolicyProblems(project) {
		r.warn(PolicyProblem, problem.Error())
	}
	if len(r.Rules) == 0 {
		r.warn(NoPolicy, "there is no policy file, so the firewall has no rules")
	}
}

func (r *Report) checkMode(project *policy.Project) {
	from := project.Config.ModeFrom
	if r.Mode == policy.ReadOnly {
		note := fmt.Sprintf("the mode is read-only (from %s), so agents can change nothing; end it %s", from, project.Config.HowToEndMode())
		r.Notes = append(r.Notes, note)
	} else if !r.Mode.Acts() {
		r.warn(ModeInactive, fmt.Sprintf("the mode is %s (from %s), so the hooks do not act", r.Mode, from))
	}
}

// checkTrackedSource warns of source that git tracks and a noise rule covers.
func (r *Report) checkTrackedSource(ctx context.Context, project *policy.Project) {
	const warning = "drift: git tracks source in %s, which the noise rules cover; `enforce install` adds the exception %s"
	tracked, _ := vcs.Tracked(ctx, project.Root) // outside git nothing is tracked
	noise := project.WithUserNoise(project.Rules(project.Policy, policy.NoiseFile))
	for _, exception := range installer.Exceptions(project.Root, noise, tracked) {
		r.warn(SourceUnderNoiseRule, fmt.Sprintf(warning, strings.Trim(exception, "!/*"), exception))
	}
}

// checkDefaults notes each file whose default rules are an earlier build's, and returns the command that renews the first.
func (r *Report) checkDefaults(project *policy.Project, t installer.Target) (remedy string) {
	forUser := t
	forUser.Scope = installer.User
	commands := map[string]string{
		project.User.Config: setup.CommandLine("install", forUser),
		project.Policy:      setup.CommandLine("install", t),
	}
	if slices.Equal(t.Installed(), []installer.Scope{installer.Local}) {
		commands[project.Policy] = setup.ReinstallCommand(t)
	}
	if project.Policy != t.PolicyDir() {
		commands[project.Policy] += ", in " + project.Main
	}
	for _, folder := range []string{project.Policy, project.User.Config} {
		for _, file := range installer.OutdatedDefaults(project.Rules(folder, policy.PrivateFile)) {
			r.Notes = append(r.Notes, "the default rules in "+file.File+" are out of date; to renew them and keep your own: "+commands[folder])
			remedy = cmp.Or(remedy, commands[folder])
		}
	}
	return remedy
}
