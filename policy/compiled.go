package policy

import "strings"

// Compiled returns the rules made ready for many queries with that FoldCase, from any number of goroutines.
func (rs Rules) Compiled(foldCase bool) Rules {
	compiled := make(Rules, len(rs))
	for i, file := range rs {
		file.index = &ruleIndex{}
		file.index.fill(file, foldCase)
		compiled[i] = file
	}
	return compiled
}

// NewRuleFile returns a file that compiles itself once it is asked about many paths. It is not safe for concurrent use.
func NewRuleFile(file, text string) RuleFile { return RuleFile{file, text, new(ruleIndex)} }

// compiledRule is a rule that is ready to match.
type compiledRule struct {
	Rule
	glob
	home bool
}

// ruleIndex has all the rules of a file compiled, each with a filter that rules out most paths in one step.
// Without the filter, doctor takes 2.1 s of CPU time on 100,000 files rather than 0.6 s, and the
// scrubber's first walk of them 0.9 s rather than 0.2 s.
type ruleIndex struct {
	queries          int
	filled, foldCase bool
	project, home    []indexedRule
}

// indexAfter is the number of queries at which a file gets its index.
const indexAfter = 8

// indexedRule is a rule with the [bytePairs] of its literals.
type indexedRule struct {
	pairs uint64
	*compiledRule
}

func (ix *ruleIndex) fill(file RuleFile, foldCase bool) {
	ix.filled = true
	ix.foldCase = foldCase
	for _, compiled := range file.compile(foldCase, nil, nil) {
		rule := indexedRule{compiledRule: compiled}
		for literal := range literals(compiled.pattern, true) {
			rule.pairs |= bytePairs(literal)
		}
		if compiled.home {
			ix.home = append(ix.home, rule)
		} else {
			ix.project = append(ix.project, rule)
		}
	}
}

// bytePairs sets a bit for each two adjacent bytes. A text has all the bits of any part of it.
func bytePairs(s string) (bits uint64) {
	for i := 1; i < len(s); i++ {
		bits |= 1 << ((s[i-1]*11 + s[i]) % 64)
	}
	return bits
}

// hasLiterals reports whether a path has all the plain text of a pattern, as it must to match. It spares a hook
// compiling every rule: 0.15 ms of its 1.9 ms of CPU time, and 0.3 to 0.4 ms with 500 more rules.
func hasLiterals(path, pattern string, compiled bool) bool {
	for literal := range literals(pattern, compiled) {
		if !strings.Contains(path, literal) {
			return false
		}
	}
	return true
}

// candidates appends the rules that could match the path or a folder above it.
func (f RuleFile) candidates(q Query, found []*compiledRule) []*compiledRule {
	ix := f.index
	if ix != nil && !ix.filled {
		ix.queries++
		if ix.queries == indexAfter {
			ix.fill(f, q.FoldCase)
		}
	}
	if ix == nil || !ix.filled || ix.foldCase != q.FoldCase {
		return f.compile(q.FoldCase, &q, found)
	}
	rules := ix.project
	if q.Home {
		rules = ix.home
	}
	pathPairs := bytePairs(q.Path)
	for _, rule := range rules {
		if rule.pairs&^pathPairs == 0 && hasLiterals(q.Path, rule.pattern, true) {
			found = append(found, rule.compiledRule)
		}
	}
	return found
}

// compile appends the valid rules, or only those that could match a query.
func (f RuleFile) compile(foldCase bool, only *Query, to []*compiledRule) []*compiledRule {
	for rule := range (Rules{f}).All() {
		pattern := normalizeAccents(strings.TrimPrefix(rule.Text, "!"))
		home := strings.HasPrefix(pattern, "~/")
		if home {
			pattern = pattern[1:]
		}
		if foldCase {
			pattern = strings.ToLower(pattern)
		}
		if only != nil && (home != only.Home || !hasLiterals(only.Path, pattern, false)) {
			continue
		}
		if g, err := compileGlob(pattern); err == nil {
			to = append(to, &compiledRule{rule, g, home})
		}
	}
	return to
}
