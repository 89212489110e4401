package installer

import (
	"path"
	"strings"

	"enforce/policy"
)

// anyText stands in a sample path for what a wildcard matches. No rule singles it out.
const anyText = "\x01"

// sampleOf returns a path that a rule matches.
func sampleOf(rule string) policy.Query {
	var q policy.Query
	rule, q.Home = strings.CutPrefix(strings.TrimPrefix(trimRule(rule), "!"), "~/")
	rule, q.Dir = strings.CutSuffix(rule, "/")
	for {
		before, rest, opened := strings.Cut(rule, "[")
		class, after, closed := strings.Cut(rest, "]")
		if !opened || !closed || class == "" {
			break
		}
		rule = before + class[:1] + after
	}
	q.Path = strings.NewReplacer("**/", "", "*", anyText, "?", anyText, `\`, "").Replace(strings.TrimPrefix(rule, "/"))
	return q
}

func isException(rule string) bool { return strings.HasPrefix(rule, "!") }

// contradicts reports whether two lines are rules that say the opposite of some path, so that their order matters.
// It tries a sample of each, and the name of one in the folder of the other.
func contradicts(a, b string) bool {
	if !isRule(a) || !isRule(b) || isException(a) == isException(b) {
		return false
	}
	return meetsSample(a, b) || meetsSample(b, a)
}

func meetsSample(rule, other string) bool {
	sample := sampleOf(rule)
	moved := sampleOf(other)
	moved.Path = path.Join(path.Dir(sample.Path), path.Base(moved.Path))
	moved.Home = sample.Home
	return matches(other, sample) || matches(rule, moved) && matches(other, moved)
}

func matches(rule string, q policy.Query) bool {
	_, ok := policy.Rules{{Text: rule}}.Match(q)
	return ok
}

// coversSample reports whether a file's lines cover what a rule names. With anywhere, a rule for a name holds under the home folder too.
func coversSample(lines []string, rule string, anywhere bool) bool {
	rules := policy.Rules{{Text: strings.Join(lines, "\n")}}
	sample := sampleOf(rule)
	hit, ok := rules.Match(sample)
	if !ok && anywhere {
		sample.Home = false
		hit, ok = rules.Match(sample)
	}
	return ok && !hit.Exception()
}
