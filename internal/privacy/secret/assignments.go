package secret

import (
	"iter"
	"slices"
	"strings"

	"enforce/internal/text"
)

// assignment is a value that follows a name, as in NAME=value, "name": "value", name: value or env["NAME"] = value.
type assignment struct {
	Match
	likelihood likelihood
	// defined means that a private file gives a secret to this name.
	defined bool
	quoted  bool
	// colon means that the sign is one, and spaced that a space stands before it.
	colon, spaced bool
	// scheme means that a word such as Bearer stands before the value.
	scheme bool
}

// maxValue is the longest value that is looked for; a private key on one line fits.
const maxValue = 8 << 10

// assignments yields those whose name may hold a secret.
func assignments(s string, defined func(string) bool) iter.Seq[assignment] {
	return func(yield func(assignment) bool) {
		for _, sign := range []byte("=:") {
			for at := 0; ; at++ {
				n := strings.IndexByte(s[at:], sign)
				if n < 0 || at+n+3 >= len(s) {
					break
				}
				at += n
				name := nameBefore(s, at)
				if len(name) < 3 {
					continue
				}
				a := assignment{likelihood: byEnding(name)}
				// A diff's sign or grep's "FILE-12-" may stand before a variable.
				if variable := name[strings.LastIndexByte(name, '-')+1:]; defined(variable) {
					name, a.defined = variable, true
				} else if above := nameAbove(s, at, name); above != "" && defined(above) {
					name, a.defined = above, true
				}
				if sign == '=' && isShortForPassword(name) {
					a.likelihood = surely
				}
				if a.likelihood == unlikely && !a.defined || !a.readValue(s, at) {
					continue
				}
				a.Name = strings.TrimLeft(name, "-")
				if !yield(a) {
					return
				}
				at = a.To - 1
			}
		}
	}
}

// nameAbove returns the word that ends the line before a "value:", as in a list of names and values in YAML.
func nameAbove(s string, at int, name string) string {
	if name != "value" {
		return ""
	}
	before := s[max(at-2*maxName, 0):at]
	above := strings.TrimRight(before[:max(strings.LastIndexByte(before, '\n'), 0)], "\r\",")
	return nameBefore(above, len(above))
}

// definedWithoutSign finds the values of defined names in a Dockerfile's ENV NAME value and in XML's <NAME>value</NAME>.
func definedWithoutSign(s string, defined func(string) bool) (found []Match) {
	for _, opening := range [...]string{"ENV ", "</"} {
		for at := 0; ; {
			n := strings.Index(s[at:], opening)
			if n < 0 {
				break
			}
			start := at + n
			at = start + len(opening)
			m := Match{Name: s[at : at+span(s[at:], inIdentifier)]}
			if !defined(m.Name) {
				continue
			}
			if opening == "</" {
				from := max(start-maxValue, 0)
				m.From, m.To = from+strings.LastIndexAny(s[from:start], ">\n")+1, start
			} else if after := at + len(m.Name); strings.HasPrefix(s[after:], " ") {
				m.From, m.To, _ = valueAt(s, after+1)
			}
			if looksSecret(s[m.From:m.To]) {
				found = append(found, m)
			}
		}
	}
	return found
}

// isShortForPassword reports a name that means one only before "=", since "PASS: TestTotal" is no secret.
func isShortForPassword(name string) bool {
	return len(name) <= 6 && (strings.EqualFold(name, "pass") || strings.EqualFold(name, "pwd") || strings.EqualFold(name, "dbpass"))
}

// nameBefore returns the name that the sign at s[at] follows, or "".
func nameBefore(s string, at int) string {
	end := at
	for end > 0 && at-end < 40 && (s[end-1] == ' ' || s[end-1] == '\t') {
		end--
	}
	for end > 0 && at-end < 44 && closesName(s[end-1]) {
		end--
	}
	start := end
	for start > 0 && end-start <= maxName && inName(s[start-1]) {
		start--
	}
	if strings.HasSuffix(s[:start], "-masked:") { // it is the name in a mask
		return ""
	}
	return s[start:end]
}

func closesName(c byte) bool { return c == '"' || c == '\'' || c == ']' || c == '\\' || c == '*' }

// readValue finds the value after the sign at s[at], and reports whether there is one.
func (a *assignment) readValue(s string, at int) bool {
	if at+1 == len(s) || s[at+1] == s[at] || strings.HasPrefix(s[at:], "://") {
		return false
	}
	a.colon = s[at] == ':' && s[at+1] != '='
	a.spaced = at > 0 && s[at-1] == ' '
	at = skip(s, skip(s, at+1, "=>"), " \t")
	if a.colon { // as in "**Password:** value"
		at = skip(s, skip(s, at, "*"), " ")
	}
	if next := skip(s, at, "\r\n"); a.colon && next > at { // a value on the next line must look the part
		at, a.likelihood, a.defined = next, min(a.likelihood, maybe), false
	}
	for _, scheme := range [...]string{"Bearer ", "bearer ", "Basic ", "Token ", "token "} {
		if strings.HasPrefix(s[min(skip(s, at, `"'`), len(s)):], scheme) {
			at, a.scheme = skip(s, at, `"'`)+len(scheme), true
		}
	}
	a.From, a.To, a.quoted = valueAt(s, at)
	// In "a `Password:` prompt" the quote ends a string, and begins none.
	return a.To > a.From && s[a.From] != ' '
}

// skip returns the offset of the first byte from at on that is not in the set, looking only a little ahead.
func skip(s string, at int, set string) int {
	limit := min(len(s), at+40)
	for at < limit && strings.IndexByte(set, s[at]) >= 0 {
		at++
	}
	return at
}

// valueAt returns the span of the quoted or bare value that starts at s[at].
func valueAt(s string, at int) (from, to int, quoted bool) {
	var stops string
	if strings.HasPrefix(s[at:], `\"`) {
		at, stops, quoted = at+2, "\\\r\n", true
	} else if at < len(s) && (s[at] == '"' || s[at] == '\'' || s[at] == '`') {
		at, stops, quoted = at+1, s[at:at+1]+"\r\n", true
	}
	value := s[at:min(len(s), at+maxValue)]
	if !quoted {
		value = strings.TrimRight(value[:bareLength(value)], ".,;&)}")
	} else if n := strings.IndexAny(value, stops); n >= 0 {
		value = value[:n]
	}
	return at, at + len(value), quoted
}

// bareLength ends a value at white space, a quote or another name=value. Any other punctuation is a part of it.
func bareLength(s string) int {
	for i := range len(s) {
		switch s[i] {
		case ' ', '\t', '\r', '\n', '"', '\'', '`', '<', '>', '\\':
			return i
		case '&', ';', ',':
			if n := span(s[i+1:], inName); n > 0 && strings.HasPrefix(s[i+1+n:], "=") {
				return i
			}
		}
	}
	return len(s)
}

// certain reports a secret-looking value of a name that a private file defines, or a long random one of a name for a secret.
func (a assignment) certain(s string) bool {
	value := s[a.From:a.To]
	if !a.defined && (a.likelihood != surely || len(value) < 20 || !isRandom(value)) {
		return false
	}
	return looksSecret(value) && !mentionsSecret(value) && !a.isCode(s) && !isDocumented(value)
}

func (a assignment) possible(s string) bool {
	value := s[a.From:a.To]
	switch {
	case a.defined && a.certain(s):
		return true
	case a.isCode(s) || a.isProse(s) || isPath(value) || isDocumented(value):
		return false
	case all(value, text.IsDigit) && !strings.Contains(strings.ToLower(a.Name), "pass"):
		return false
	case isPlain(value) && ending(a.Name) == unlikely && !isShortForPassword(a.Name): // as in TOKEN_STORE=file
		return false
	case a.Name == "key" && a.colon && !a.quoted && strings.Contains(value, "-"): // a cache's or a map's
		return false
	}
	return couldBeSecret(value, a.likelihood)
}

// isProse reports a sentence that goes on after a colon, as in "password: must not be empty".
func (a assignment) isProse(s string) bool {
	value := s[a.From:a.To]
	isBareWord := !a.quoted && !a.scheme && all(value, text.IsLetter) && !isRandom(value)
	return a.colon && isBareWord && (len(value) < 8 || strings.HasPrefix(s[a.To:], " "))
}

// isCode reports a bare value that is an expression or a type, as in password = request.form['password'].
func (a assignment) isCode(s string) bool {
	if a.quoted || a.scheme {
		return false
	}
	value := strings.TrimLeft(s[a.From:a.To], "&*!@(:$")
	head := value[:span(value, inIdentifier)]
	after := s[a.To-len(value)+len(head):]
	inEnvFile := !a.colon && !a.spaced && !some(a.Name, text.IsLower)
	switch {
	case value == "" || text.HasAnyPrefix(value, "/^", ".*", ".+", "{", "["):
		return true
	case head == "" || text.IsDigit(head[0]) || len(head) >= 16 && isRandom(head):
		return false
	case text.HasAnyPrefix(after, "(", "[", "<", "{", "->", "::", "?.", "!(", `"`, "'") && (!some(head, text.IsDigit) || a.spaced || a.colon):
		// A quote may also be the end of a string that holds the whole assignment.
		return after[0] != '"' && after[0] != '\'' || len(head) <= 2
	case inEnvFile:
		return false
	case len(after) > 1 && after[0] == '.' && (text.IsLetter(after[1]) || after[1] == '_'):
		isKey := func(part string) bool {
			return len(part) >= 16 && isRandom(part) && isMixedCase(part) && !mentionsSecret(part)
		}
		return !slices.ContainsFunc(strings.Split(value, "."), isKey) || strings.HasSuffix(value, "Key")
	case head != strings.TrimRight(value, "!?"):
		return false
	}
	endsExpression := text.HasAnyPrefix(after, ",", ";", ")", "}", " }", "!", "?", " |", " =")
	return (!isRandom(head) || mentionsSecret(head)) && (a.spaced || endsExpression && (a.colon || !some(head, text.IsDigit)))
}

// isDocumented reports a key that a vendor's documentation gives as an example.
func isDocumented(value string) bool { return strings.Contains(value, "EXAMPLE") }
