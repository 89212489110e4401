package firewall

import (
	"slices"
	"strings"
	"unicode"

	"enforce/internal/text"
	"enforce/policy/shell"
)

// The marks on the bytes of a private file's lines.
const (
	nameMark    = "n" // up to and including the "="
	valueMark   = "v"
	commentMark = "c"
	otherMark   = "o" // a line that is neither an assignment nor a comment
)

// markLines reads a file as NAME=value lines.
func markLines(file string) []shell.MarkedLine {
	var lines []shell.MarkedLine
	var open valueContinuation
	for line := range strings.Lines(file) {
		line = strings.TrimSuffix(line, "\n")
		name, value, assigns := strings.Cut(line, "=")
		head := len(line) - len(value)
		headMark, restMark := nameMark, valueMark
		start := strings.TrimLeft(line, " \t\r\ufeff")
		switch {
		case open.continues():
			head, open = 0, open.after(line)
		case start == "":
		case start[0] == '#': // which may be an assignment that was switched off
			headMark = commentMark
		case assigns && isAssignment(name, value):
			open = open.after(value)
		default:
			head, restMark = 0, otherMark
		}
		lines = append(lines, shell.MarkedLine{Text: line, Marks: strings.Repeat(headMark, head) + strings.Repeat(restMark, len(line)-head)})
	}
	return lines
}

// valueContinuation says whether a value goes on in the next line.
type valueContinuation struct {
	quote     byte
	backslash bool
}

func (v valueContinuation) continues() bool { return v.quote != 0 || v.backslash }

// after returns the state at the end of one more line of a value.
func (v valueContinuation) after(part string) valueContinuation {
	part = strings.TrimSpace(part)
	if !v.continues() && text.HasAnyPrefix(part, `"`, "'", "`") {
		v.quote, part = part[0], part[1:]
	}
	for i := 0; i < len(part) && v.quote != 0; i++ {
		if part[i] == '\\' && v.quote == '"' {
			i++
		} else if part[i] == v.quote {
			v.quote = 0
		}
	}
	v.backslash = strings.HasSuffix(part, `\`)
	return v
}

// isAssignment tells NAME=value from other text with an "=" in it, such as the last line of a key in base64.
func isAssignment(name, value string) bool {
	name = strings.Trim(strings.TrimPrefix(strings.TrimLeft(name, " \t\ufeff"), "export "), " \t")
	isSeparator := func(r rune) bool { return r == '_' || r == '.' || r == '-' }
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !isAlphanumeric(r) && !isSeparator(r) }) {
		return false
	}
	onlyPadding := strings.Trim(value, "= \r") == ""
	mixesCases := name != strings.ToUpper(name) && name != strings.ToLower(name)
	if onlyPadding && (strings.HasPrefix(value, "=") || mixesCases && (len(name)+1)%4 == 0) {
		return false
	}
	const longestWithDigits = 15 // as in "OAUTH2CLIENTID"
	return !slices.ContainsFunc(strings.FieldsFunc(name, isSeparator), func(word string) bool {
		return len(word) > longestWithDigits && looksRandom(word)
	})
}

func allAssignments(lines []shell.MarkedLine) bool {
	return !slices.ContainsFunc(lines, func(l shell.MarkedLine) bool { return strings.Contains(l.Marks, otherMark) })
}

// markedBytes returns the bytes of a line that have the mark, without white space at either end.
func markedBytes(l shell.MarkedLine, mark string) string {
	var found []byte
	for i := range len(l.Text) {
		if l.Marks[i] == mark[0] {
			found = append(found, l.Text[i])
		}
	}
	return strings.TrimSpace(string(found))
}

// isHarmless reports whether a comment or a key reads as plain words, with nothing in it that could be a secret.
func isHarmless(words string) bool {
	labelled := false
	for word := range strings.FieldsSeq(words) {
		lower := strings.ToLower(word)
		if labelled || strings.Contains(word, "@") && strings.Contains(word, ":") {
			return false
		}
		labelled = text.HasAnySuffix(lower, "password:", "pass:", "passphrase:", "pwd:", "pw:", "pin:", "secret:", "token:", "key:")
		isSeparator := func(r rune) bool { return strings.ContainsRune("/._", r) || r == '-' && strings.Contains(word, ".") }
		if slices.ContainsFunc(strings.FieldsFunc(word, isSeparator), looksRandom) {
			return false
		}
	}
	return !text.ContainsAny(strings.ToLower(words), "password is ", "password was ", "passphrase is ")
}

// looksRandom reports a word that mixes letters with digits, or is longer than words are. A date or a port is neither.
func looksRandom(word string) bool {
	letters, digits := 0, 0
	for _, r := range word {
		if unicode.IsDigit(r) {
			digits++
		} else if r < unicode.MaxASCII && unicode.IsLetter(r) {
			letters++
		}
	}
	isHost := strings.HasPrefix(word, "localhost:")
	isMixed := letters > 0 && digits > 0 && letters+digits >= 7
	return isMixed && !isHost || digits > 8 || letters > 24
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
