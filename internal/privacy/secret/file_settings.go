package secret

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"enforce/internal/text"
)

// readSetting takes a setting's value if its name or its looks make it a secret.
func (r *fileReader) readSetting(s setting) {
	switch lower := strings.ToLower(s.name); {
	case lower == "value" && r.heading != "":
		s.name = r.heading
	case (lower == "name" || lower == "key") && !s.variable && all(s.value, inName) && isPlain(s.value):
		r.heading = s.value // as in "- name: DB_PASSWORD", with the value to come
		return
	}
	if _, fallback, ok := strings.Cut(s.value, ":-"); ok && strings.HasPrefix(s.value, "${") { // as in ${DB_PASSWORD:-value}
		s.value = strings.TrimSuffix(fallback, "}")
	}
	l, harmless := bySettingName(s.name)
	if r.onlySecrets && !harmless && text.Listed("data stringData", r.heading) {
		l = surely
		r.addDecoded(s)
	}
	if s.outer != "" { // its name is a part of a value, and may be one of a password
		s.name = s.outer
	}
	r.noteName(s.name)
	switch {
	case strings.Contains(s.value, "://"):
		r.readURLs(s, l)
	case isBareLogin(s.value):
		r.readLogins("://"+s.value, s.name)
	case harmless || s.code && r.source:
	case l >= maybe && !s.variable && isWording(s.value), l == maybe && some(s.name, text.IsLower) && isSlug(s.value):
		r.Weak = true
	case l >= maybe:
		r.addNamed(s.name, s.value, l)
		r.addParts(s)
	case r.small && !r.source && looksSecret(s.value) && r.needsNoName(s, l):
		r.add(Value{Name: s.name, Text: s.value, Unnamed: l == unlikely && !r.forCredentials || !isRandom(s.value)})
		r.keepName(s.name)
	case s.variable && !some(s.name, text.IsLower):
		r.addDoubtful(s)
	}
}

// isBareLogin reports a connection string without a scheme, such as user:password@tcp(host)/db.
func isBareLogin(value string) bool {
	user, rest, _ := strings.Cut(value, ":")
	return user != "" && all(user, inName) && strings.Contains(rest, "@tcp(")
}

// isWording reports a label or a sentence for people, such as "Passwort" or "Forgot your password?".
func isWording(value string) bool {
	if value == "" || isRandom(value) {
		return false
	}
	isCapitalised := text.IsUpper(value[0]) && (all(value[1:], text.IsLower) || strings.Contains(value, " "))
	return value[0] >= utf8.RuneSelf || isCapitalised
}

// isSlug reports a name such as deployer-2024.
func isSlug(value string) bool {
	return !some(value, text.IsUpper) && !hasSymbol(value) && !isRandom(value)
}

// isVariableName reports a value such as STRIPE_WEBHOOK_SECRET, which says where a secret is.
func isVariableName(value string) bool {
	return all(value, inIdentifier) && !some(value, text.IsLower) && strings.Contains(value, "_") && !isRandom(value)
}

// needsNoName reports a value that is a secret by its looks alone.
func (r *fileReader) needsNoName(s setting, l likelihood) bool {
	const commitLength = 40
	value := s.value
	switch {
	case isUUID(value):
		return l == related
	case len(value) < 10 || strings.ContainsAny(value, ",;") || strings.Contains(value, ".") && !isMixedCase(value):
		return false
	case isRandom(value) && isMixedCase(value):
		return s.variable || len(value) >= 2*MinLength
	case isRandom(value): // in hexadecimal it is as often an id or a hash
		return len(value) >= 20 && (l == related || r.forCredentials && !s.variable || s.variable && len(value) != commitLength)
	}
	// A person's password has a symbol, or capitals where a name would not.
	hasOddCapital := text.IsLower(value[0]) && some(value, text.IsUpper) && strings.ContainsAny(value, "-_")
	likePassword := hasSymbol(value) || hasOddCapital || l == related && isMixedCase(value)
	return s.variable && likePassword && some(value, text.IsDigit) && !strings.ContainsAny(value, "/.:")
}

// addNamed takes the value of a name for a secret.
func (r *fileReader) addNamed(name, value string, l likelihood) {
	switch {
	case value == "" || isKeyword(value) || isReference(value) || isPath(value) || isVariableName(value):
	case text.Listed("{ [ | > |- >- ~", value) || strings.HasPrefix(value, "-----BEGIN"): // what follows is taken line by line
	case isPlaceholder(value) && l == surely && hasSymbol(value) && isMixedCase(value): // easy to guess, and yet someone's
		r.add(Value{Name: name, Text: value, Plain: true})
	case len(value) < MinLength || isPlaceholder(value) || l == maybe && isPlainName(value):
		r.Weak = true
	default:
		r.add(Value{Name: name, Text: value, Plain: isPlain(value)})
	}
}

// isPlainName reports what a "key" or a "token" is when it is no secret: a short name, a number, or words about one.
func isPlainName(value string) bool {
	return isPlain(value) && (len(value) < 2*MinLength || all(value, text.IsDigit) || mentionsSecret(value))
}

// addParts takes each secret of a list, and the one that follows a user's name or a prefix: admin:VALUE, neo4j/VALUE, base64:VALUE.
func (r *fileReader) addParts(s setting) {
	const longestPrefix = 20
	if !looksSecret(s.value) && !strings.Contains(s.value, ", ") {
		return
	}
	for part := range strings.SplitSeq(s.value, ",") {
		part = strings.TrimSpace(part)
		prefix := part[:span(part, func(c byte) bool { return inName(c) && !text.IsUpper(c) })]
		if rest := part[len(prefix):]; len(prefix) >= 3 && len(prefix) <= longestPrefix && text.HasAnyPrefix(rest, ":", "/") {
			part = rest[1:]
		}
		if looksSecret(part) {
			r.add(Value{Name: s.name, Text: part})
		}
	}
}

// addDoubtful takes a variable that could be anything: a password of a few words, or a cluster's name.
func (r *fileReader) addDoubtful(s setting) {
	if len(s.value) < MinLength || isReference(s.value) || isPath(s.value) || !some(s.value, text.IsLetter) {
		return
	}
	r.Weak = true
	if len(s.value) >= 10 && !all(s.value, text.IsLetter) && !strings.ContainsAny(s.value, "/. ") && !isPlaceholder(s.value) {
		r.Values = append(r.Values, Value{Name: s.name, Text: s.value, Plain: true, Doubtful: true})
	}
}

// addDecoded takes what a Kubernetes secret has in base64.
func (r *fileReader) addDecoded(s setting) {
	decoded, err := base64.StdEncoding.DecodeString(s.value)
	value := strings.TrimSpace(string(decoded))
	if err == nil && utf8.ValidString(value) && text.Plain(value) == value && looksSecret(value) {
		r.add(Value{Name: s.name, Text: value})
	}
}

func (r *fileReader) readLogins(s, name string) {
	for u := range urls(s) {
		if login, ok := u.login(s); ok {
			password := s[login.From:login.To]
			r.addNamed(name, password, surely)
			r.addNamed(name, percentDecoded(password), surely)
		}
	}
}

// readURLs also takes a token in a URL's path. Without a telling name it may be the id of a public document.
func (r *fileReader) readURLs(s setting, l likelihood) {
	r.readLogins(s.value, s.name)
	named := l != unlikely || isHook(s.name)
	if !named && !s.variable {
		return
	}
	for u := range urls(s.value) {
		for _, token := range u.pathTokens(s.value) {
			r.add(Value{Name: s.name, Text: token, Unnamed: !named})
		}
	}
}

func isHook(name string) bool { return strings.Contains(strings.ToLower(name), "hook") }

// add keeps a value in each of its spellings.
func (r *fileReader) add(v Value) {
	for _, spelling := range spellings(v.Text) {
		if !r.seen[spelling] {
			r.seen[spelling] = true
			v.Text = spelling
			r.Values = append(r.Values, v)
		}
	}
}
