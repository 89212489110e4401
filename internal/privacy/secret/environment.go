package secret

import "strings"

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
		}
		l, _ := bySettingName(name)
		isPassphrase := l == surely && len(value) >= 16 && !isPlaceholder(value) && !isReference(value) && !isPath(value)
		if l != unlikely && looksSecret(value) || isPassphrase && !strings.Contains(value, "\n") {
			values = append(values, Value{Name: name, Text: value, Plain: isPlain(value)})
		}
	}
	return values
}
