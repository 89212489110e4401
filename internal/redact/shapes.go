package redact

import (
	"strings"

	"enforce/internal/text"
)

const minToken = 20

// Vendors' keys start with these. Those of the second list also start ordinary names.
const (
	surePrefixes = "AIza AGE-SECRET-KEY- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gsk_ sk-ant- sk-proj- sk_live_ sk_test_ rk_live_ " +
		"xoxb- xoxp- xoxa- xoxs- xapp- whsec_ shpat_ dop_v1_ dckr_pat_ pypi-AgE lin_api_"
	weakPrefixes = "sk- npm_ hf_ xai- sbp_ pplx-"
)

func startsWithOneOf(word, prefixes string) bool {
	if !strings.Contains(prefixes, word[:3]) {
		return false
	}
	for prefix := range strings.SplitSeq(prefixes, " ") {
		if strings.HasPrefix(word, prefix) {
			return true
		}
	}
	return false
}

// tokenLen returns the length of the vendor's token that starts with word, or 0.
func tokenLen(word, rest string) int {
	switch {
	case strings.HasPrefix(word, "eyJ") && strings.HasPrefix(rest, "."): // a JWT has dotted parts
		return len(word) + dottedLen(rest)
	case len(word) == 20 && text.HasAnyPrefix(word, "AKIA", "ASIA") && strings.ToUpper(word) == word,
		startsWithOneOf(word, surePrefixes), startsWithOneOf(word, weakPrefixes) && hasLongRun(word):
		return len(word)
	}
	return 0
}

func dottedLen(s string) int {
	n := 0
	for n < len(s) && (isWord(s[n]) || s[n] == '.') {
		n++
	}
	return len(strings.TrimRight(s[:n], "."))
}

// hasLongRun tells a key from a name that only starts like one, such as npm_package_version.
func hasLongRun(word string) bool {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= 16 {
			return true
		}
	}
	return false
}

// strength is how surely a name holds a secret.
type strength int

const (
	harmless strength = iota
	likely            // "key" or "token": only if the value looks the part
	certain
)

// secretName also looks past a last part such as the PROD of API_KEY_PROD.
func secretName(name string) strength {
	s := endsLikeSecret(name)
	if i := strings.LastIndexByte(name, '_'); s == harmless && i > 0 && name[0] < 'a' {
		if s = endsLikeSecret(name[:i]); s != harmless && text.Listed("FILE PATH DIR NAME URL URI ID TYPE LENGTH SIZE COUNT LIMIT TTL ENV VAR HEADER ENABLED REQUIRED ERROR", name[i+1:]) {
			return harmless
		}
	}
	return s
}

func endsLikeSecret(name string) strength {
	if len(name) < 3 || len(name) > 80 {
		return harmless
	}
	// The last three letters rule out nearly every name.
	end := [3]byte{name[len(name)-3] | 0x20, name[len(name)-2] | 0x20, name[len(name)-1] | 0x20}
	switch string(end[:]) {
	case "ord", "swd", "ase", "ret", "key", "ass", "pwd", "\x7fpw", "-pw", "ion", "ken", "ial", "als", "kie", "rer", "sig", "ure", "uth", "dsn":
	default:
		return harmless
	}
	var buf [80]byte
	for i := range len(name) {
		if buf[i] = name[i] | 0x20; name[i] == '_' {
			buf[i] = '-'
		}
	}
	lower := string(buf[:len(name)])
	upper := name[len(name)-1] < 'a'
	switch {
	case text.HasAnySuffix(lower, "password", "passwd", "passphrase", "secret", "apikey", "api-key", "secretkey", "secret-key",
		"accesskey", "access-key", "privatekey", "private-key", "accountkey", "key-base", "-pass", "-pwd", "-pw", "authorization"):
		return certain
	case text.HasAnySuffix(lower, "token", "credential", "credentials", "cookie"):
		if upper || text.ContainsAny(lower, "auth", "access", "refresh", "api") {
			return certain
		}
		return likely
	case strings.HasSuffix(lower, "key"):
		if upper || !text.ContainsAny(lower, "cache", "primary", "foreign", "sort", "public") {
			return likely
		}
	case lower == "bearer" || lower == "sig" || text.HasAnySuffix(lower, "signature", "auth", "-dsn"):
		return likely
	}
	return harmless
}

// couldBeSecret rules out references, placeholders and values too plain for a name of this strength.
func couldBeSecret(value string, s strength) bool {
	if s == harmless || len(value) < 3 || text.HasAnyPrefix(value, "$", "{", "[", "<", "***", "process.env", "os.") ||
		text.Listed("true false null nil none undefined string str", strings.ToLower(value)) {
		return false
	}
	return s == certain || len(value) >= 12 && looksRandom(value) && !text.HasAnyPrefix(value, "/", "./", "~/") && !strings.ContainsAny(value, "{:")
}

// isCall reports code such as hash(input or cfg.get(.
func isCall(value string) bool {
	name, _, ok := strings.Cut(value, "(")
	return ok && !looksRandom(name)
}

// looksRandom reports whether value mixes letters with digits, or changes case more often than words do.
func looksRandom(value string) bool {
	var digits, letters, turns int
	for i := range len(value) {
		switch c := value[i]; {
		case c-'0' < 10:
			digits++
		case c|0x20-'a' < 26:
			letters++
			if i > 0 && (c^value[i-1])&0x20 != 0 {
				turns++
			}
		}
	}
	return letters > 0 && digits > 0 || turns > len(value)*2/5 || len(value) >= 32 && letters == len(value)
}

func isProse(value string) bool {
	return strings.TrimFunc(value, func(r rune) bool { return 'a' <= r && r <= 'z' || r == '.' }) == ""
}
