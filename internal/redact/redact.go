// Package redact removes secrets from text before it is stored or shown.
//
// It knows a secret by its shape (a vendor's prefix, a PEM block, a URL's
// password) or by the name it is given. It is one pass without regular
// expressions, which a hook has no time to compile.
package redact

import (
	"strings"

	"enforce/internal/text"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// String returns s with each secret replaced by [Mark]. It keeps the number of lines.
func String(s string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(s); {
		if !isWord(s[i]) {
			i++
			continue
		}
		start := i
		for i < len(s) && isWord(s[i]) {
			i++
		}
		from, to := secretAt(s, start, i)
		if to <= from {
			continue
		}
		out.WriteString(s[done:from])
		out.WriteString(Mark)
		out.WriteString(strings.Repeat("\n", strings.Count(s[from:to], "\n")))
		done, i = to, to
	}
	if done == 0 {
		return s
	}
	out.WriteString(s[done:])
	return out.String()
}

// Line is [text.Line] of the redacted text. Redacting comes first, because a
// secret that is cut or coloured may lose its shape.
func Line(s string, n int) string {
	return text.Line(String(text.Plain(text.Clip(s, 8*n+4096))), n)
}

func isWord(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '-'
}

// secretAt returns the span of the secret that the word s[start:end] is or introduces.
func secretAt(s string, start, end int) (from, to int) {
	word, rest := s[start:end], s[end:]
	if len(word) >= minToken {
		if n := tokenLen(word, rest); n > 0 {
			return start, start + n
		}
	}
	if len(rest) < 2 {
		return 0, 0
	}
	switch rest[0] {
	case ':':
		if strings.HasPrefix(rest, "://") {
			from, to = urlSecret(rest)
			break
		}
		from, to = assigned(word, rest)
	case '=', '"', '\'', '\\':
		from, to = assigned(word, rest)
	case ' ', '\t':
		if rest[1] == '=' || rest[1] == ':' || rest[1] == ' ' {
			from, to = assigned(word, rest)
		} else {
			from, to = introduced(word, rest)
		}
	}
	return end + from, end + to
}

// assigned finds the value in NAME=value, "name": "value" and name: value.
func assigned(name, rest string) (from, to int) {
	after := strings.TrimLeft(strings.TrimLeft(rest[:min(len(rest), 40)], `\"'`), " \t")
	if after == "" || after[0] != '=' && after[0] != ':' || text.HasAnyPrefix(after, "==", "::") {
		return 0, 0
	}
	strength := secretName(name)
	if strength == harmless {
		return 0, 0
	}
	at := min(len(rest), 40) - len(after) + 1
	if at < len(rest) && (rest[at] == '=' || rest[at] == '>') { // := and =>
		at++
	}
	at = len(rest) - len(strings.TrimLeft(rest[at:], " \t"))
	schemed := false
	for _, scheme := range [...]string{"Bearer ", "bearer ", "Basic ", "Token ", "token "} {
		if strings.HasPrefix(rest[at:], scheme) {
			at, schemed = at+len(scheme), true
		}
	}
	from, to, quoted := valueAt(rest, at)
	value := rest[from:to]
	// In "password: must not be empty" a sentence goes on; nothing is assigned.
	prose := after[0] == ':' && !quoted && !schemed && isProse(value) && (len(value) < 8 || strings.HasPrefix(rest[to:], " "))
	if prose || !couldBeSecret(value, strength) {
		return 0, 0
	}
	return from, to
}

// introduced finds a secret that follows its label after a space.
func introduced(word, rest string) (from, to int) {
	switch {
	case word == "-----BEGIN":
		return privateKey(rest)
	case word == "-u" || word == "--user":
		from, to, _ = valueAt(rest, 1)
		if user, password, ok := strings.Cut(rest[from:to], ":"); ok && strings.Trim(password, "0123456789") != "" && couldBeSecret(password, certain) {
			return from + len(user) + 1, to
		}
	case word == "mysql" || word == "mysqldump" || word == "mariadb" || word == "sshpass":
		line, _, _ := strings.Cut(rest[:min(len(rest), 512)], "\n")
		if i := strings.Index(line, " -p"); i >= 0 {
			if word == "sshpass" && strings.HasPrefix(line[i+3:], " ") {
				i++
			}
			from, to, _ = valueAt(rest, i+3)
			return from, to
		}
	case strings.HasPrefix(word, "--"):
		from, to, _ = valueAt(rest, 1)
		if value := rest[from:to]; !strings.HasPrefix(value, "-") && couldBeSecret(value, secretName(word)) {
			return from, to
		}
	case isLabel(word):
		from, to, _ = valueAt(rest, len(rest)-len(strings.TrimPrefix(rest[1:], "is ")))
		to = from + len(strings.TrimRight(rest[from:to], ".!?"))
		if value := rest[from:to]; len(value) >= 6 && looksRandom(value) && couldBeSecret(value, secretName(word)) {
			return from, to
		}
	}
	return 0, 0
}

// isLabel reports whether a person might write a secret after the word, as in "the password is ...".
func isLabel(word string) bool {
	switch len(word) {
	case 3, 5, 6, 8, 10:
		switch word[0] | 0x20 {
		case 'p', 't', 's', 'k', 'b':
			return text.Listed("password passphrase token secret key bearer", strings.ToLower(word))
		}
	}
	return len(word) > 6 && strings.IndexByte(word, '_') > 0 && secretName(word) == certain
}

// valueAt returns the span of the quoted or bare value that starts at s[at].
func valueAt(s string, at int) (from, to int, quoted bool) {
	stops := " \t\r\n\"'`,;&<>)}\\"
	if strings.HasPrefix(s[at:], `\"`) {
		at, stops, quoted = at+2, "\\\r\n", true
	} else if at < len(s) && (s[at] == '"' || s[at] == '\'' || s[at] == '`') {
		at, stops, quoted = at+1, s[at:at+1]+"\r\n", true
	}
	n := strings.IndexAny(s[at:], stops)
	if n < 0 {
		n = len(s) - at
	}
	return at, at + n, quoted
}

// urlSecret finds the password in "://user:password@host", or the key in a webhook's path.
func urlSecret(rest string) (from, to int) {
	from = len("://")
	for _, hook := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		if strings.HasPrefix(rest[from:], hook) {
			from, to, _ = valueAt(rest, from+len(hook))
			return from, to
		}
	}
	host := rest[from:]
	if n := strings.IndexAny(host, "/ \t\r\n\"'"); n >= 0 {
		host = host[:n]
	}
	at := strings.LastIndexByte(host, '@')
	if at < 0 {
		return 0, 0
	}
	if colon := strings.IndexByte(host[:at], ':'); colon >= 0 {
		if !couldBeSecret(host[colon+1:at], certain) {
			return 0, 0
		}
		return from + colon + 1, from + at
	}
	if at < minToken { // a user's name, as in git@host
		return 0, 0
	}
	return from, from + at
}

// MaxKey is the longest that a PEM private key can be, with room for a prefix on each line.
const MaxKey = 16 << 10

// privateKey finds the body of a PEM private key; without its end, the base64 that follows.
func privateKey(rest string) (from, to int) {
	label, _, ok := strings.Cut(rest[:min(len(rest), 64)], "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return 0, 0
	}
	from = len(label) + len("-----")
	body := rest[from:min(len(rest), MaxKey)]
	if n := strings.Index(body, "-----END"); n >= 0 {
		return from, from + n
	}
	to = from
	for word := range strings.FieldsSeq(body) {
		if len(word) < minToken {
			break
		}
		to += strings.Index(rest[to:], word) + len(word)
	}
	return from, to
}
