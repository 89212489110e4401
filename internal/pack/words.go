package pack

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"enforce/internal/text"
)

// searchTerm is one word of a task, in the forms that count for it.
type searchTerm struct {
	word  string
	stems []string
	// area, unless nil, reports the files that the word stands for, though they do not contain it.
	area func(*repoFile) bool
}

const stopWords = "a an and are as at be bug but by can do does fix for from has have how if in into is it its make " +
	"my new no not of on or our " +
	"please should so that the their then this to up us was we when where which why with add change update implement refactor improve"

// searchTerms splits a task into its words, less the stop words. A word that stands alone is always kept.
func searchTerms(task string) []searchTerm {
	words := strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var found []searchTerm
	for _, word := range words {
		isStopWord := len(words) > 1 && (len(word) < 2 || text.Listed(stopWords, word))
		if isStopWord || slices.ContainsFunc(found, func(t searchTerm) bool { return t.word == word }) {
			continue
		}
		t := searchTerm{word: word, stems: []string{stem(word)}}
		switch word {
		case "auth", "authentication", "authorization":
			t.stems = []string{"auth", "authentic", "authoriz", "authoris", "authn", "authz", "oauth", "login", "logout", "signin", "jwt"}
		case "db", "database":
			t.stems = []string{"db", "databas", "sql", "migration"}
		case "config", "configuration":
			t.stems = []string{"config", "configur", "settings"}
		case "frontend", "ui":
			t.area = isFrontend
		case "backend":
			t.area = isBackend
		case "test", "tests":
			t.area = func(f *repoFile) bool { return f.kind == test }
		case "docs", "documentation":
			t.area = func(f *repoFile) bool { return f.kind == prose }
		}
		found = append(found, t)
	}
	return found
}

// endings are what may follow a stem within one word.
const endings = "s e es ed er ers ing y ies ied ion ions ate ates ated ating ation ations ator"

func stem(word string) string {
	for _, ending := range [...]string{"ations", "ation", "ing", "ies", "ed", "es", "s", "e", "y"} {
		rest, ok := strings.CutSuffix(word, ending)
		isLongEnough := len(rest) >= 4 || len(rest) == 3 && ending == "s"
		if ok && isLongEnough && !strings.HasSuffix(word, "ss") {
			return rest
		}
	}
	return word
}

// count returns how often the term is a word in s, or a part of a name such as requireAuth. lower is [lowerASCII] of s.
func (t searchTerm) count(s, lower string) (n int) {
	for _, stem := range t.stems {
		for from := 0; ; {
			i := strings.Index(lower[from:], stem)
			if i < 0 {
				break
			}
			start := from + i
			from = start + len(stem)
			end := from
			for end < len(s) && continuesWord(s, end) {
				end++
			}
			if beginsWord(s, start) && (end == from || text.Listed(endings, lower[from:end])) {
				n++
			}
		}
	}
	return n
}

// beginsWord reports whether s[i] starts a word, or a part of a name such as the Auth in requireAuth or JWTAuth.
func beginsWord(s string, i int) bool {
	if i == 0 || !text.IsLower(s[i-1]) && !text.IsUpper(s[i-1]) {
		return true
	}
	return text.IsUpper(s[i]) && (text.IsLower(s[i-1]) || isBeforeLower(s, i))
}

// continuesWord reports whether s[i] is a letter in the same part of a name as the byte before it.
func continuesWord(s string, i int) bool {
	return text.IsLower(s[i]) || text.IsUpper(s[i]) && text.IsUpper(s[i-1]) && !isBeforeLower(s, i)
}

func isBeforeLower(s string, i int) bool { return i+1 < len(s) && text.IsLower(s[i+1]) }

// lowerASCII lowers ASCII letters only, so that every byte keeps its place.
func lowerASCII(s string) string {
	out := []byte(s)
	for i, c := range out {
		if text.IsUpper(c) {
			out[i] = c | 0x20
		}
	}
	return string(out)
}

func isInFolderNamed(f *repoFile, folders string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(f.path), "/"), func(part string) bool { return text.Listed(folders, part) })
}

func isFrontend(f *repoFile) bool {
	switch {
	case f.kind != code:
		return false
	case text.Listed(".tsx .jsx .vue .svelte .astro .css .scss .html", path.Ext(f.path)):
		return true
	}
	isScript := text.Listed("JavaScript TypeScript", language(f.path))
	isInWebFolder := isInFolderNamed(f, "web www ui client components pages views static public")
	return isScript && isInWebFolder && !isInFolderNamed(f, "api server backend")
}

func isBackend(f *repoFile) bool {
	hasServerLanguage := text.Listed("Go Python Ruby PHP Java Rust C# Elixir SQL", language(f.path))
	return f.kind == code && !isFrontend(f) && (hasServerLanguage || isInFolderNamed(f, "api server routes controllers services models db"))
}
