package secret

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// spellings returns a value as it is written in a file, as a program reads that, and as JSON, URLs and shells print it.
func spellings(written string) []string {
	found := []string{written}
	if !all(written, inName) {
		value, err := strconv.Unquote(`"` + written + `"`)
		if err != nil {
			value = written
		}
		inJSON := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)
		found = append(found, value, strings.ReplaceAll(written, "$$", "$"), inJSON,
			strings.ReplaceAll(inJSON, "/", `\/`),                                            // PHP
			withEscapes(inJSON, func(r rune) bool { return strings.ContainsRune("<>&", r) }), // Go
			withEscapes(inJSON, func(r rune) bool { return r >= utf8.RuneSelf }),             // Python
			percentEncoded(value, ".~"), percentEncoded(value, ".~!*'()"),
			strings.ReplaceAll(value, "'", `'\''`), strings.ReplaceAll(value, "$", "$$")) // a shell's trace; Docker Compose
	}
	return slices.DeleteFunc(found, func(s string) bool { return len(s) < MinLength || len(s) > maxValue || strings.Contains(s, "\n") })
}

// withEscapes writes some characters as JSON's \uXXXX.
func withEscapes(s string, isEscaped func(rune) bool) string {
	var out strings.Builder
	for _, r := range s {
		if !isEscaped(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
