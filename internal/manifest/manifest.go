// Package manifest reads the tasks that a project declares: the targets of a
// Makefile, the recipes of a justfile and the scripts of a package.json.
package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/text"
)

// Runner is a program that runs tasks by name.
type Runner struct {
	// Files are the names under which it looks for them.
	Files []string
	// Tasks lists those of a file in their order. all is false if there may be others, as in a file that includes another.
	Tasks func(content string) (names []string, all bool)
}

// Make is make.
func Make() Runner { return Runner{[]string{"GNUmakefile", "makefile", "Makefile"}, targets} }

// Just is just.
func Just() Runner { return Runner{[]string{".justfile", "Justfile", "justfile"}, recipes} }

// Scripts is npm and its kin.
func Scripts() Runner { return Runner{[]string{"package.json"}, scripts} }

var (
	// definition is a variable of several lines, such as a help text. Only $(eval) makes targets of it.
	definition = regexp.MustCompile(`(?ms)^(?:export |override )?define .*?^endef`)
	target     = regexp.MustCompile(`^([^\s:=#][^:=#]*?)\s*&?::?(?:[^=:]|$)`)
	recipe     = regexp.MustCompile(`^(?:alias\s+([\w-]+)\s*:=|@?([\w-]+)(?:\s[^:]*(?::[^=].*)?)?:(?:[^=]|$))`)
)

func targets(content string) (names []string, all bool) {
	all = true
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(definition.ReplaceAllString(content, ""))) {
		if strings.HasPrefix(line, "\t") {
			continue
		}
		if line = strings.TrimSpace(line); text.HasAnyPrefix(line, "include ", "-include ", "sinclude ", ".DEFAULT:") || strings.Contains(line, "$(eval") {
			all = false
		} else if match := target.FindStringSubmatch(line); match != nil {
			if strings.ContainsAny(match[1], "$%") {
				all = false
				continue
			}
			for name := range strings.FieldsSeq(match[1]) {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names, all
}

func recipes(content string) (names []string, all bool) {
	all = true
	for line := range strings.Lines(content) {
		if text.HasAnyPrefix(line, "import ", "import?", "mod ", "mod?", "set fallback") {
			all = false
		} else if match := recipe.FindStringSubmatch(strings.TrimRight(line, "\r\n")); match != nil {
			names = append(names, match[1]+match[2])
		}
	}
	return names, all
}

func scripts(content string) (names []string, all bool) {
	gjson.Get(content, "scripts").ForEach(func(name, _ gjson.Result) bool {
		names = append(names, name.Str)
		return true
	})
	return names, gjson.Valid(content)
}
