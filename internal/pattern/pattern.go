// Package pattern matches regular expressions against gigabytes of text. Go's
// engine is too slow for that, so it sees only the lines that have the words which every
// match needs, and that a rougher but quicker automaton lets through.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// Pattern matches a line if any of its expressions does. It is safe for concurrent use.
type Pattern struct {
	re *regexp.Regexp
	// needed has the literals that every match contains, the longest first.
	needed []literalChoice
	// automaton is nil if it could rule nothing out.
	automaton *automaton
}

// literalChoice is met by a text that has any of its literals.
type literalChoice []literal

func (literals literalChoice) in(s string) bool {
	return slices.ContainsFunc(literals, func(l literal) bool { return l.in(s) })
}

func (literals literalChoice) shortest() int {
	return len(slices.MinFunc(literals, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
}

// Compile joins the expressions. With fixed they are plain text, and with fold, case does not matter.
func Compile(expressions []string, fixed, fold bool) (*Pattern, error) {
	var parts []string
	for _, e := range expressions {
		if e == "" || strings.Contains(e, "\n") {
			return nil, errors.New("a pattern must be one line, and not empty")
		}
		if fixed {
			e = regexp.QuoteMeta(e)
		}
		flags := syntax.Perl
		if fold {
			flags |= syntax.FoldCase
		}
		tree, err := syntax.Parse(e, flags)
		if err != nil {
			return nil, fmt.Errorf("%w; to search for the text as it is, pass -F", err)
		}
		parts = append(parts, "(?:"+tree.String()+")")
	}
	joined := strings.Join(parts, "|")
	re, err := regexp.Compile(joined)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(joined, syntax.Perl)
	if err != nil {
		return nil, err
	}
	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	return &Pattern{re, neededLiterals(tree), newAutomaton(prog)}, nil
}

func neededLiterals(re *syntax.Regexp) (all []literalChoice) {
	switch re.Op {
	case syntax.OpLiteral:
		if s := string(re.Rune); !strings.Contains(s, "\ufffd") { // which also matches any broken character
			return []literalChoice{{newLiteral(s, re.Flags&syntax.FoldCase != 0)}}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if re.Op != syntax.OpRepeat || re.Min > 0 {
			return neededLiterals(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			all = append(all, neededLiterals(sub)...)
		}
		slices.SortStableFunc(all, func(a, b literalChoice) int { return b.shortest() - a.shortest() })
	case syntax.OpAlternate:
		var either literalChoice
		for _, sub := range re.Sub {
			branch := neededLiterals(sub)
			if branch == nil {
				return nil
			}
			either = append(either, branch[0]...)
		}
		return []literalChoice{either}
	default:
	}
	return all
}

func (p *Pattern) mayMatch(s string) bool {
	return !slices.ContainsFunc(p.needed, func(literals literalChoice) bool { return !literals.in(s) }) &&
		(p.automaton == nil || p.automaton.in(s))
}

// Find returns where the first match in a line begins, or -1.
func (p *Pattern) Find(line string) int {
	if p.mayMatch(line) {
		if at := p.re.FindStringIndex(line); at != nil {
			return at[0]
		}
	}
	return -1
}

// In reports whether any line of the text matches.
func (p *Pattern) In(text string) bool {
	if !p.mayMatch(text) {
		return false
	}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if p.mayMatch(line) && p.re.MatchString(line) {
			return true
		}
	}
	return false
}
