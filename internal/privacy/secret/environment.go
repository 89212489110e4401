package secret

import (
	"strings"

	"enforce/internal/text"
)

// InEnvironment returns the secrets among variables given as NAME=value.
// Unlike in a private file, a value counts only under a name for a secret, or in a URL.
func InEnvironment(environ []string) (values []Value) {
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if len(value) < MinLength || value[0] == '/' && isPath(value) {
			continue
		}
		for u := range urls(value) {
			if login, ok := u.login(value); ok && looksSecret(value[login.From:login.To]) {
				values = append(values, Value{Name: name, Text: value[login.From:login.To]})
			}
			for _, token := range u.pathTokens(value) {
				if isHook(name) {
					values = append(values, Value{Name: name, Text: token})
				}
			}
		}
		if isSecretVariable(name, value) {
			for _, spelling := range spellings(value) {
				values = append(values, Value{Name: name, Text: spelling, Plain: isPlain(value)})
			}
		}
	}
	return values
}

// isSecretVariable leaves out a password that is one word in small letters, such as keycloak, which other text is full of.
func isSecretVariable(name, value string) bool {
	switch l, _ := bySettingName(name); l {
	case surely:
		isOneWord := all(value, text.IsLower) && len(value) < 2*MinLength
		return !isOneWord && !isPlaceholder(value) && !isReference(value) && !isPath(value) && !strings.Contains(value, "://")
	case maybe:
		return looksSecret(value)
	case related:
		return looksSecret(value) && Value{Text: value}.IsRandom()
	default:
		return false
	}
}
