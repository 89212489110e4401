package outline

import (
	"strings"

	"enforce/internal/text"
)

// lineMatcher is given each line in turn, and says whether it belongs in the outline.
type lineMatcher func(line string) (label string, depth int, ok bool)

func matcherFor(ext string) lineMatcher {
	switch {
	case text.Listed(".md .mdx .markdown", ext):
		return markdownHeadings()
	case text.Listed(".rst .txt .adoc", ext):
		return underlinedHeadings()
	case text.Listed(".json .jsonc .json5 .yaml .yml", ext):
		return topLevelKeys()
	case text.Listed(".toml .ini .cfg .conf", ext):
		return func(line string) (string, int, bool) {
			return line, strings.Count(line, "."), strings.HasPrefix(line, "[")
		}
	case text.Listed(".css .scss .less", ext):
		return func(line string) (string, int, bool) {
			return strings.TrimRight(line, " {"), 0, indentOf(line) == 0 && strings.HasSuffix(line, "{")
		}
	case ext == ".sql":
		return func(line string) (string, int, bool) {
			return strings.TrimRight(line, " ("), 0, text.HasAnyPrefix(line, "CREATE ", "create ", "ALTER ", "alter ")
		}
	case text.Listed(".html .htm", ext):
		return func(line string) (string, int, bool) {
			tag := strings.TrimSpace(line)
			return tag, 0, text.HasAnyPrefix(tag, "<h1", "<h2", "<h3", "<section", "<script", "<style", "<form")
		}
	case text.Listed(".csv .tsv .log .jsonl .ndjson .xml", ext):
		return func(string) (string, int, bool) { return "", 0, false }
	}
	return declarations(ext)
}

// declarations finds the functions, types and tests of source code.
func declarations(ext string) lineMatcher {
	usesBraces := text.Listed(".c .h .cc .cpp .cxx .hpp .m .mm .cs .java .dart .js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .sh .bash", ext)
	afterType := false
	return func(line string) (string, int, bool) {
		indent := indentOf(line)
		line = strings.TrimLeft(line, " \t")
		followsType := afterType
		afterType = usesBraces && mayBeReturnType(line)
		if indent > 8 || ext == ".go" && indent > 0 {
			return "", 0, false
		}
		if declares(line, indent) || usesBraces && looksLikeFunction(line, indent == 0 || followsType) {
			return strings.TrimRight(line, " {:("), indent, true
		}
		return "", 0, false
	}
}

// mayBeReturnType reports a line that could be a return type alone, as C and C++ often have it.
func mayBeReturnType(line string) bool {
	isStatement := strings.ContainsAny(line, "(){};,=") || line == "else" || strings.HasPrefix(line, "return")
	return startsWithLetter(line) && !isStatement
}

func startsWithLetter(s string) bool { return s != "" && 'a' <= s[0]|0x20 && s[0]|0x20 <= 'z' }

func indentOf(line string) (columns int) {
	for i := 0; i < len(line) && (line[i] == ' ' || line[i] == '\t'); i++ {
		columns++
		if line[i] == '\t' {
			columns += 3
		}
	}
	return columns
}

func markdownHeadings() lineMatcher {
	fenced := false
	return func(line string) (string, int, bool) {
		if text.HasAnyPrefix(strings.TrimLeft(line, " "), "```", "~~~") {
			fenced = !fenced
		}
		title := strings.TrimLeft(line, "#")
		return line, len(line) - len(title), !fenced && title != line && strings.HasPrefix(title, " ")
	}
}

// underlinedHeadings reports a heading at its underline, which is the line after it.
func underlinedHeadings() lineMatcher {
	previous := ""
	return func(line string) (string, int, bool) {
		title := previous
		previous = line
		if len(line) < 3 {
			return "", 0, false
		}
		depth := strings.IndexByte("=-~^", line[0])
		return title, depth, depth >= 0 && strings.Trim(line, line[:1]) == "" && strings.Trim(title, " =-~^") != ""
	}
}

// topLevelKeys finds the keys of JSON and YAML at the first two levels.
func topLevelKeys() lineMatcher {
	var levels []int
	return func(line string) (string, int, bool) {
		indent := indentOf(line)
		key, _, ok := strings.Cut(strings.TrimLeft(line, " \t")+" ", ": ")
		if !ok || key == "" || strings.IndexByte("#-{[/", key[0]) >= 0 {
			return "", 0, false
		}
		if len(levels) == 0 || len(levels) == 1 && indent > levels[0] {
			levels = append(levels, indent)
		}
		if indent <= levels[0] {
			return key, 0, true
		}
		return "  " + key, 1, indent == levels[1]
	}
}

func withoutModifiers(line string) string {
	for {
		word, rest, _ := strings.Cut(line, " ")
		if !text.Listed("export default declare public private protected internal static final abstract sealed partial override virtual "+
			"async pub pub(crate) pub(super) unsafe open data suspend inline local", word) {
			return line
		}
		line = rest
	}
}

func isTestBlock(line string) bool {
	return text.HasAnyPrefix(line, "describe(", "it(", "test(", "describe ", "context '", `context "`)
}

// declares reports a line that starts with a declaring keyword.
func declares(line string, indent int) bool {
	if line == "" || line[0] < 'a' || line[0] > 'z' {
		return false
	}
	word, rest, _ := strings.Cut(withoutModifiers(line), " ")
	word, _, _ = strings.Cut(word, "<") // impl<T>
	if rest == "" || strings.IndexByte("=:.,)", rest[0]) >= 0 || rest == "(" {
		return isTestBlock(line)
	}
	const anywhere = "func function function* def sub defp defmodule defmacro fn fun class interface enum trait impl " +
		"module mod namespace protocol extension object record message service macro_rules!"
	switch {
	case text.Listed(anywhere, word), isTestBlock(line):
		return true
	case indent == 0:
		return text.Listed("type struct union typedef const let var val", word)
	}
	return word == "struct" && !strings.ContainsAny(line, ";*=(")
}

// looksLikeFunction reports the head of a function or method in a language with no keyword for it.
func looksLikeFunction(line string, mustDeclare bool) bool {
	head, _, ok := strings.Cut(line, "(")
	startsWithName := startsWithLetter(head) || strings.HasPrefix(head, "_")
	isExpression := strings.ContainsAny(head, `=."'$`) || text.HasAnySuffix(line, ";", "=> {") || strings.Contains(line, "function")
	if !ok || !startsWithName || isExpression {
		return false
	}
	const statements = "if else for foreach while do switch case catch try return throw new await yield using lock synchronized import"
	words := strings.Fields(head)
	if text.Listed(statements, words[0]) {
		return false
	}
	if strings.HasSuffix(line, "{") && strings.Contains(line, ")") {
		return true
	}
	hasReturnType := len(words) > 1 && !strings.Contains(head, "<")
	return (hasReturnType || mustDeclare) && text.HasAnySuffix(line, ")", ",", "(", "const", "noexcept")
}
