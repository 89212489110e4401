package redact

import (
	"strings"

	"enforce/internal/text"
)

// skip returns the offset of the first byte from at on that is not in the set, looking only a little ahead.
func skip(s string, at int, set string) int {
	for limit := min(len(s), at+40); at < limit && strings.IndexByte(set, s[at]) >= 0; {
		at++
	}
	return at
}

// assigned finds the value in NAME=value, "name": "value", name: value and env["NAME"] = value.
func assigned(name, rest string) (from, to int) {
	at := 0
	if rest[0] != ':' && rest[0] != '=' {
		at = skip(rest, skip(rest, 0, `\"']*`), " \t")
	}
	if at+1 >= len(rest) || rest[at] != '=' && rest[at] != ':' || rest[at+1] == rest[at] {
		return 0, 0
	}
	colon := rest[at] == ':' && rest[at+1] != '='
	strength := secretName(name)
	if !colon && len(name) <= 6 && text.Listed("pass dbpass pwd", strings.ToLower(name)) && !text.HasAnyPrefix(rest[at+1:], "/", "~") { // but not "PASS: TestX"
		strength = certain
	}
	if strength == harmless {
		return 0, 0
	}
	at = skip(rest, skip(rest, at+1, "=>*"), " \t")
	if next := skip(rest, at, "\r\n"); colon && next > at { // a value on the next line must look the part
		at, strength = next, likely
	}
	schemed := false
	for _, scheme := range [...]string{"Bearer ", "bearer ", "Basic ", "Token ", "token "} {
		if strings.HasPrefix(rest[at:], scheme) {
			at, schemed = at+len(scheme), true
		}
	}
	from, to, quoted := valueAt(rest, at)
	value := rest[from:to]
	// In "password: must not be empty" a sentence goes on, and in "password = hash(input)" code does.
	prose := colon && !schemed && isProse(value) && (len(value) < 8 || strings.HasPrefix(rest[to:], " "))
	if !quoted && (prose || isCall(value)) || !couldBeSecret(value, strength) || strings.Trim(value, "0123456789") == "" && !strings.Contains(strings.ToLower(name), "pass") {
		return 0, 0
	}
	return from, to
}

// introduced finds a secret that follows its label after a space.
func introduced(word, rest string) (from, to int) {
	switch word {
	case "-----BEGIN":
		return privateKey(rest)
	case "-u", "--user":
		from, to, _ = valueAt(rest, 1)
		if user, password, ok := strings.Cut(rest[from:to], ":"); ok && strings.Trim(password, "0123456789") != "" && couldBeSecret(password, certain) {
			return from + len(user) + 1, to
		}
		return 0, 0
	case "mysql", "mysqldump", "mariadb":
		return flagValue(rest, " -p")
	case "sshpass", "login":
		return flagValue(rest, " -p ")
	case "redis-cli":
		return flagValue(rest, " -a ")
	case "BY": // SQL's IDENTIFIED BY
		if from, to, quoted := valueAt(rest, 1); quoted && rest[1] == '\'' && to-from > 3 {
			return from, to
		}
		return 0, 0
	}
	strength := secretName(word)
	if strength == harmless || strength == likely && word[0] != '-' && !text.Listed("key token bearer", strings.ToLower(word)) && !strings.Contains(word, "_") {
		return 0, 0
	}
	if strings.HasPrefix(word, "--") {
		if from, to, _ = valueAt(rest, 1); strings.HasPrefix(rest[from:], "-") || !couldBeSecret(rest[from:to], strength) {
			return 0, 0
		}
		return from, to
	}
	at := 1 // as in "the password is ..."
	if text.HasAnyPrefix(rest, " is ", " is:") {
		at = skip(rest, len(" is"), ": \r\n")
	}
	from, to, _ = valueAt(rest, at)
	if value := rest[from:to]; len(value) >= 6 && looksRandom(value) && !isCall(value) && couldBeSecret(value, strength) {
		return from, to
	}
	return 0, 0
}

// flagValue finds what follows a flag on this line.
func flagValue(rest, flag string) (from, to int) {
	line, _, _ := strings.Cut(rest[:min(len(rest), 512)], "\n")
	if i := strings.Index(line, flag); i >= 0 {
		if from, to, _ = valueAt(rest, i+len(flag)); couldBeSecret(rest[from:to], certain) {
			return from, to
		}
	}
	return 0, 0
}

// maxValue is the longest value that is looked for; a certificate on one line fits.
const maxValue = 8 << 10

// valueAt returns the span of the quoted or bare value that starts at s[at].
func valueAt(s string, at int) (from, to int, quoted bool) {
	stops := " \t\r\n\"'`<>\\"
	if strings.HasPrefix(s[at:], `\"`) {
		at, stops, quoted = at+2, "\\\r\n", true
	} else if at < len(s) && (s[at] == '"' || s[at] == '\'' || s[at] == '`') {
		at, stops, quoted = at+1, s[at:at+1]+"\r\n", true
	}
	value := s[at:min(len(s), at+maxValue)]
	if n := strings.IndexAny(value, stops); n >= 0 {
		value = value[:n]
	}
	if !quoted {
		// Punctuation inside a bare value is part of it, unless another name=value follows.
		if equals := strings.IndexByte(value, '='); equals > 0 {
			if n := strings.LastIndexAny(value[:equals], "&;,"); n >= 0 {
				value = value[:n]
			}
		}
		value = strings.TrimRight(value, ".,;&)}")
	}
	return at, at + len(value), quoted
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
	address := rest[from:min(len(rest), 512)]
	if strings.IndexByte(address, '@') < 0 {
		return 0, 0
	}
	if n := strings.IndexAny(address, " \t\r\n\"'"); n >= 0 {
		address = address[:n]
	}
	host, _, _ := strings.Cut(address, "/")
	at := strings.LastIndexByte(host, '@')
	colon := strings.IndexByte(host, ':')
	if at < 0 && colon > 0 && host[0] != '[' && strings.Trim(host[colon+1:], "0123456789") != "" { // no port, so the slash is in the password
		at = strings.IndexByte(address, '@')
	}
	switch {
	case 0 <= colon && colon < at && couldBeSecret(address[colon+1:at], certain):
		return from + colon + 1, from + at
	case at >= minToken && (colon < 0 || colon > at): // longer than a user's name, as in git@host
		return from, from + at
	}
	return 0, 0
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
