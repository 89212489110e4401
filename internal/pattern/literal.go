package pattern

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// literal is text that is looked for by its rarest character, which the processor finds many bytes at a time.
type literal struct {
	text string
	fold bool
	// lastBytes has the last byte of that character in each of its cases, and at is where that stands in the text.
	lastBytes []byte
	at        int
}

// byFrequency orders the characters of logs from the most frequent. Any other is rarer.
const byFrequency = ` e"tsnoairlcd\:,up-m0_1fh2g/.b34y56v789wkxqjz`

func newLiteral(text string, fold bool) literal {
	l := literal{text: text, fold: fold}
	rarest := -1
	for i, r := range text {
		rarity := strings.IndexRune(byFrequency, r)
		if fold {
			rarity = strings.IndexRune(byFrequency, unicode.ToLower(r))
		}
		if rarity < 0 {
			rarity = len(byFrequency)
		}
		if rarity <= rarest {
			continue
		}
		size := utf8.RuneLen(r)
		rarest = rarity
		l.at = i + size - 1
		l.lastBytes = []byte{text[i+size-1]}
		for other := unicode.SimpleFold(r); fold && other != r; other = unicode.SimpleFold(other) {
			// A case of another length is an oddity, such as the kelvin sign for k.
			if utf8.RuneLen(other) == size {
				l.lastBytes = append(l.lastBytes, string(other)[size-1])
			}
		}
	}
	return l
}

func (l literal) in(s string) bool {
	end := len(s) - len(l.text) + l.at + 1
	for _, last := range l.lastBytes {
		for i := l.at; i < end; i++ {
			n := strings.IndexByte(s[i:end], last)
			if n < 0 {
				break
			}
			i += n
			if here := s[i-l.at:][:len(l.text)]; here == l.text || l.fold && strings.EqualFold(here, l.text) {
				return true
			}
		}
	}
	return false
}
