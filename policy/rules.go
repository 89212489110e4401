package policy

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// Rule is one line of a policy file.
type Rule struct {
	Text string `json:"text"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Place returns "file:line".
func (r Rule) Place() string { return r.File + ":" + strconv.Itoa(r.Line) }

// Exception reports whether the rule starts with "!".
func (r Rule) Exception() bool { return strings.HasPrefix(r.Text, "!") }

// Source is the text of one policy file, under the name that messages give it.
type Source struct{ File, Text string }

// Rules is a list of rules with gitignore's meaning; later sources win.
//
// A hook judges a path or two and exits, so nothing is compiled ahead: each
// match scans the text and compiles the few rules that could apply.
type Rules []Source

// All yields each rule, good or bad, in order.
func (rs Rules) All() iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		for _, source := range rs {
			n := 0
			for line := range strings.Lines(source.Text) {
				n++
				if line = trimRule(line); line != "" && line[0] != '#' && !yield(Rule{line, source.File, n}) {
					return
				}
			}
		}
	}
}

// trimRule drops the line end and any trailing spaces that are not escaped.
func trimRule(line string) string {
	n := len(line)
	for n > 0 && (line[n-1] == '\n' || line[n-1] == '\r') {
		n--
	}
	end := n
	for n > 0 && line[n-1] == ' ' {
		n--
	}
	if n < end && (n-len(strings.TrimRight(line[:n], `\`)))%2 == 1 {
		n++
	}
	return line[:n]
}

// Problems describes each line that is skipped, or that cannot mean what its author meant.
func (rs Rules) Problems() []error {
	var problems []error
	for rule := range rs.All() {
		if _, err := compile(strings.TrimPrefix(rule.Text, "!")); err != nil {
			problems = append(problems, fmt.Errorf("%s: %q is skipped: %w", rule.Place(), rule.Text, err))
		} else if hint := mistake(rule.Text); hint != "" {
			problems = append(problems, fmt.Errorf("%s: %q %s", rule.Place(), rule.Text, hint))
		}
	}
	return problems
}

func mistake(rule string) string {
	for i := 0; i+1 < len(rule); i++ {
		if rule[i] == '\\' {
			if i++; 'a' <= rule[i]|0x20 && rule[i]|0x20 <= 'z' {
				return `has a backslash, which only escapes; folders are separated by "/"`
			}
		}
	}
	switch {
	case rule[0] == ' ' || rule[0] == '\t' || rule[len(rule)-1] == '\t':
		return "starts or ends with white space, which counts as part of the name"
	case strings.HasPrefix(rule, "./"):
		return `never matches; write "/" for the project's root`
	case strings.Contains(rule, " #"):
		return "has a # that is part of the name; a comment needs its own line"
	case strings.ContainsAny(rule, "\r\x00"):
		return "holds a control character; save the file as UTF-8 with LF or CRLF line ends"
	}
	return ""
}

// Query is a path to match, relative to the project's root or, with Home set,
// to the home folder. Only rules written "~/..." apply to the latter.
type Query struct {
	Path     string
	Dir      bool
	Home     bool
	FoldCase bool
}

// Match returns the rule that decides the path, which may be an exception.
// As in git, nothing inside an excluded folder can be included again.
func (rs Rules) Match(q Query) (Rule, bool) {
	if q.FoldCase {
		q.Path = strings.ToLower(q.Path)
	}
	candidates := rs.candidates(q)
	if len(candidates) == 0 || q.Path == "" {
		return Rule{}, false
	}
	for end := 1; end <= len(q.Path); end++ {
		last := end == len(q.Path)
		if !last && q.Path[end] != '/' {
			continue
		}
		for i := len(candidates) - 1; i >= 0; i-- {
			if c := &candidates[i]; c.matches(q.Path[:end], !last || q.Dir) {
				if last || !c.Exception() {
					return c.Rule, true
				}
				break
			}
		}
	}
	return Rule{}, false
}

// Covers is [Rules.Match] for callers that have no use for exceptions.
func (rs Rules) Covers(q Query) (Rule, bool) {
	rule, ok := rs.Match(q)
	return rule, ok && !rule.Exception()
}

type candidate struct {
	Rule
	glob
}

func (rs Rules) candidates(q Query) []candidate {
	var found []candidate
	for rule := range rs.All() {
		pattern := strings.TrimPrefix(rule.Text, "!")
		if strings.HasPrefix(pattern, "~/") != q.Home {
			continue
		}
		if q.Home {
			pattern = pattern[1:]
		}
		if q.FoldCase {
			pattern = strings.ToLower(pattern)
		}
		if !strings.Contains(q.Path, literal(pattern)) {
			continue
		}
		if g, err := compile(pattern); err == nil {
			found = append(found, candidate{rule, g})
		}
	}
	return found
}
