// Package manifest reads the tasks that a project declares: the targets of a
// Makefile, the recipes of a justfile and the scripts of a package.json.
package manifest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/pattern"
	"enforce/internal/text"
)

// Runner is a program that runs tasks by name.
type Runner struct {
	// Files are the names under which it looks for them.
	Files []string
	Tasks func(content string) Tasks
}

// Tasks is the tasks that one file declares.
type Tasks struct {
	// Names are in the file's order.
	Names []string
	// Patterns match others that it may have, with "%" for any text. A file that includes another has [Any].
	Patterns []string
}

// Any is the pattern of every task.
const Any = "%"

// MayHave reports whether a task is named or matches a pattern.
func (t Tasks) MayHave(name string) bool {
	return slices.Contains(t.Names, name) || slices.ContainsFunc(t.Patterns, func(pattern string) bool {
		start, end, _ := strings.Cut(pattern, Any)
		rest, ok := strings.CutPrefix(name, start)
		return ok && strings.HasSuffix(rest, end)
	})
}

// Make returns the runner of Makefiles.
func Make() Runner { return Runner{[]string{"GNUmakefile", "makefile", "Makefile"}, targets} }

// Just returns the runner of justfiles.
func Just() Runner { return Runner{[]string{".justfile", "Justfile", "justfile"}, recipes} }

// Scripts returns the runner of a package.json's scripts: npm, pnpm, Yarn or Bun.
func Scripts() Runner { return Runner{[]string{"package.json"}, scripts} }

var (
	// defineBlock is a variable of several lines, such as a help text. Only $(eval) makes targets of it.
	defineBlock = pattern.Lazy(`(?ms)^(?:export |override )?define .*?^endef`)
	// catchAllRule is a rule that does nothing for any name, so that a target can be given arguments.
	catchAllRule = pattern.Lazy(`(?m)^% *::?\s*(?:#.*\s*)?[;\t] *@?(?::|true)\s*(?:#.*)?$`)
	target       = pattern.Lazy(`^([^\s:=#][^:=#]*?)\s*&?::?(?:[^=:]|$)`)
	recipe       = pattern.Lazy(`^(?:alias\s+([\w-]+)\s*:=|@?([\w-]+)(?:\s[^:]*(?::[^=].*)?)?:(?:[^=]|$))`)
)

func targets(content string) (t Tasks) {
	content = strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(defineBlock().ReplaceAllString(content, ""))
	seen := map[string]bool{}
	for line := range strings.Lines(catchAllRule().ReplaceAllString(content, "")) {
		if strings.HasPrefix(line, "\t") {
			continue
		}
		line = strings.TrimSpace(line)
		match := target().FindStringSubmatch(line)
		switch {
		case text.HasAnyPrefix(line, "include ", "-include ", "sinclude ", ".DEFAULT:"),
			strings.Contains(line, "$(eval"),
			match != nil && strings.Contains(match[1], "$"):
			t.Patterns = append(t.Patterns, Any)
		case match != nil:
			for name := range strings.FieldsSeq(match[1]) {
				if strings.Contains(name, Any) {
					t.Patterns = append(t.Patterns, name)
				} else if !seen[name] {
					seen[name] = true
					t.Names = append(t.Names, name)
				}
			}
		}
	}
	return t
}

func recipes(content string) (t Tasks) {
	for line := range strings.Lines(content) {
		if text.HasAnyPrefix(line, "import ", "import?", "mod ", "mod?", "set fallback") {
			t.Patterns = []string{Any}
		} else if match := recipe().FindStringSubmatch(strings.TrimRight(line, "\r\n")); match != nil {
			t.Names = append(t.Names, match[1]+match[2])
		}
	}
	return t
}

func scripts(content string) (t Tasks) {
	gjson.Get(content, "scripts").ForEach(func(name, _ gjson.Result) bool {
		t.Names = append(t.Names, name.Str)
		return true
	})
	if !gjson.Valid(content) {
		t.Patterns = []string{Any}
	}
	return t
}
