package pattern

import (
	"slices"
	"strings"
)

// Overlap is how much of one piece must be repeated at the start of the next for a [Pattern.Prefilter].
const Overlap = 32

// Prefilter returns a function that is given JSON piece by piece, and reports
// whether the strings so far could hold a match.
func (p *Pattern) Prefilter() func(piece string) bool {
	// Each need that is not met yet has, for each of its literals, the words that have not been seen.
	var unmet [][][]literal
	for _, literals := range p.needed {
		var need [][]literal
		for _, l := range literals {
			need = append(need, l.words())
		}
		unmet = append(unmet, need)
	}
	highlight := newLiteral(`\u001b[K`, false) // grep's, which may stand inside a word
	return func(piece string) bool {
		unmet = slices.DeleteFunc(unmet, func(need [][]literal) bool {
			for i := range need {
				need[i] = slices.DeleteFunc(need[i], func(word literal) bool { return word.in(piece) })
				if len(need[i]) == 0 {
					return true
				}
			}
			return false
		})
		return len(unmet) == 0 || highlight.in(piece)
	}
}

// words returns the longest few runs of ASCII letters and digits, which no encoder escapes.
func (l literal) words() (words []literal) {
	runs := strings.FieldsFunc(l.text, func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') })
	slices.SortStableFunc(runs, func(a, b string) int { return len(b) - len(a) })
	for _, run := range runs[:min(len(runs), 3)] {
		words = append(words, newLiteral(run[:min(len(run), Overlap)], l.fold))
	}
	return words
}
