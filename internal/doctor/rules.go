package doctor

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/policy"
)

const addedBy = "Added by enforce doctor."

// maxNamed is how many of a folder's data files of one format get a rule each. The hooks read every rule on every call.
const maxNamed = 20

// usesMainPolicy reports whether this is a worktree that uses the main one's policy, which one of its own would replace.
func (e projectChecker) usesMainPolicy() bool {
	return e.Project.Policy != "" && e.Project.Policy != disk.Abs(e.Project.Root, policy.Dir)
}

// referToMainCheckout changes the next step of the findings that only a change to a borrowed policy cures.
func (e projectChecker) referToMainCheckout(findings []Finding) {
	for i, f := range findings {
		if e.usesMainPolicy() && f.Fixable && f.Kind != Hooks {
			findings[i].Fixable = false
			const next = "add the rules in %s, whose policy this worktree borrows; `%s` there does so for the files that both have"
			findings[i].Next = fmt.Sprintf(next, e.Project.Main, fixCommand)
		}
	}
}

// planRules returns the changes to the policy and to the agents' ignore files, for a target in the project's scope.
func (e projectChecker) planRules(ctx context.Context, t installer.Target) ([]*installer.Change, error) {
	if e.usesMainPolicy() {
		return nil, nil
	}
	noise, private, err := t.PlanPolicy(ctx)
	if err != nil {
		return nil, err
	}
	tracked := readIndex(ctx, t.Root)
	source := tracked.files
	if noise.Before == nil { // the defaults are about to cover folders that are named like output, so those are looked into first
		source = slices.Concat(source, survey(ctx, t.Root, e.compile(nil, private.Rules()), tracked).source)
	}
	exceptions := installer.Exceptions(t.Root, e.compile(noise.Rules(), nil).noise, source)
	if err := addRules(noise, "These folders hold source.", "exception", exceptions); err != nil {
		return nil, err
	}
	found := survey(ctx, t.Root, e.compile(noise.Rules(), private.Rules()), tracked)
	forNoise, forPrivate := missingRules(found.uncovered)
	if err := errors.Join(addRules(noise, addedBy, "rule", forNoise), addRules(private, addedBy, "rule", forPrivate)); err != nil {
		return nil, err
	}
	changes := []*installer.Change{noise.Change, private.Change}
	for _, agent := range e.Agents {
		t.Agent = agent.Agent
		if t.Agent.IgnoreFile != "" {
			c, _, err := ignoreFileCopy{t.Root, private.Rules(), found.privateCandidates, tracked.files}.plan(t)
			if errors.Is(err, installer.ErrNotUTF8) { // a finding says so, and the rest can be mended
				continue
			}
			if err != nil {
				return nil, err
			}
			changes = append(changes, c)
		}
	}
	return changes, nil
}

func addRules(c *installer.RuleFile, comment, noun string, lines []string) error {
	if n := len(slices.Collect(policy.Rules{{Text: strings.Join(lines, "\n")}}.All())); n > 0 {
		c.Notes = append(c.Notes, text.Count(n, noun)+" added")
	}
	return c.Add(comment, lines)
}

// missingRules returns the lines that cover the paths. A default rule is used as it stands only where
// it cannot take in source, a test's input or something that the user excepted; otherwise the path is named.
func missingRules(uncovered []*uncoveredPath) (noise, private []string) {
	excepted, count := map[string]bool{}, map[string]int{}
	for _, u := range uncovered {
		rule := u.sharedRule()
		excepted[rule] = excepted[rule] || u.excepted
		count[rule]++
	}
	var lenient, strict []string
	written := map[string]bool{}
	for _, u := range uncovered {
		rule := u.sharedRule()
		fewDataFiles := u.kind == Data && count[rule] <= maxNamed
		if fewDataFiles || excepted[rule] || u.needsOwnRule() {
			rule = u.ownRule()
		}
		if u.excepted || written[rule] {
			continue
		}
		written[rule] = true
		switch {
		case u.kind == Private:
			private = append(private, rule)
		case u.rule.Text != "" && !u.rule.AllowsSmallFiles:
			strict = append(strict, rule)
		default:
			lenient = append(append(lenient, rule), dependencyExceptions(rule)...)
		}
	}
	if lenient != nil {
		lenient = slices.Concat([]string{"#: small files pass"}, lenient, []string{"#: small files deny"})
	}
	return append(lenient, strict...), private
}

// needsOwnRule reports whether a shared rule is lacking, or could cover files that an agent should read.
func (u *uncoveredPath) needsOwnRule() bool {
	rule := u.sharedRule()
	return u.kind == Private || rule == "" || isAmbiguous(u.rule) || strings.HasPrefix(rule, "*.log")
}

// sharedRule returns a rule that also covers others like it, or "".
func (u *uncoveredPath) sharedRule() string {
	if u.kind == Data {
		return path.Join(ruleForPath(path.Dir(u.path)), "*"+path.Ext(u.path))
	}
	return u.rule.Text
}

// ownRule returns a rule for this path alone, or for a log, for those beside it too.
func (u *uncoveredPath) ownRule() string {
	switch {
	case u.folder && strings.HasSuffix(u.rule.Text, "/**"):
		return ruleForPath(u.path) + "/**"
	case u.folder:
		return ruleForPath(u.path) + "/"
	case u.kind == Noise && strings.HasPrefix(u.rule.Text, "*.log"):
		return path.Join(ruleForPath(path.Dir(u.path)), u.rule.Text)
	}
	return ruleForPath(u.path)
}

// ruleForPath returns a rule for a path from the root. What a line cannot hold becomes a wildcard.
func ruleForPath(file string) string {
	rule := strings.ReplaceAll(policy.Escape(file), " #", ` \#`)
	return "/" + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == unicode.ReplacementChar {
			return '?'
		}
		return r
	}, rule)
}

// dependencyExceptions returns, for a rule that covers dependencies, the default exceptions confined to those.
func dependencyExceptions(rule string) []string {
	if !strings.HasSuffix(rule, "/**") {
		return nil
	}
	exceptions := []string{"!" + rule + "/"}
	for other := range (policy.Rules{{Text: policy.DefaultNoise()}}).All() {
		if other.Exception() && !strings.Contains(other.Text, "/") {
			exceptions = append(exceptions, "!"+rule+"/"+other.Text[1:])
		}
	}
	return exceptions
}
