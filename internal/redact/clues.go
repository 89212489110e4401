package redact

import (
	"strings"
	"sync"
)

// clues lists three bytes, in any case, from each thing that can introduce a
// secret. Long text is examined word by word only around a clue or a word as
// long as a token. A test checks that this finds all that examining every word would.
const clues = "ass|cre|key|oke|oki|rer|sig|uth|dsn|pwd|_pw|-pw|://| -u|--u|mys|adb|gin|-cl| by|sg.|29.|vs."

// minSkimmed is the length from which the table of clues pays for itself.
const minSkimmed = 2 << 10

var skimming struct {
	sync.Once
	clue [4096]bool
	word [256]uint8 // all ones for a byte of a word
}

func clueSlot(window uint32) uint32 { return window << 8 * 0x9e3779b1 >> 20 }

// nextClue returns the span of s, from at on, that has to be examined next.
func nextClue(s string, at int) (from, to int) {
	t := &skimming
	t.Do(func() {
		for clue := range strings.SplitSeq(clues, "|") {
			t.clue[clueSlot(uint32(clue[0])<<16|uint32(clue[1])<<8|uint32(clue[2])|0x202020)] = true
		}
		for c := range t.word {
			if isWord(byte(c)) {
				t.word[c] = 0xff
			}
		}
	})
	var window uint32
	var run uint8
	for i := max(at-2, 0); i < len(s); i++ {
		window, run = window<<8|uint32(s[i]|0x20), (run+1)&t.word[s[i]]
		if (t.clue[clueSlot(window)] || run == minToken) && i >= at {
			for from = max(i-2, at); from > at && isWord(s[from-1]); {
				from--
			}
			return from, i + 1
		}
	}
	return len(s), len(s)
}
