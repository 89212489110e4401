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

// borrows reports a worktree that goes by the main one's policy, which one of its own would replace.
func (e examiner) borrows() bool {
	return e.Project.Policy != "" && e.Project.Policy != disk.Abs(e.Project.Root, policy.Dir)
}

// referToLender changes the next step of the findings that only a change to a borrowed policy cures.
func (e examiner) referToLender(findings []Finding) {
	for i, f := range findings {
		if e.borrows() && f.Fixable && f.Kind != Hooks {
			findings[i].Fixable = false
			findings[i].Next = fmt.Sprintf("add the rules in %s, whose policy this worktree borrows; `%s` there does so for the files that both have", e.Project.Main, fixCommand)
		}
	}
}

// planRules returns the changes to the policy and to the agents' ignore files, for a target in the project's scope.
func (e examiner) planRules(ctx context.Context, t installer.Target) ([]*installer.Change, error) {
	if e.borrows() {
		return nil, nil
	}
	noise, private, err := t.WritePolicy(ctx)
	if err != nil {
		return nil, err
	}
	tracked := readIndex(ctx, t.Root)
	source := tracked.files
	if noise.Before == nil { // the defaults are about to cover folders that are named like output, so those are looked into first
		source = slices.Concat(source, survey(ctx, t.Root, e.rules(nil, private.Rules()), tracked).source)
	}
	if err := add(noise, "These folders hold source.", "exception", installer.Exceptions(t.Root, e.rules(noise.Rules(), nil).noise, source)); err != nil {
		return nil, err
	}
	found := survey(ctx, t.Root, e.rules(noise.Rules(), private.Rules()), tracked)
	forNoise, forPrivate := missingRules(found.items)
	if err := errors.Join(add(noise, addedBy, "rule", forNoise), add(private, addedBy, "rule", forPrivate)); err != nil {
		return nil, err
	}
	changes := []*installer.Change{noise.Change, private.Change}
	for _, agent := range e.Agents {
		t.Agent = agent.Agent
		if t.Agent.IgnoreFile != "" {
			c, _, err := mirror{t.Root, private.Rules(), found.suspects, tracked.files}.plan(t)
			if errors.Is(err, installer.ErrNotUTF8) { // a finding says so, and the rest can be mended
				continue
			} else if err != nil {
				return nil, err
			}
			changes = append(changes, c)
		}
	}
	return changes, nil
}

func add(c *installer.RuleFile, comment, noun string, lines []string) error {
	if n := len(slices.Collect(policy.Rules{{Text: strings.Join(lines, "\n")}}.All())); n > 0 {
		c.Notes = append(c.Notes, text.Count(n, noun)+" added")
	}
	return c.Add(comment, lines)
}

// missingRules returns the lines that cover the items. A default rule is used as it stands only where
// it cannot take in source, a test's input or something that the user excepted; otherwise the path is named.
func missingRules(items []*item) (noise, private []string) {
	excepted, count := map[string]bool{}, map[string]int{}
	for _, it := range items {
		rule := it.sharedRule()
		excepted[rule], count[rule] = excepted[rule] || it.excepted, count[rule]+1
	}
	var lenient, strict []string
	written := map[string]bool{}
	for _, it := range items {
		rule := it.sharedRule()
		if it.kind == Private || it.kind == Data && count[rule] <= maxNamed || rule == "" || isAmbiguous(it.rule) || excepted[rule] || strings.HasPrefix(rule, "*.log") {
			rule = it.ownRule()
		}
		if it.excepted || written[rule] {
			continue
		}
		written[rule] = true
		switch {
		case it.kind == Private:
			private = append(private, rule)
		case it.rule.Text != "" && !it.rule.AllowsSmallFiles:
			strict = append(strict, rule)
		default:
			lenient = append(append(lenient, rule), worthReading(rule)...)
		}
	}
	if lenient != nil {
		lenient = slices.Concat([]string{"#: small files pass"}, lenient, []string{"#: small files deny"})
	}
	return append(lenient, strict...), private
}

// sharedRule returns a rule that also covers others like it, or "".
func (it *item) sharedRule() string {
	if it.kind == Data {
		return path.Join(literal(path.Dir(it.path)), "*"+path.Ext(it.path))
	}
	return it.rule.Text
}

// ownRule returns a rule for this path alone, or for a log, for those beside it too.
func (it *item) ownRule() string {
	switch {
	case it.folder && strings.HasSuffix(it.rule.Text, "/**"):
		return literal(it.path) + "/**"
	case it.folder:
		return literal(it.path) + "/"
	case it.kind == Noise && strings.HasPrefix(it.rule.Text, "*.log"):
		return path.Join(literal(path.Dir(it.path)), it.rule.Text)
	}
	return literal(it.path)
}

// literal returns a rule for a path from the root. What a line cannot hold becomes a wildcard.
func literal(file string) string {
	rule := strings.ReplaceAll(policy.Escape(file), " #", ` \#`)
	return "/" + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == unicode.ReplacementChar {
			return '?'
		}
		return r
	}, rule)
}

// worthReading returns, for a rule that covers dependencies, the default exceptions confined to those.
func worthReading(rule string) []string {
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
