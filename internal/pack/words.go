package pack

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"enforce/internal/text"
)

// term is one word of a task, in the forms that count for it.
type term struct {
	word  string
	stems []string
	// area, unless nil, tells the files that the word stands for though they never say it.
	area func(*file) bool
}

const stopWords = "a an and are as at be bug but by can do does fix for from has have how if in into is it its make my new no not of on or our " +
	"please should so that the their then this to up us was we when where which why with add change update implement refactor improve"

// terms splits a task into its telling words. A word that stands alone always tells.
func terms(task string) []term {
	words := strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var found []term
	for _, word := range words {
		if len(words) > 1 && (len(word) < 2 || text.Listed(stopWords, word)) || slices.ContainsFunc(found, func(t term) bool { return t.word == word }) {
			continue
		}
		t := term{word: word, stems: []string{stem(word)}}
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
			t.area = func(f *file) bool { return f.kind == test }
		case "docs", "documentation":
			t.area = func(f *file) bool { return f.kind == prose }
		}
		found = append(found, t)
	}
	return found
}

// endings are what may follow a stem within one word.
const endings = "s e es ed er ers ing y ies ied ion ions ate ates ated ating ation ations ator"

func stem(word string) string {
	for _, ending := range [...]string{"ations", "ation", "ing", "ies", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && (len(rest) >= 4 || len(rest) == 3 && ending == "s") && !strings.HasSuffix(word, "ss") {
			return rest
		}
	}
	return word
}

// count returns how often the term is a word in s, or a part of a name such as requireAuth. lower is [fold] of s.
func (t term) count(s, lower string) (n int) {
	for _, stem := range t.stems {
		for from := 0; ; {
			i := strings.Index(lower[from:], stem)
			if i < 0 {
				break
			}
			start := from + i
			from = start + len(stem)
			end := from
			for end < len(s) && (isLower(s[end]) || isUpper(s[end]) && isUpper(s[end-1]) && (end+1 == len(s) || !isLower(s[end+1]))) {
				end++
			}
			begins := start == 0 || !isLower(lower[start-1]) || isUpper(s[start]) && (isLower(s[start-1]) || start+1 < len(s) && isLower(s[start+1]))
			if begins && (end == from || text.Listed(endings, lower[from:end])) {
				n++
			}
		}
	}
	return n
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// fold lowers ASCII letters only, so that every byte keeps its place.
func fold(s string) string {
	out := []byte(s)
	for i, c := range out {
		if isUpper(c) {
			out[i] = c | 0x20
		}
	}
	return string(out)
}

func within(f *file, folders string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(f.path), "/"), func(part string) bool { return text.Listed(folders, part) })
}

func isFrontend(f *file) bool {
	return f.kind == code && (text.Listed(".tsx .jsx .vue .svelte .astro .css .scss .html", path.Ext(f.path)) ||
		text.Listed("JavaScript TypeScript", language(f.path)) && within(f, "web www ui client components pages views static public") && !within(f, "api server backend"))
}

func isBackend(f *file) bool {
	return f.kind == code && !isFrontend(f) &&
		(text.Listed("Go Python Ruby PHP Java Rust C# Elixir SQL", language(f.path)) || within(f, "api server routes controllers services models db"))
}
