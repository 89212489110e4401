package doctor

import (
	"errors"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/policy"
)

// compiledPolicy is a policy by which many paths can be judged at once.
// The user's private rules are judged apart, as the firewall has it.
type compiledPolicy struct{ noise, private, ownPrivate policy.Rules }

// compile joins a project's rules, present or planned, with the user's.
func (e projectChecker) compile(noise, private policy.Rules) compiledPolicy {
	p := e.Project
	fold := disk.FoldsCase(p.Root)
	return compiledPolicy{
		p.WithUserNoise(noise).Compiled(fold),
		private.Compiled(fold), p.Rules(p.User.Config, policy.PrivateFile).Compiled(fold),
	}
}

// policyFindings has what is wrong with the policy's own files.
func (e projectChecker) policyFindings(r compiledPolicy, tracked []string, privateCandidates []privateCandidate) []Finding {
	p := e.Project
	var found []Finding
	// A file that is there and empty is the user's choice.
	absent := slices.DeleteFunc([]string{policy.NoiseFile, policy.PrivateFile}, func(name string) bool {
		return slices.ContainsFunc([]string{p.Policy, p.User.Config}, func(dir string) bool {
			return dir != "" && disk.Exists(disk.OS{}, dir+"/"+name)
		})
	})
	if len(absent) > 0 {
		classes := strings.ReplaceAll(strings.Join(absent, " or "), ".ignore", "")
		found = append(found, fixablePolicyFinding("the firewall has no "+classes+" rules", absentPoints*len(absent)))
	}
	for _, exception := range installer.Exceptions(p.Root, r.noise, tracked) {
		folder := e.displayName(strings.Trim(exception, "!/*")) + "/"
		found = append(found, fixablePolicyFinding("git tracks source in "+folder+", which the noise rules cover", driftPoints, folder))
	}
	for _, problem := range append(p.RuleProblems(slices.Concat(r.noise, r.private, r.ownPrivate)), p.Problems...) {
		found = append(found, Finding{
			Kind: Policy, Summary: e.Secrets.Line(problem.Error(), 300).String(), Points: minorPoints,
			Next: "mend the policy file; `enforce status` lists each fault",
		})
	}
	// It costs no points, since each secret that the old defaults miss is a finding of its own.
	for _, file := range installer.OutdatedDefaults(p.Rules(p.Policy, policy.PrivateFile)) {
		found = append(found, fixablePolicyFinding("the default rules in "+file.File+" are out of date", 0))
	}
	copied := ignoreFileCopy{p.Root, r.private, privateCandidates, tracked}
	for _, agent := range e.Agents {
		agent.Scope = installer.Project
		if agent.Agent.IgnoreFile == "" {
			continue
		}
		c, had, err := copied.plan(agent.Target)
		if errors.Is(err, installer.ErrNotUTF8) {
			name := agent.Agent.IgnoreFile
			next := "save " + name + " as UTF-8, and run `" + fixCommand + "`"
			found = append(found, Finding{Kind: Policy, Summary: err.Error(), Paths: []string{name}, Points: minorPoints, Next: next})
		} else if err == nil && had && !c.Empty() {
			found = append(found, fixablePolicyFinding(c.Name+" has an old copy of the private rules", minorPoints, c.Name))
		}
	}
	return found
}

func fixablePolicyFinding(summary string, points int, paths ...string) Finding {
	return Finding{Kind: Policy, Summary: summary, Paths: paths, Points: points, Fixable: true, Next: fixCommand}
}
