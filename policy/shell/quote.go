package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Quote returns a path as one argument of a shell command.
func Quote(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	quoted, _ := syntax.Quote(strings.ReplaceAll(path, "\x00", ""), syntax.LangBash) // fails only on NUL
	return quoted
}
