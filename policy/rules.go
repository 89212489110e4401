package policy

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Rule is one line of a policy file.
type Rule struct {
	Text string `json:"text"`
	File string `json:"file"`
	Line int    `json:"line"`
	// AllowsSmallFiles means that a file which fits in a bounded look may be read whole.
	AllowsSmallFiles bool `json:"-"`
	// amongDefaults means that it stands between the two marks around the default rules.
	amongDefaults bool
}

// Place returns "file:line".
func (r Rule) Place() string { return r.File + ":" + strconv.Itoa(r.Line) }

// Exception reports whether the rule starts with "!".
func (r Rule) Exception() bool { return strings.HasPrefix(r.Text, "!") }

// RuleFile is the text of one policy file, under the name that messages give it.
type RuleFile struct {
	File, Text string
	index      *ruleIndex
}

// Rules is a list of rules with gitignore's meaning; later files win.
//
// A hook mostly judges a path or two and exits, so a match scans the text and
// compiles only the few rules that could apply.
type Rules []RuleFile

// smallFiles, with "pass" or "deny", is a comment to git that sets AllowsSmallFiles for the rules below it.
const smallFiles = "#: small files "

// All yields each rule, valid or not, in order.
func (rs Rules) All() iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		for _, file := range rs {
			rule := Rule{File: file.File}
			for line := range strings.Lines(file.Text) {
				rule.Line++
				rule.Text = trimRule(line)
				switch {
				case rule.Text == smallFiles+"pass" || rule.Text == smallFiles+"deny":
					rule.AllowsSmallFiles = rule.Text == smallFiles+"pass"
				case strings.HasPrefix(rule.Text, "#: defaults "):
					rule.amongDefaults = strings.HasPrefix(rule.Text, "#: defaults begin")
				case rule.Text != "" && rule.Text[0] != '#':
					if !yield(rule) {
						return
					}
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
	backslashes := n - len(strings.TrimRight(line[:n], `\`))
	if n < end && backslashes%2 == 1 {
		n++
	}
	return line[:n]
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
func (rs Rules) Match(q Query) (Rule, bool) { return rs.match(q, nil) }

// match is [Rules.Match] without the rules that are to be left out, unless that is nil.
func (rs Rules) match(q Query, leaveOut func(Rule) bool) (Rule, bool) {
	q.Path = normalizeAccents(q.Path)
	if q.FoldCase {
		q.Path = strings.ToLower(q.Path)
	}
	candidates := make([]*compiledRule, 0, 16)
	for _, file := range rs {
		candidates = file.candidates(q, candidates)
	}
	if leaveOut != nil {
		candidates = slices.DeleteFunc(candidates, func(c *compiledRule) bool { return leaveOut(c.Rule) })
	}
	if len(candidates) == 0 || q.Path == "" {
		return Rule{}, false
	}
	for end := 1; end <= len(q.Path); end++ {
		last := end == len(q.Path)
		if !last && q.Path[end] != '/' {
			continue
		}
		for i := len(candidates) - 1; i >= 0; i-- {
			if c := candidates[i]; c.matches(q.Path[:end], !last || q.Dir) {
				if last || !c.Exception() {
					return c.Rule, true
				}
				break
			}
		}
	}
	return Rule{}, false
}

// normalizeAccents spells an accented letter in one way. macOS opens a file by either, and stores some names decomposed.
func normalizeAccents(name string) string { return norm.NFC.String(name) }

// Covers is [Rules.Match] for callers that have no use for exceptions.
func (rs Rules) Covers(q Query) (Rule, bool) {
	rule, ok := rs.Match(q)
	return rule, ok && !rule.Exception()
}
