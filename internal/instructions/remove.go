package instructions

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Removable returns the rules of a file that can go, in order.
func Removable(f *File, duplicates []Duplicate) []*Rule {
	var rules []*Rule
	for _, d := range duplicates {
		if d.Source == f && d.KeepReason == "" {
			rules = append(rules, d.Rule)
		}
	}
	return rules
}

// keepUnsafeRemovals keeps each duplicate without which the rest of its file would be read in another way.
func (s *Set) keepUnsafeRemovals(duplicates []Duplicate) {
	for _, f := range s.Files {
		for Removable(f, duplicates) != nil {
			s.keepDependedOn(f, duplicates)
			if isSafeToRemove(f, Removable(f, duplicates)) {
				break
			}
			keepMeaningChangers(f, duplicates)
		}
	}
}

// keepDependedOn works from the file's end, since a rule can go once those that depend on it do.
func (s *Set) keepDependedOn(f *File, duplicates []Duplicate) {
	removed := map[*Rule]*Duplicate{}
	for i, d := range duplicates {
		if d.KeepReason == "" {
			removed[d.Rule] = &duplicates[i]
		}
	}
	rules := slices.DeleteFunc(slices.Clone(s.Rules()), func(r *Rule) bool { return r.Source != f })
	var after nextRuleContext
	for i, r := range slices.Backward(rules) {
		if after.next != nil && after.next.section != r.section {
			after = nextRuleContext{}
		}
		if d := removed[r]; d != nil {
			followsTwin := i > 0 && rules[i-1].Text == r.Text && rules[i-1].section == r.section
			if followsTwin || !after.dependsOn(r) {
				continue
			}
			d.KeepReason = dependedOn
		}
		after = nextRuleContext{r, after.refersBack || r.refersBack()}
	}
}

const dependedOn = "the text after it may depend on it"

// keepMeaningChangers tries the removals one by one, and keeps each rule whose removal would change how another is parsed.
func keepMeaningChangers(f *File, duplicates []Duplicate) {
	var removed []*Rule
	for i, d := range duplicates {
		if d.Source != f || d.KeepReason != "" {
			continue
		}
		if isSafeToRemove(f, append(removed, d.Rule)) {
			removed = append(removed, d.Rule)
		} else {
			duplicates[i].KeepReason = "the text around it would change its meaning"
		}
	}
}

// isSafeToRemove reads the file again without the rules, and reports whether every other is as it was.
func isSafeToRemove(f *File, removed []*Rule) bool {
	if len(removed) == 0 {
		return true
	}
	gone := map[int]bool{}
	for _, r := range removed {
		gone[r.Line] = true
	}
	before := rulesOf(f, f.Text)
	for i, r := range before {
		// An introduction that is left with nothing would seem to be for whatever comes next.
		if !gone[r.Line] && introducesOnlyRemoved(r, before[i+1:], gone) {
			return false
		}
	}
	before = slices.DeleteFunc(before, func(r *Rule) bool { return gone[r.Line] })
	return slices.EqualFunc(before, rulesOf(f, string(withoutRules([]byte(f.Text), removed))), func(a, b *Rule) bool {
		return a.Text == b.Text && a.Code == b.Code && a.introduction == b.introduction && slices.Equal(a.Headings, b.Headings)
	})
}

// introducesOnlyRemoved reports whether a rule introduces the next one, and all the rules in that one's place are gone.
func introducesOnlyRemoved(r *Rule, after []*Rule, gone map[int]bool) bool {
	if len(after) == 0 || !strings.Contains(after[0].introduction, r.Text) {
		return false
	}
	return !slices.ContainsFunc(after, func(o *Rule) bool { return o.context == after[0].context && !gone[o.Line] })
}

// Without returns the file's bytes, as they were saved, less the lines of the rules.
func (f *File) Without(saved []byte, rules []*Rule) ([]byte, error) {
	body := bytes.TrimPrefix(saved, []byte(bom))
	if string(body) != f.Text {
		return nil, fmt.Errorf("%s has just changed; run the command again", f.Path)
	}
	return slices.Concat(saved[:len(saved)-len(body)], withoutRules(body, rules)), nil
}

// withoutRules drops the lines of the rules and nothing else.
func withoutRules(source []byte, rules []*Rule) []byte {
	lines := slices.Collect(bytes.Lines(source))
	for _, r := range rules {
		clear(lines[r.Line-1 : r.LastLine])
	}
	return bytes.Join(lines, nil)
}
