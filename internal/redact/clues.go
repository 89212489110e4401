package redact

import (
	"strings"
	"sync"

	"enforce/internal/text"
)

// clues lists three bytes, in any case, from each thing that can introduce a
// secret; the vendors' prefixes add their last three. Long text is examined
// word by word only around a clue. A test checks that this loses nothing.
const clues = "ass|cre|key|oke|oki|rer|sig|uth|dsn|pwd|_pw|-pw|://| -u|--u|mys|adb|gin|-cl| by|sg.|29.|vs.|eyj|kia|sia"

// minSkimmed is the length from which the table of clues pays for itself.
const minSkimmed = 2 << 10

var skimming struct {
	sync.Once
	text.Sieve
}

// nextClue returns the span of s, from at on, that has to be examined next.
func nextClue(s string, at int) (from, to int) {
	skimming.Do(func() {
		for clue := range strings.SplitSeq(clues+"|"+strings.ReplaceAll(surePrefixes+" "+weakPrefixes, " ", "|"), "|") {
			skimming.Add(clue[len(clue)-3:])
		}
	})
	i := skimming.Next(s, max(at-2, 0))
	if i < 0 {
		return len(s), len(s)
	}
	for from = max(i, at); from > at && isWord(s[from-1]); {
		from--
	}
	return from, i + 3
}
