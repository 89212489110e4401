package secret

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"enforce/internal/privacy/keyformat"
	"enforce/internal/text"
)

// FileSecrets is what a file that may be private holds.
type FileSecrets struct {
	// Values are its secrets, in each spelling that a program may print.
	Values []Value
	// Names are the variables that it keeps for secrets, whatever their values are today.
	Names []string
	// Weak means that it has what may be a secret but is too short or too common to be looked for:
	// PASSWORD=postgres, or a variable of which neither the name nor the value tells.
	Weak bool
	// Opaque means that not all of it could be read: it is no text, as a key store is not, or it has too many settings.
	Opaque bool
}

// Strong reports whether the file has a secret that cannot be a mere setting.
func (c FileSecrets) Strong() bool {
	return c.Opaque || slices.ContainsFunc(c.Values, func(v Value) bool { return !v.Plain && !v.Unnamed })
}

// maxKeyFile is the size of the largest file in which a random value needs no name for a secret. Larger ones are data, full of ids.
const maxKeyFile = 64 << 10

// A file with more values is a table of data, and every call would pay for knowing it all.
// One with more lines and settings could not be read within a hook's deadline.
const (
	maxValues = 10_000
	maxSteps  = 100_000
)

// InFile examines the content of a file. Its path says what kind it is.
func InFile(file, content string) FileSecrets {
	binary := strings.IndexByte(content, 0) >= 0
	if binary && !utf8.ValidString(content) {
		return FileSecrets{Opaque: true}
	}
	r := newFileReader(file, content)
	r.Opaque = binary
	if only := strings.TrimSpace(content); !r.source && isLoneSecret(only) {
		r.addNamed(r.label, only, surely)
	}
	for line := range strings.Lines(content) {
		if r.exhausted() {
			break
		}
		r.readLine(strings.Trim(line, " \t\r\n\x00"))
	}
	for _, m := range keyformat.Find(content) {
		if isPublished(content, m) {
			continue
		}
		for _, part := range strings.Fields(strings.ReplaceAll(content[m.From:m.To], `\n`, "\n")) {
			if len(part) >= 2*MinLength && len(r.Values) < maxValues {
				r.add(Value{Name: m.Name, Text: part})
			}
		}
	}
	return r.FileSecrets
}

// isPublished reports a Google key that a variable's name hands to the browser, as Firebase's are meant to be.
func isPublished(content string, m Match) bool {
	before := content[max(m.From-maxName, 0):m.From]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.HasPrefix(content[m.From:], "AIza") && strings.Contains(line, "PUBLIC_")
}

// isLoneSecret reports content that is one word and no setting, as in a file that holds only a password.
func isLoneSecret(content string) bool {
	unpadded := strings.TrimRight(content, "=")
	if len(content) > maxValue || strings.ContainsAny(unpadded, " \t\r\n=:{[<\x00") {
		return false
	}
	isEmptyVariable := unpadded != content && (!isRandom(unpadded) || some(unpadded, isUnderscore))
	return !isEmptyVariable && !text.HasAnyPrefix(content, "#", "---") && !text.Listed("dotenv dotenv_if_exists source_up", content)
}

func isUnderscore(c byte) bool { return c == '_' }

type fileReader struct {
	FileSecrets
	seen, seenNames map[string]bool
	// label names a secret that has no name of its own.
	label         string
	source, small bool
	// noSecrets means that its settings only speak of secrets, as translations and sealed or external secrets do.
	noSecrets bool
	// onlySecrets means that it is a Kubernetes secret, and forCredentials that its name says what it is for.
	onlySecrets, forCredentials bool
	// inPublicBlock means that the lines are those of a certificate or a public key.
	inPublicBlock bool
	// heading is the name to which a following "value" or bare line belongs.
	heading string
	steps   int
}

func newFileReader(file, content string) *fileReader {
	const sourceExtensions = ".go .py .rb .js .mjs .cjs .jsx .ts .tsx .php .java .kt .rs .c .h .cc .cpp .cs .swift .ex .exs .md .html .vue"
	folders := strings.Split(strings.ToLower(path.Dir(file)), "/")
	isLocale := func(folder string) bool {
		return text.Listed("locale locales _locales i18n l10n lang langs translations", folder)
	}
	isTranslation := slices.ContainsFunc(folders[max(len(folders)-3, 0):], isLocale) && !strings.Contains(path.Base(file), "env")
	isSecret := text.ContainsAny(content, "kind: Secret\n", "kind: Secret\r")
	return &fileReader{
		seen: map[string]bool{}, seenNames: map[string]bool{}, label: path.Base(file), small: len(content) <= maxKeyFile,
		source:         text.Listed(sourceExtensions, path.Ext(file)),
		noSecrets:      isTranslation || text.ContainsAny(content, "kind: SealedSecret", "kind: ExternalSecret") && !isSecret,
		forCredentials: text.HasAnyPrefix(strings.TrimPrefix(path.Base(file), "."), "auth.", "secret", "credential"),
		onlySecrets:    isSecret,
	}
}

// exhausted counts one more step, and reports whether the reading has to stop.
func (r *fileReader) exhausted() bool {
	r.steps++
	stop := r.steps > maxSteps || len(r.Values) >= maxValues
	r.Opaque = r.Opaque || stop
	return stop
}

func (r *fileReader) readLine(line string) {
	if _, label, begins := strings.Cut(line, "-----BEGIN "); begins {
		r.inPublicBlock = !strings.Contains(label, "PRIVATE") && !strings.Contains(label, "OpenVPN")
		if !r.inPublicBlock {
			r.heading = "private-key"
		}
	}
	if r.inPublicBlock || r.noSecrets || text.HasAnyPrefix(line, "ssh-", "ecdsa-sha2-", "age1") {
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
		if r.exhausted() {
			return
		}
		if !isRemark || looksSecret(s.value) {
			r.readSetting(s)
		}
	}
	r.readLogins(line, r.label)
	if name, rest, ok := strings.Cut(strings.TrimPrefix(uncommented, "export "), "="); ok && strings.Trim(rest, `"'`) == "" {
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
		r.add(Value{Name: cmp.Or(r.heading, r.label), Text: word, Unnamed: l == unlikely})
	}
}

func (r *fileReader) noteName(name string) {
	if l, _ := bySettingName(name); l >= maybe {
		r.keepName(name)
	}
}

// keepName leaves out a single word such as "password" or "KEY", which any code uses too.
func (r *fileReader) keepName(name string) {
	isDistinct := len(words(name)) > 1 || !some(name, text.IsLower) && len(name) >= 6
	if isDistinct && len(name) <= maxName && all(name, inIdentifier) && !isRandom(name) && !r.seenNames[name] && len(r.Names) < maxValues {
		r.seenNames[name] = true
		r.Names = append(r.Names, name)
	}
}
