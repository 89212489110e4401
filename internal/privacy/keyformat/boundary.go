package keyformat

import (
	"strings"
	"unicode"

	"enforce/internal/text"
)

// startsWord reports whether a word starts after before. Hyphens and underscores
// join words, but in front of one they are a diff's sign or Markdown.
func startsWord(before string) bool {
	before = strings.TrimRight(before, "-_")
	return before == "" || !text.IsAlphanumeric(before[len(before)-1]) || endsWithEscape(before)
}

// endsWord reports whether a word ends in front of after.
func endsWord(after string) bool {
	if after != "" && (after[0] == '_' || after[0] == '-') {
		after = after[1:]
	}
	return after == "" || !text.IsAlphanumeric(after[0])
}

// endsWithEscape reports whether the last letter or digit of s belongs to \n, %3D, \x3d, \u003d or a colour code.
func endsWithEscape(s string) bool {
	last := s[len(s)-1]
	switch {
	case strings.HasSuffix(s[:len(s)-1], `\`):
		return last == 'n' || last == 'r' || last == 't'
	case last == 'm' || last == 'K':
		const maxParameters = 40
		parameters := alphabet{digitBits | 1<<';' | 1<<':'}
		s = s[:len(s)-1]
		return strings.HasSuffix(s[:len(s)-parameters.spanBack(s, maxParameters)], "[")
	}
	return endsWithCode(s, "%", 2) || endsWithCode(s, "%25", 2) || endsWithCode(s, `\x`, 2) || endsWithCode(s, `\u`, 4)
}

func endsWithCode(s, introducer string, digits int) bool {
	return hexAlphabet.spanBack(s, digits) == digits && strings.HasSuffix(s[:len(s)-digits], introducer)
}

// standsAlone reports whether s[from:to], which starts a word, is not part of a longer one, of an asset's name or of encoded data.
func standsAlone(s string, from, to int) bool {
	isAsset := text.HasAnyPrefix(s[to:], ".png", ".jpg", ".gif", ".svg", ".webp", ".ico", ".woff", ".css", ".js", ".html")
	return endsWord(s[to:]) && !isAsset && !insideBase64(s, from, to)
}

// insideBase64 reports whether s[from:to] is a piece of encoded data, in which any marker turns up by chance.
func insideBase64(s string, from, to int) bool {
	const reach, minData = 128, 24
	if !base64Alphabet.hasAll(s[from:to]) {
		return false
	}
	data := alphabet{digitBits | 1<<'+' | 1<<'/', letterBits}
	start := from - data.spanBack(s[:from], reach)
	end := to + data.span(s[to:], reach)
	for _, side := range [...]string{s[start:from], s[to:end]} {
		if len(side) >= minData && isBase64Data(side) {
			return true
		}
	}
	return isWrappedLine(s, start, end)
}

// isWrappedLine reports whether s[from:to] lies below or above a line of other base64 that is just as long.
func isWrappedLine(s string, from, to int) bool {
	const minWidth = 60
	width := to - from
	if width < minWidth {
		return false
	}
	const lineBreak = "\r\n\t "
	above := strings.TrimRight(s[:from], lineBreak)
	above = above[len(above)-base64Alphabet.spanBack(above, width+1):]
	below := strings.TrimLeft(s[to:], lineBreak)
	below = below[:base64Alphabet.span(below, width+1)]
	for _, line := range [...]string{above, below} {
		// In a list of one vendor's keys, all start alike.
		if len(line) == width && line[:3] != s[from:from+3] && isBase64Data(line) {
			return true
		}
	}
	return false
}

// isBase64Data tells encoded data from a path, a long name and a hash.
func isBase64Data(s string) bool {
	return strings.ContainsFunc(s, unicode.IsUpper) && strings.ContainsFunc(s, unicode.IsLower) && !readsAsWords(s)
}
