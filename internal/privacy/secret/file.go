package secret

import (
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"enforce/internal/privacy/keyformat"
	"enforce/internal/text"
)

// Content is what a file that may be private holds.
type Content struct {
	// Values are its secrets, in each spelling that a program may print.
	Values []Value
	// Names are the variables that it keeps for secrets, whatever their values are today.
	Names []string
	// Weak means that it has what may be a secret but is too short or too common to be looked for:
	// PASSWORD=postgres, or a variable of which neither the name nor the value tells.
	Weak bool
	// Binary means that it is no text, as a key store is not.
	Binary bool
}

// Strong reports whether the file has a secret that cannot be a mere setting.
func (c Content) Strong() bool {
	return c.Binary || slices.ContainsFunc(c.Values, func(v Value) bool { return !v.Plain && !v.Doubtful })
}

// maxKeyFile is the size of the largest file in which a random value needs no name for a secret. Larger ones are data, full of ids.
const maxKeyFile = 64 << 10

// InFile examines the content of a file. Its path says what kind it is.
func InFile(file, content string) Content {
	if strings.IndexByte(content, 0) >= 0 {
		return Content{Binary: true}
	}
	r := newFileReader(file, content)
	if only := strings.TrimSpace(content); !r.source && isLoneSecret(only) {
		r.addNamed(r.label, only, surely)
	}
	for line := range strings.Lines(content) {
		r.readLine(strings.TrimSpace(line))
	}
	for _, m := range keyformat.Find(content) {
		for _, part := range strings.Fields(strings.ReplaceAll(content[m.From:m.To], `\n`, "\n")) {
			if len(part) >= 2*MinLength {
				r.add(m.Name, part)
			}
		}
	}
	return r.Content
}

// isLoneSecret reports content that is one word and no setting, as in a file that holds only a password.
func isLoneSecret(content string) bool {
	unpadded := strings.TrimRight(content, "=")
	return len(content) <= maxValue && !strings.ContainsAny(unpadded, " \t\r\n=:{[") && (unpadded == content || isRandom(unpadded) && !some(unpadded, isUnderscore)) &&
		!text.HasAnyPrefix(content, "#", "---") && !text.Listed("dotenv dotenv_if_exists source_up", content)
}

func isUnderscore(c byte) bool { return c == '_' }

type fileReader struct {
	Content
	seen map[string]bool
	// label names a secret that has no name of its own.
	label string
	// source, translation and small describe the file. In one that is only for secrets, any setting may be one.
	source, translation, small, onlySecrets bool
	// inPublicBlock means that the lines are those of a certificate or a public key.
	inPublicBlock bool
	// heading is the name to which a following "value" or bare line belongs.
	heading string
}

func newFileReader(file, content string) *fileReader {
	const sourceExtensions = ".go .py .rb .js .mjs .cjs .jsx .ts .tsx .php .java .kt .rs .c .h .cc .cpp .cs .swift .ex .exs .md .html .vue"
	folders := strings.Split(strings.ToLower(path.Dir(file)), "/")
	isLocale := func(folder string) bool {
		return text.Listed("locale locales _locales i18n l10n lang langs translations", folder)
	}
	return &fileReader{
		seen: map[string]bool{}, label: path.Base(file), small: len(content) <= maxKeyFile,
		source:      text.Listed(sourceExtensions, path.Ext(file)),
		translation: slices.ContainsFunc(folders[max(len(folders)-3, 0):], isLocale) && !strings.Contains(path.Base(file), "env"),
		onlySecrets: strings.Contains(content, "kind: Secret\n") || strings.Contains(content, "kind: Secret\r"),
	}
}

func (r *fileReader) readLine(line string) {
	if _, label, begins := strings.Cut(line, "-----BEGIN "); begins {
		r.inPublicBlock = !strings.Contains(label, "PRIVATE") && !strings.Contains(label, "OpenVPN")
	}
	if r.inPublicBlock || r.translation || text.HasAnyPrefix(line, "ssh-", "ecdsa-sha2-", "age1") {
		r.inPublicBlock = r.inPublicBlock && !strings.Contains(line, "-----END ")
		return
	}
	if text.Listed(".pgpass .htpasswd", r.label) && !strings.HasPrefix(line, "#") {
		r.addNamed(r.label, line[strings.LastIndexByte(line, ':')+1:], surely)
		return
	}
	// A secret that is commented out is still one, but a remark is no setting.
	uncommented := strings.TrimLeft(line, "#; ")
	isRemark := uncommented != line && !strings.Contains(line, "=")
	found := false
	for s := range settingsIn(uncommented) {
		found = true
		if !isRemark || looksSecret(s.value) {
			r.readSetting(s)
		}
	}
	r.readURLs(line, r.label, false)
	if name, rest, _ := strings.Cut(strings.TrimPrefix(uncommented, "export "), "="); strings.Trim(rest, `"'`) == "" {
		r.noteName(name)
	}
	switch opened := strings.TrimRight(uncommented, " {[|>-"); {
	case strings.HasSuffix(opened, ":"):
		r.heading = nameBefore(opened, len(opened)-1)
	case !found && !r.source && r.small:
		r.readBareLine(strings.Trim(uncommented, `"',- `))
	}
}

// readBareLine takes a line that is only a random word for a part of a key.
func (r *fileReader) readBareLine(word string) {
	l, harmless := bySettingName(r.heading)
	if !harmless && len(word) >= 2*MinLength && looksSecret(word) && isRandom(word) && (l != unlikely || isMixedCase(word)) {
		r.add(cmp.Or(r.heading, r.label), word)
	}
}

func isMixedCase(s string) bool { return some(s, isLower) && some(s, isUpper) }

func (r *fileReader) readSetting(s setting) {
	switch lower := strings.ToLower(s.name); {
	case lower == "value" && r.heading != "":
		s.name = r.heading
	case (lower == "name" || lower == "key") && !s.variable && all(s.value, inName) && isPlain(s.value):
		r.heading = s.value // as in "- name: DB_PASSWORD", with the value to come
		return
	}
	l, harmless := bySettingName(s.name)
	if r.onlySecrets && !harmless && text.Listed("data stringData", r.heading) {
		l = max(l, maybe)
		r.addDecoded(s)
	}
	r.noteName(s.name)
	switch {
	case strings.Contains(s.value, "://"):
		r.readURLs(s.value, s.name, s.variable || l != unlikely || strings.Contains(strings.ToLower(s.name), "hook"))
	case isBareLogin(s.value):
		r.readURLs("://"+s.value, s.name, false)
	case s.code && (r.source || strings.HasSuffix(s.value, ")") || strings.Contains(s.value, ".") && isPlain(s.value)), harmless:
	case l != unlikely && !s.variable && isWording(s.value):
		r.Weak = true
	case l != unlikely:
		r.addNamed(s.name, s.value, l)
	case r.small && !r.source && looksSecret(s.value) && needsNoName(s):
		r.add(s.name, s.value)
		r.keepName(s.name)
	case s.variable && !some(s.name, isLower):
		r.addDoubtful(s)
	}
}

// addDoubtful takes a variable that could be anything: a password of a few words, or a cluster's name.
func (r *fileReader) addDoubtful(s setting) {
	if len(s.value) < MinLength || isReference(s.value) || isPath(s.value) || !some(s.value, isLetter) {
		return
	}
	r.Weak = true
	if len(s.value) >= 10 && !all(s.value, isLetter) && !strings.ContainsAny(s.value, "/. ") && !isPlaceholder(s.value) && !r.seen[s.value] {
		r.Values = append(r.Values, Value{Name: s.name, Text: s.value, Plain: true, Doubtful: true})
	}
}

// isBareLogin reports a connection string without a scheme, such as user:password@tcp(host)/db.
func isBareLogin(value string) bool {
	user, rest, _ := strings.Cut(value, ":")
	return user != "" && all(user, inName) && strings.Contains(rest, "@tcp(")
}

// needsNoName reports a value that is a secret by its looks alone. Outside an env file, one in hexadecimal is more often an id.
func needsNoName(s setting) bool {
	if len(s.value) < 10 || isUUID(s.value) || strings.ContainsAny(s.value, ",;") || strings.Contains(s.value, ".") && !isMixedCase(s.value) {
		return false
	}
	if s.variable {
		return isRandom(s.value) || isMixedCase(s.value) && some(s.value, isDigit) && !strings.ContainsAny(s.value, "/.:")
	}
	return len(s.value) >= 2*MinLength && isRandom(s.value) && isMixedCase(s.value)
}

// isWording reports a label or a sentence for people, such as "Passwort" or "Forgot your password?".
func isWording(value string) bool {
	first, _ := utf8.DecodeRuneInString(value)
	isCapitalised := len(value) > 1 && isUpper(value[0]) && all(value[1:], isLower)
	return first >= utf8.RuneSelf || isCapitalised || strings.Contains(value, " ") && !isRandom(value)
}

// addNamed takes the value of a name for a secret.
func (r *fileReader) addNamed(name, value string, l likelihood) {
	switch {
	case value == "" || isKeyword(value) || isReference(value) || isPath(value) || text.Listed("{ [ | > |- >- ~", value):
	case strings.HasPrefix(value, "-----BEGIN"): // the lines of its body are taken one by one
	case len(value) < MinLength || isPlaceholder(value) || l == maybe && isPlain(value) && (len(value) < 2*MinLength || all(value, isDigit)):
		r.Weak = r.Weak || l == surely || byEnding(name) != unlikely
	default:
		r.add(name, value)
	}
}

// addDecoded takes what a Kubernetes secret has in base64.
func (r *fileReader) addDecoded(s setting) {
	decoded, err := base64.StdEncoding.DecodeString(s.value)
	if value := strings.TrimSpace(string(decoded)); err == nil && utf8.ValidString(value) && text.Plain(value) == value && looksSecret(value) {
		r.add(s.name, value)
	}
}

func (r *fileReader) readURLs(s, name string, withPath bool) {
	for u := range urls(s) {
		if login, ok := u.login(s); ok {
			password := s[login.From:login.To]
			r.addNamed(name, password, surely)
			r.addNamed(name, percentDecoded(password), surely)
		}
		for _, token := range u.pathTokens(s) {
			if withPath && looksSecret(token) {
				r.add(name, token)
			}
		}
	}
}

// add keeps a value as it is written, as a program reads it, and as JSON and URLs spell that.
func (r *fileReader) add(name, written string) {
	value := written
	if unescaped, err := strconv.Unquote(`"` + written + `"`); err == nil {
		value = unescaped
	}
	quoted := strconv.Quote(value)
	for _, spelling := range [...]string{written, value, quoted[1 : len(quoted)-1], percentEncoded(value)} {
		if len(spelling) >= MinLength && len(spelling) <= maxValue && !strings.Contains(spelling, "\n") && !r.seen[spelling] {
			r.seen[spelling] = true
			r.Values = append(r.Values, Value{Name: name, Text: spelling, Plain: isPlain(value)})
		}
	}
}

func (r *fileReader) noteName(name string) {
	if l, _ := bySettingName(name); l != unlikely {
		r.keepName(name)
	}
}

// keepName leaves out a single word such as "password" or "KEY", which any code uses too.
func (r *fileReader) keepName(name string) {
	isDistinct := len(words(name)) > 1 || !some(name, isLower) && len(name) >= 6
	if isDistinct && len(name) <= maxName && all(name, inIdentifier) && !isRandom(name) && !slices.Contains(r.Names, name) {
		r.Names = append(r.Names, name)
	}
}
