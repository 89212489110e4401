// Package text makes logged and quoted text safe to show and short enough to send.
package text

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// View returns bytes as a string without copying them. They must not change while it is in use.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Plain removes terminal escape sequences, control characters other than tab,
// line feed and carriage return, and the two that make text read backwards.
func Plain(s string) string {
	i := indexControl(s)
	if i < 0 {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for ; i >= 0; i = indexControl(s) {
		b.WriteString(s[:i])
		s = s[i+controlLen(s[i:]):]
	}
	b.WriteString(s)
	return b.String()
}

func indexControl(s string) int {
	for i := range len(s) {
		c := s[i]
		switch {
		case ' ' <= c && c <= '~', c == '\n', c == '\t', c == '\r':
		case c < utf8.RuneSelf,
			c == 0xc2 && i+1 < len(s) && s[i+1]-0x80 < 0x20, // U+0080 to U+009F
			c == 0xe2 && HasAnyPrefix(s[i:], "\u202d", "\u202e"):
			return i
		}
	}
	return -1
}

// controlLen returns the length of the control character or escape sequence that starts s.
func controlLen(s string) int {
	if s[0] != '\x1b' || len(s) < 2 {
		_, n := utf8.DecodeRuneInString(s)
		return n
	}
	i := 2
	switch s[1] {
	case '[': // parameters, then one final byte
		for i < len(s) && ' ' <= s[i] && s[i] < '@' {
			i++
		}
		if i < len(s) && '@' <= s[i] && s[i] <= '~' {
			i++
		}
	case ']': // a title or link, up to a bell or the next escape
		if n := strings.IndexAny(s[i:], "\a\x1b\n"); n >= 0 {
			return i + n
		}
		return len(s)
	case '(', ')':
		if i < len(s) && s[i] < utf8.RuneSelf {
			i++
		}
	default:
		if s[1] < '0' || s[1] > '~' {
			i = 1
		}
	}
	return i
}

// Clip cuts s to at most n bytes, between characters, and marks the cut.
func Clip(s string, n int) string {
	const mark = "…"
	if len(s) <= n {
		return s
	}
	if n < len(mark) {
		return ""
	}
	n -= len(mark)
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return strings.TrimRightFunc(s[:n], unicode.IsSpace) + mark
}

// Line returns s as one plain line of at most n bytes.
func Line(s string, n int) string {
	return Clip(strings.Join(strings.Fields(Plain(Clip(s, 8*n))), " "), n)
}

// Count returns "1 rule" or "2 rules".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Duration writes a length of time in whole minutes, hours or days.
func Duration(d time.Duration) string {
	switch {
	case d < 2*time.Hour:
		return Count(int(d.Minutes()), "minute")
	case d < 48*time.Hour:
		return Count(int(d.Hours()), "hour")
	}
	return Count(int(d.Hours()/24), "day")
}

// Size writes a number of bytes in the unit that suits it.
func Size(bytes int) string { return scaled(bytes, 1024, " B", " KB", " MB", " GB") }

// TokensIn estimates the tokens in so many bytes of text.
func TokensIn(bytes int) int { return (bytes + 3) / 4 }

// Tokens writes a number of tokens as 950, 9.5k or 950M.
func Tokens(n int) string { return scaled(n, 1000, "", "k", "M", "B") }

func scaled(n int, step float64, units ...string) string {
	value := float64(n)
	unit, decimals := 0, 0
	for ; unit < len(units)-1 && max(value, -value) >= 999.5; unit++ {
		value /= step
	}
	if unit > 0 && max(value, -value) < 9.95 {
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + units[unit]
}

// ContainsAny reports whether s holds one of the parts.
func ContainsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// HasAnySuffix reports whether s ends with one of the suffixes.
func HasAnySuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}

// Listed reports whether word is in a list separated by spaces. A constant
// list, unlike a map, costs nothing when a hook starts.
func Listed(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		startsWord := start == 0 || list[start-1] == ' '
		if startsWord && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = end
	}
}

// ClipStart is [Clip] for a path, whose end says more than its start.
func ClipStart(s string, n int) string {
	const mark = "…"
	if len(s) <= n {
		return s
	}
	return mark + strings.ToValidUTF8(s[len(s)-max(n-len(mark), 0):], "")
}

// ClipMiddle cuts the middle out of a text to fit n bytes. What matters tends to come first or last.
func ClipMiddle(s string, n int) string {
	const gap = " […] "
	if len(s) <= n {
		return s
	}
	n = max(n-len(gap), 0)
	head := n * 3 / 5
	return strings.ToValidUTF8(s[:head], "") + gap + strings.ToValidUTF8(s[len(s)-(n-head):], "")
}

// Excerpt returns a copy of at most n bytes of a line, around the offset at.
func Excerpt(line string, at, n int) string {
	line = strings.TrimRight(line, "\r\n")
	if from := min(at-n/3, len(line)-n+len("…")); from > 0 && len(line) > n {
		line = "…" + strings.ToValidUTF8(line[from:min(from+2*n, len(line))], "")
	}
	return strings.Clone(strings.ReplaceAll(Clip(line, n), "\r", " "))
}
