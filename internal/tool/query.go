package tool

import (
	"strings"
	"unicode"

	"enforce/internal/text"
)

// The words by which a tool's name is judged.
const (
	readingVerbs  = "get list read search find fetch view show describe lookup grep docs diagnostics"
	changingVerbs = "and or add append apply approve assign cancel clear close create delete drop duplicate edit execute fix " +
		"forget generate insert install mark modify move publish purge put reindex remove rename replace reset restore save " +
		"send submit subscribe toggle unarchive unsubscribe update upload upsert write"
	// nounsOrVerbs are nouns after a verb for looking, as in list_merge_requests, and verbs otherwise.
	nounsOrVerbs = "archive copy deploy exec merge patch post push refresh run set share start stop sync"
	// knownQueries are tools of widely used servers that only look, though their names do not say so.
	knownQueries = "resolve-library-id directory_tree open_nodes sequentialthinking whoami ask_question git_status git_log git_blame " +
		"git_diff git_diff_staged git_diff_unstaged browser_snapshot browser_console_messages browser_network_requests"
)

// NamedAsQuery reports whether the name of a tool that is not otherwise known, such as
// an MCP server's, has a verb for looking and none for changing.
func NamedAsQuery(name string) bool {
	if i := strings.LastIndex(name, "__"); i >= 0 { // the server's name comes first
		name = name[i+2:]
	}
	if text.Listed(knownQueries, name) {
		return true
	}
	verb := ""
	words := strings.Fields(splitWords(name))
	for i, word := range words {
		// In list_push and docs_sync, it is the first word that is the noun.
		isVerb := verb == "" || i == len(words)-1 && text.Listed("list search view docs", verb)
		if text.Listed(changingVerbs, word) || isVerb && text.Listed(nounsOrVerbs, word) {
			return false
		}
		if verb == "" && text.Listed(readingVerbs, word) {
			verb = word
		}
	}
	return verb != "" && name != "git_fetch"
}

// splitWords writes a name in any style as words in lower case.
func splitWords(name string) string {
	var words strings.Builder
	last := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(last) {
			words.WriteByte(' ')
		}
		last = r
		if unicode.IsLetter(r) {
			words.WriteRune(unicode.ToLower(r))
		}
	}
	return words.String()
}
