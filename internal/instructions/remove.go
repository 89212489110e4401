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

// prove keeps each duplicate without which the rest of its file would be read in another way.
func (s *Set) prove(duplicates []Duplicate) {
	for _, f := range s.Files {
		for Removable(f, duplicates) != nil {
			s.keepLeanedOn(f, duplicates)
			if harmless(f, Removable(f, duplicates)) {
				break
			}
			keepHarmful(f, duplicates)
		}
	}
}

// keepLeanedOn works from the file's end, since a rule can go once those that lean on it do.
func (s *Set) keepLeanedOn(f *File, duplicates []Duplicate) {
	going := map[*Rule]*Duplicate{}
	for i, d := range duplicates {
		if d.KeepReason == "" {
			going[d.Rule] = &duplicates[i]
		}
	}
	rules := slices.DeleteFunc(slices.Clone(s.Rules()), func(r *Rule) bool { return r.Source != f })
	var after sequel
	for i, r := range slices.Backward(rules) {
		if after.next != nil && after.next.section != r.section {
			after = sequel{}
		}
		if d := going[r]; d != nil {
			followsTwin := i > 0 && rules[i-1].Text == r.Text && rules[i-1].section == r.section
			if followsTwin || !after.leansOn(r) {
				continue
			}
			d.KeepReason = leanedOn
		}
		after = sequel{r, after.refersBack || r.refersBack()}
	}
}

const leanedOn = "the text after it may depend on it"

func keepHarmful(f *File, duplicates []Duplicate) {
	var going []*Rule
	for i, d := range duplicates {
		if d.Source != f || d.KeepReason != "" {
			continue
		}
		if harmless(f, append(going, d.Rule)) {
			going = append(going, d.Rule)
		} else {
			duplicates[i].KeepReason = "the text around it would change its meaning"
		}
	}
}

// harmless reads the file again without the rules, and reports whether every other is as it was.
func harmless(f *File, going []*Rule) bool {
	if len(going) == 0 {
		return true
	}
	gone := map[int]bool{}
	for _, r := range going {
		gone[r.Line] = true
	}
	before := rulesOf(f, f.Text)
	for i, r := range before {
		// An introduction that is left with nothing would seem to be for whatever comes next.
		if introduces := i+1 < len(before) && gone[before[i+1].Line] && !gone[r.Line] && strings.Contains(before[i+1].lead, r.Text); introduces &&
			!slices.ContainsFunc(before[i+1:], func(o *Rule) bool { return o.setting == before[i+1].setting && !gone[o.Line] }) {
			return false
		}
	}
	before = slices.DeleteFunc(before, func(r *Rule) bool { return gone[r.Line] })
	return slices.EqualFunc(before, rulesOf(f, string(cut([]byte(f.Text), going))), func(a, b *Rule) bool {
		return a.Text == b.Text && a.Code == b.Code && a.lead == b.lead && slices.Equal(a.Headings, b.Headings)
	})
}

// Without returns the file's bytes, as they were saved, less the lines of the rules.
func (f *File) Without(saved []byte, rules []*Rule) ([]byte, error) {
	body := bytes.TrimPrefix(saved, []byte(bom))
	if string(body) != f.Text {
		return nil, fmt.Errorf("%s has just changed; run the command again", f.Path)
	}
	return slices.Concat(saved[:len(saved)-len(body)], cut(body, rules)), nil
}

// cut drops the lines of the rules and nothing else.
func cut(source []byte, rules []*Rule) []byte {
	lines := slices.Collect(bytes.Lines(source))
	for _, r := range rules {
		clear(lines[r.Line-1 : r.LastLine])
	}
	return bytes.Join(lines, nil)
}
