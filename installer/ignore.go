package installer

import (
	"fmt"
	"strings"

	"enforce/internal/disk"
	"enforce/policy"
)

// The lines around our part of a client's ignore file.
const (
	ignoreBegin = "# enforce: begin, format 1. A copy of " + policy.Dir + "/" + policy.PrivateFile + ", kept by `enforce doctor --fix`."
	ignoreEnd   = "# enforce: end"
)

// PlanIgnoreFile plans a copy of the private rules in the agent's ignore file, and reports whether it has one already.
// rules is given the lines of the present copy. A new copy goes first, so that the user's own lines have the last word.
func (t Target) PlanIgnoreFile(rules func(previous []string) []string) (c *Change, had bool, err error) {
	c, err = t.open(disk.Abs(t.Root, t.Agent.IgnoreFile))
	if err != nil {
		return nil, false, err
	}
	if err := wantUTF8(c.Before); err != nil {
		return nil, false, fmt.Errorf("%s: %w", c.Name, err)
	}
	theirs, hasBOM := strings.CutPrefix(string(c.Before), bom)
	newline := lineEnd(theirs)
	head, ours, had := strings.Cut(theirs, "# enforce: begin")
	ours, tail, closed := strings.Cut(ours, ignoreEnd)
	lines := append([]string{ignoreBegin}, rules(strings.Split(ours, newline))...)
	switch {
	case had && !closed:
		return nil, had, fmt.Errorf("%s has lost the line %q; put it back after enforce's rules", c.Name, ignoreEnd)
	case !had && len(lines) == 1:
		return c, had, nil
	case !had:
		head = ""
		tail = newline + theirs
	}
	if hasBOM {
		head = bom + head
	}
	c.After = []byte(head + strings.Join(append(lines, ignoreEnd), newline) + tail)
	c.Notes = []string{"the private rules, for " + t.Agent.Title}
	return c, had, nil
}
