package tool

import (
	"strings"
	"unicode"

	"enforce/internal/text"
)

// NamedAsQuery reports whether the name of a tool that is not otherwise known, such as
// an MCP server's, has a verb for looking and none for changing.
func NamedAsQuery(name string) bool {
	if i := strings.LastIndex(name, "__"); i >= 0 { // the server's name comes first
		name = name[i+2:]
	}
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		if last = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	looks := false
	for word := range strings.FieldsSeq(spaced.String()) {
		if text.Listed("and or add append apply approve archive cancel clear close create delete deploy drop edit exec execute fix insert install "+
			"mark merge modify move patch post publish purge push put remove rename replace reset save send set submit sync update upload upsert write", word) {
			return false
		}
		looks = looks || text.Listed("get list read search find fetch view show describe lookup resolve grep docs diagnostics", word)
	}
	return looks
}
