package secret

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// likelihood is how surely a name holds a secret.
type likelihood int

const (
	unlikely likelihood = iota
	related             // it has a word for a secret, but is about something else, as TOKEN_ENCODING is
	maybe               // "key" or "token": only if the value looks the part
	surely
)

const maxName = 80

// settingWords end the names of what is no secret, even beside a word for one, as in TOKEN_FILE.
const settingWords = "file path dir directory folder name names url uri endpoint host hostname domain server port id ids arn type kind " +
	"length size count limit ttl timeout expiry expires expiration lifetime age rounds env environment var header prefix suffix " +
	"enabled enable disabled required error user username email from region zone bucket project model version branch image tag " +
	"level lang locale mode method provider driver algorithm alg issuer audience scope scopes alias ref policy format database schema " +
	"namespace label title description sha commit revision checksum digest etag fingerprint thumbprint lineage address cert certificate ca"

// qualifiers may follow the word that says what a variable is, as in DB_PASSWORD_PROD.
const qualifiers = "prod production staging stage dev development test local live sandbox old new previous primary secondary " +
	"base b hex value data raw v"

// byEnding judges a name in running text, where only its end can be trusted: passwordField is no password.
func byEnding(name string) likelihood {
	l := ending(name)
	// An environment variable may go on, as API_KEY_PROD does.
	if i := strings.LastIndexByte(name, '_'); l == unlikely && i > 0 && text.IsUpper(name[0]) {
		l = ending(name[:i])
		if l != unlikely && text.Listed(settingWords, strings.ToLower(name[i+1:])) {
			return unlikely
		}
	}
	return l
}

func ending(name string) likelihood {
	if len(name) < 3 || len(name) > maxName {
		return unlikely
	}
	// The last three letters rule out nearly every name.
	end := [3]byte{name[len(name)-3] | 0x20, name[len(name)-2] | 0x20, name[len(name)-1] | 0x20}
	switch string(end[:]) {
	case "ord", "swd", "ase", "ret", "key", "ass", "pwd", "\x7fpw", "-pw",
		"ion", "ken", "ial", "als", "kie", "rer", "sig", "ure", "uth", "dsn":
	default:
		return unlikely
	}
	var folded [maxName]byte
	for i := range len(name) {
		folded[i] = name[i] | 0x20
		if name[i] == '_' {
			folded[i] = '-'
		}
	}
	lower := string(folded[:len(name)])
	isVariable := text.IsUpper(name[len(name)-1])
	switch {
	case text.HasAnySuffix(lower, "password", "passwd", "passphrase", "secret", "apikey", "api-key", "secretkey", "secret-key",
		"accesskey", "access-key", "privatekey", "private-key", "accountkey", "key-base", "-pass", "-pwd", "-pw", "authorization"):
		return surely
	case text.HasAnySuffix(lower, "token", "credential", "credentials", "cookie"):
		if !strings.HasSuffix(lower, "cookie") && (isVariable || text.ContainsAny(lower, "auth", "access", "refresh", "api")) {
			return surely
		}
		return maybe
	case strings.HasSuffix(lower, "key"):
		if !text.ContainsAny(lower, "cache", "primary", "foreign", "sort", "public", "publishable", "idempotency") {
			return maybe
		}
	case lower == "bearer" || lower == "sig" || text.HasAnySuffix(lower, "signature", "auth", "-dsn"):
		return maybe
	}
	return unlikely
}

// bySettingName judges the name of a setting in a private file or the environment, mostly by its last word.
// harmless means that the name says the value is no secret, however it looks.
func bySettingName(name string) (l likelihood, harmless bool) {
	const (
		sureWords  = "password passwords passwd pass pwd pw passphrase passcode pin secret"
		maybeWords = "key keys token tokens secrets salt pepper signing auth credential credentials creds private mnemonic seed pat hmac"
	)
	parts := words(name)
	for len(parts) > 1 && text.Listed(qualifiers, parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return unlikely, false
	}
	has := func(list string) bool {
		return slices.ContainsFunc(parts, func(word string) bool { return text.Listed(list, word) })
	}
	last, whole := parts[len(parts)-1], strings.Join(parts, "_")
	switch {
	case text.HasAnySuffix(whole, "secret_id", "api_hash"):
		return related, false
	case text.Listed(settingWords, last) || strings.HasSuffix(whole, "certificate_authority"):
		return unlikely, true
	case text.Listed(sureWords, last) || strings.HasSuffix(last, "pass") && !text.Listed("bypass compass", last):
		return surely, false
	case has("public pub publishable anon") && !has("private secret"), text.HasAnySuffix(whole, "site_key", "sitekey"),
		last == "key" && has("cache sort primary foreign partition routing object storage project idempotency") &&
			!has("api access account secret"):
		return unlikely, true
	case ending(whole) != unlikely || text.Listed(maybeWords, last):
		return max(ending(whole), ending(name), maybe), false
	case has(sureWords) || has(maybeWords):
		return related, false
	}
	return unlikely, has("hash sha md uuid commit git release build revision vite")
}

// words splits a name or a value at anything but letters, and where a capital follows a small letter. They are in lower case.
func words(s string) []string {
	var found []string
	for i := 0; i < len(s); {
		if !text.IsLetter(s[i]) {
			i++
			continue
		}
		start := i
		for i++; i < len(s) && text.IsLetter(s[i]) && (text.IsLower(s[i]) || text.IsUpper(s[i-1])); {
			i++
		}
		found = append(found, strings.ToLower(s[start:i]))
	}
	return found
}

func inIdentifier(c byte) bool { return text.IsAlphanumeric(c) || c == '_' }
func inName(c byte) bool       { return inIdentifier(c) || c == '-' }

// span returns how many bytes at the start of s pass the test.
func span(s string, test func(byte) bool) int {
	n := 0
	for n < len(s) && test(s[n]) {
		n++
	}
	return n
}

func all(s string, test func(byte) bool) bool { return span(s, test) == len(s) }

func some(s string, test func(byte) bool) bool {
	return !all(s, func(c byte) bool { return !test(c) })
}
