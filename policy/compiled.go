package policy

import (
	"strings"
	"unicode/utf8"
)

// Compiled returns the rules made ready for many queries with that FoldCase, from any number of goroutines.
func (rs Rules) Compiled(foldCase bool) Rules {
	compiled := make(Rules, len(rs))
	for i, source := range rs {
		source.index = &index{}
		source.index.fill(rs[i:i+1], foldCase)
		compiled[i] = source
	}
	return compiled
}

// NewRuleFile returns a source that is quick to ask about many paths. It is not safe for concurrent use.
func NewRuleFile(file, text string) RuleFile { return RuleFile{file, text, new(index)} }

// candidate is a rule that is ready to match.
type candidate struct {
	Rule
	glob
	home bool
}

// index is a source compiled ahead, which pays once it is asked about many paths.
type index struct {
	queries          int
	filled, foldCase bool
	project, home    []indexed
}

// indexed is a rule with the bytePairs of its literals.
type indexed struct {
	pairs uint64
	*candidate
}

func (ix *index) fill(source Rules, foldCase bool) {
	all := source.compile(foldCase, nil, nil)
	ix.filled, ix.foldCase, ix.project = true, foldCase, make([]indexed, 0, len(all))
	for _, c := range all {
		rule := indexed{candidate: c}
		for literal := range literals(c.pattern, true) {
			rule.pairs |= bytePairs(literal)
		}
		if c.home {
			ix.home = append(ix.home, rule)
		} else {
			ix.project = append(ix.project, rule)
		}
	}
}

// hasLiterals rules out a path far sooner than matching does.
func hasLiterals(path, pattern string, compiled bool) bool {
	for literal := range literals(pattern, compiled) {
		if !strings.Contains(path, literal) {
			return false
		}
	}
	return true
}

// bytePairs sets a bit for each two adjacent bytes. A text has all the bits of any part of it.
func bytePairs(s string) (bits uint64) {
	for i := 1; i < len(s); i++ {
		bits |= 1 << ((s[i-1]*11 + s[i]) % 64)
	}
	return bits
}

// candidates appends the rules that could match the path or a folder above it.
func (rs Rules) candidates(q Query, found []*candidate) []*candidate {
	for i, source := range rs {
		ix := source.index
		if ix != nil && !ix.filled {
			ix.queries++
			if ix.queries == 8 {
				ix.fill(rs[i:i+1], q.FoldCase)
			}
		}
		if ix == nil || !ix.filled || ix.foldCase != q.FoldCase {
			found = rs[i:i+1].compile(q.FoldCase, &q, found)
			continue
		}
		have, rules := bytePairs(q.Path), ix.project
		if q.Home {
			rules = ix.home
		}
		for _, rule := range rules {
			if rule.pairs&^have == 0 && hasLiterals(q.Path, rule.pattern, true) {
				found = append(found, rule.candidate)
			}
		}
	}
	return found
}

// spelledFrom rules out most rules within their first few bytes.
func spelledFrom(rule string, letters *[256]bool) bool {
	for i := 0; i < len(rule) && rule[i] != '[' && rule[i] != '\\' && rule[i] < utf8.RuneSelf; i++ {
		if !letters[rule[i]|0x20] {
			return false
		}
	}
	return true
}

// compile appends the good rules, or only those that suit a query.
func (rs Rules) compile(foldCase bool, only *Query, to []*candidate) []*candidate {
	var letters [256]bool // that a rule can have and still match
	// In a decomposed rule, an accented letter starts with a plain one that the path lacks.
	sieve := only != nil && isASCII(only.Path)
	if sieve {
		for _, part := range [...]string{only.Path, "!~/*?"} {
			for i := range len(part) {
				letters[part[i]|0x20] = true
			}
		}
	}
	for rule := range rs.All() {
		if sieve && !spelledFrom(rule.Text, &letters) {
			continue
		}
		pattern := composed(strings.TrimPrefix(rule.Text, "!"))
		home := strings.HasPrefix(pattern, "~/")
		if home {
			pattern = pattern[1:]
		}
		if foldCase {
			pattern = strings.ToLower(pattern)
		}
		if only == nil || home == only.Home && hasLiterals(only.Path, pattern, false) {
			if g, err := compile(pattern); err == nil {
				to = append(to, &candidate{rule, g, home})
			}
		}
	}
	return to
}
