package keyformat

import (
	"strings"

	"enforce/internal/text"
)

const (
	privateKeyMarker = "-----BEGIN"
	endMarker        = "-----END"

	minFirstLine = 32  // of base64
	minLine      = 16  // a shorter piece cannot be told from a word
	maxMargin    = 512 // between two lines of base64
	maxHeaders   = 8   // lines in front of the base64, such as Proc-Type and Comment
	maxTrailers  = 3   // lines after it: a short last one, PGP's checksum, and the END line
)

// privateKey matches the body of the PEM, OpenSSH or PGP private key whose BEGIN line starts at s[begin].
func privateKey(s string, begin int) Match {
	const maxLabel = 128
	s = s[:min(len(s), begin+MaxKeyLength)]
	labelAt := begin + len(privateKeyMarker)
	label, _, closed := strings.Cut(s[labelAt:min(len(s), labelAt+maxLabel)], "-----")
	if !closed || !text.HasAnySuffix(label, "PRIVATE KEY", "PRIVATE KEY BLOCK") || strings.ContainsAny(label, "\n\"'") {
		return Match{}
	}
	from := labelAt + len(label) + len("-----")
	length := bodyLength(s[from:], lastLine(s[:begin]))
	if length == 0 {
		return Match{}
	}
	return Match{from, from + length, "private-key"}
}

// bodyLength returns how much of rest is a key's body: all up to the END line, or without one
// the lines of base64 that follow each other. margin is what stands in front of BEGIN.
func bodyLength(rest, margin string) int {
	from, to := nextKeyLine(rest, 0, minFirstLine, maxHeaders)
	if from == to {
		if strings.HasPrefix(rest[to:], endMarker) && isBareDER(rest[:to]) {
			return to
		}
		return 0
	}
	if !startsKey(rest[:from], rest[from:to], rest[to:], margin) {
		return 0
	}
	unbroken := to
	for from < to {
		previous := to
		from, to = nextKeyLine(rest, previous, minLine, maxTrailers)
		if from < to && unbroken == previous && isLineBreak(rest[previous:from]) {
			unbroken = to
		}
	}
	if strings.HasPrefix(rest[to:], endMarker) {
		return to
	}
	return unbroken
}

// nextKeyLine returns the next run of random base64 from at on. If it meets a BEGIN
// or END line first, or none is near, it returns an empty span where it stopped.
func nextKeyLine(s string, at, minLength, maxLines int) (from, to int) {
	limit := min(len(s), at+maxMargin*maxLines)
	for lines := 0; at < limit && lines <= maxLines && !text.HasAnyPrefix(s[at:], endMarker, privateKeyMarker); {
		length := base64Length(s[at:])
		line := s[at : at+length]
		switch {
		case length >= minLength && isBase64Data(line) && !isPlaceholderLine(line):
			return at, at + length
		case length > 0:
			at += length
		case text.HasAnyPrefix(s[at:], `\n`, `\r`):
			at += len(`\n`)
		case s[at] == '\n':
			lines++
			at++
		default:
			at++
		}
	}
	return at, at
}

// base64Length measures the base64 that s starts with. JSON may spell a slash in it as \/.
func base64Length(s string) int {
	n := base64Alphabet.span(s, len(s))
	for strings.HasPrefix(s[n:], `\/`) {
		n++
		n += base64Alphabet.span(s[n:], len(s))
	}
	return n
}

// isPlaceholderLine spares the runs of A that zero bytes make in a real key.
func isPlaceholderLine(line string) bool { return isPredictable(strings.ReplaceAll(line, "A", "")) }

// startsKey reports whether line is the first of a key, and not some constant in the code near a mention of BEGIN.
func startsKey(before, line, after, margin string) bool {
	const pemWidth, openSSHWidth, mimeWidth = 64, 70, 76
	line = strings.TrimPrefix(line, "+")
	switch {
	case len(line) < pemWidth && text.HasAnyPrefix(after, "..", "…"): // a manual shows the start, which all keys share
		return false
	case len(line) == pemWidth, len(line) == openSSHWidth, len(line) == mimeWidth, text.HasAnyPrefix(line, "MI", "MH", "MC4", "b3Bl"):
		return true
	case text.ContainsAny(before, "DEK-Info:", "Version:", "Comment:"):
		return true
	}
	// Otherwise nothing but the margin may come first. Its numbers and signs change from line to line, but not its letters.
	for between := range strings.SplitSeq(before, "\n") {
		if !strings.HasPrefix(lettersOf(margin), lettersOf(between)) {
			return false
		}
	}
	return true
}

// isBareDER reports whether a body that is too short to look random is nothing but the start of a key's encoding.
func isBareDER(body string) bool {
	body = strings.TrimSpace(body)
	return strings.HasPrefix(body, "MI") && base64Alphabet.hasAll(body)
}

// isLineBreak reports whether gap is no more than the step from one line of a key to the next.
func isLineBreak(gap string) bool {
	breaks := strings.Count(gap, "\n")
	return breaks == 1 || breaks == 0 && lettersOf(gap) == ""
}

// lettersOf leaves out the letters of spelled-out line breaks too.
func lettersOf(s string) string {
	var letters []byte
	for i := range len(s) {
		if text.IsLetter(s[i]) && (i == 0 || s[i-1] != '\\') {
			letters = append(letters, s[i])
		}
	}
	return string(letters)
}

func lastLine(s string) string {
	s = s[max(len(s)-maxMargin, 0):]
	return s[strings.LastIndexByte(s, '\n')+1:]
}
