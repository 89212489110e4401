package claude

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"enforce/hooks/agent"
	"enforce/internal/disk"
)

// mentionedFiles returns the files that a prompt names with @, read as the client reads them.
// The @ starts a word. The name is in quotes, or runs to the word's last letter or digit, and may have "#L1-3" after it.
func mentionedFiles(prompt string) (names []string) {
	for len(names) < agent.MaxAttached {
		before, rest, found := strings.Cut(prompt, "@")
		if !found {
			break
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		startsWord := before == "" || unicode.IsSpace(last) || strings.ContainsRune("。、？！", last)
		prompt = rest
		if startsWord {
			name, _, _ := strings.Cut(mentionAt(rest[:min(len(rest), disk.MaxPath)]), "#")
			names = append(names, name)
		}
	}
	return names
}

func mentionAt(s string) string {
	if quoted, ok := strings.CutPrefix(s, `"`); ok {
		name, _, _ := strings.Cut(quoted, `"`)
		return name
	}
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		s = s[:end]
	}
	return strings.TrimRightFunc(s, func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
