package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// QuoteWord returns text as one argument of a shell command.
func QuoteWord(word string) string {
	quoted, _ := syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash) // fails only on NUL
	return quoted
}

// QuotePath is [QuoteWord] for a path, which must not be taken for a flag.
func QuotePath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return QuoteWord(path)
}
