package failure

import (
	"slices"
	"strings"
	"sync"

	"enforce/internal/text"
)

// keyIndex finds the keys of the groups in a line. It is built at its first use.
// With a search for each key instead, summarising a 100 MB log takes 0.9 s rather than 0.1 s.
var keyIndex struct {
	sync.Once
	text.TrigramFilter
	folded [len(patternGroups)]uint32
}

// foldKey returns the first four bytes of s, the same in either case.
func foldKey(s string) uint32 {
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24 | 0x20202020
}

// keysIn returns a bit for each group whose key is in the line.
func keysIn(line string) (found uint64) {
	keyIndex.Do(func() {
		for i, g := range patternGroups {
			keyIndex.Add(g.key)
			keyIndex.folded[i] = foldKey(g.key)
		}
	})
	for at := keyIndex.Next(line, 0); at >= 0 && at+4 <= len(line); at = keyIndex.Next(line, at+1) {
		if i := slices.Index(keyIndex.folded[:], foldKey(line[at:])); i >= 0 {
			found |= 1 << i
		}
	}
	return found
}

// match reports whether all of s fits a [linePattern]'s pattern.
func match(pattern, s string) bool {
	for pattern != "" {
		switch c := pattern[0]; c {
		case '*':
			return matchLater(pattern[1:], s)
		case '#', '%':
			n := 0
			for n < len(s) && text.IsDigit(s[n]) {
				n++
			}
			if n == 0 || c == '%' && s[0] == '0' {
				return false
			}
			pattern, s = pattern[1:], s[n:]
		case '\\':
			pattern = pattern[1:]
			fallthrough
		default:
			if s == "" || s[0] != pattern[0] {
				return false
			}
			pattern, s = pattern[1:], s[1:]
		}
	}
	return s == ""
}

// matchLater reports whether some suffix of s fits the pattern.
func matchLater(pattern, s string) bool {
	if pattern == "" {
		return true
	}
	n := 0 // the length of the plain text that starts the pattern
	for n < len(pattern) && !isPatternSyntax(pattern[n]) {
		n++
	}
	for i := 0; i < len(s); i++ {
		skip := strings.Index(s[i:], pattern[:n])
		if skip < 0 {
			return false
		}
		i += skip
		if n == 0 && i > 0 && text.IsDigit(s[i-1]) {
			continue // not the start of a number
		}
		if match(pattern, s[i:]) {
			return true
		}
		if n > 0 && n < len(pattern) && pattern[n] == '*' {
			return false // what follows a star cannot fit a shorter rest either
		}
	}
	return false
}

func isPatternSyntax(c byte) bool { return c == '*' || c == '#' || c == '%' || c == '\\' }
