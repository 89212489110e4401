package installer

import (
	"enforce/internal/disk"
	"enforce/policy"
)

// Rules returns the rules that a planned policy file will hold.
func (c *Change) Rules() (policy.Rules, error) {
	text, err := disk.Decode(string(c.After))
	return policy.Rules{{File: c.Name, Text: text}}, err
}

// AppendRules adds lines to a planned policy file, under a comment.
func (c *Change) AppendRules(comment string, lines []string) error {
	rules, err := c.Rules()
	if err != nil {
		return err
	}
	return (&ruleFile{c, rules[0].Text}).add(comment, lines)
}
