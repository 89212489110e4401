package loops

import (
	"path"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
)

// withoutPrivateQuote ends an error that is about a private file at the file's name, since
// the rest may quote it, as in ".env: line 3: hunter2: command not found".
func withoutPrivateQuote(line string, e *event.Event, env *event.Env) string {
	for word := range strings.FieldsSeq(line) {
		name, _, located := strings.Cut(word, ":")
		name = strings.Trim(name, `"'`)
		// Most errors name some file, and are not worth reading the rules for.
		base := path.Base(name)
		isPath := located && strings.ContainsAny(name, "./")
		mayBePrivate := strings.HasPrefix(base, ".env") || strings.Contains(e.Call.Command, base)
		if !isPath || !mayBePrivate {
			continue
		}
		private := env.Project.NamedPrivate(disk.Abs(e.Dir, name))
		before, rest, _ := strings.Cut(line, name)
		if private && !text.ContainsAny(strings.ToLower(rest), "no such file", "permission denied") {
			return before + name + ": (the rest may quote this private file)"
		}
	}
	return line
}
