// Package keyformat finds vendors' keys and tokens in text, by their form alone.
//
// A key is known by a marker of its own (ghp_...), by the vendor's name in front
// of it (DATADOG_API_KEY=...), or as the body of a private key. What only looks
// like one is left alone: placeholders, documented examples, public keys, hashes
// and names in code.
//
// It runs in hooks, which have no time to compile regular expressions. One pass
// looks for the markers, and a format is read from its table only where its marker stands.
package keyformat

import "strings"

// Match is a secret at text[From:To].
type Match struct {
	From, To int
	Name     string // short and in lower case, such as "github-token"
}

// MaxKeyLength bounds a match together with the text before it by which it is known.
// A caller that streams must hold back this much to see every key whole.
const MaxKeyLength = 16 << 10

// Find returns the secrets in text, in order and not overlapping, or nil. It is safe for concurrent use.
func Find(text string) []Match {
	index := loadIndex()
	var matches []Match
	for at := index.next(text, 0); at >= 0; at = index.next(text, at) {
		match, resume := matchAt(index, text, at)
		at = max(at+1, resume)
		if match.Name != "" {
			matches = appendMatch(matches, match)
		}
	}
	return matches
}

// appendMatch joins a match to the one before it if they overlap, so that no byte of either is left out.
func appendMatch(matches []Match, match Match) []Match {
	for len(matches) > 0 && matches[len(matches)-1].To > match.From {
		last := matches[len(matches)-1]
		match = Match{min(last.From, match.From), max(last.To, match.To), last.Name}
		matches = matches[:len(matches)-1]
	}
	return append(matches, match)
}

// matchAt tries the formats whose clue is at text[at], in the order of their table. The match has no name if none fits.
// The search goes on from resume, which is also past a lookalike, so that no long run is read twice.
// It does not skip a labelled value, which may be the start of a longer key with a marker.
func matchAt(index *formatsByLiteral, text string, at int) (match Match, resume int) {
	for format := index.first(text, at); format != nil; format = index.after(format) {
		marker := format.marker()
		start := at - int(format.clueOffset)
		if start < 0 || start+len(marker) > len(text) {
			continue
		}
		end := 0
		switch found := text[start : start+len(marker)]; {
		case format.isLabel() && strings.EqualFold(found, marker):
			match = labelledKey(format.row(), text, start, start+len(marker))
		case found != marker:
		case marker == privateKeyMarker:
			match = privateKey(text, start)
			end = match.To
		default:
			match, end = markedKey(format.row(), text, start)
		}
		if match.Name != "" {
			return match, end
		}
		resume = max(resume, end)
	}
	return Match{}, resume
}
