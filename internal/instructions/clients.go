package instructions

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"enforce/hooks/agent"
	"enforce/internal/disk"
	"enforce/internal/pattern"
	"enforce/internal/text"
)

// CodexLimit is how many bytes of instructions Codex loads unless project_doc_max_bytes says otherwise.
const CodexLimit = 32 << 10

// client is how one agent finds its instructions.
type client struct {
	name string
	// choices are tried in order in each folder. All the files of the first that has any are loaded.
	choices [][]string
	// imports finds the paths that a text names with "@", which are followed for so many hops.
	imports func(string) []mention
	hops    int
	// dropsComments means that HTML comments between blocks are not sent.
	dropsComments bool
}

// mention is a word and the line that it is on.
type mention struct {
	word string
	line int
}

const claudeRules = ".claude/rules"

func clients(root string) []client {
	return []client{
		{name: "claude", choices: [][]string{{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, {"AGENTS.md", ".claude/AGENTS.md"}}, imports: claudeImports, hops: 4, dropsComments: true},
		{name: "codex", choices: [][]string{{"AGENTS.override.md"}, {"AGENTS.md"}}},
		{name: "gemini", choices: [][]string{geminiNames(root)}, imports: geminiImports, hops: 5},
		{name: "cursor", choices: [][]string{{"AGENTS.md", "CLAUDE.md"}}},
		{name: "opencode", choices: [][]string{{"AGENTS.md"}, {"CLAUDE.md"}}},
		{name: "pi", choices: [][]string{{"AGENTS.override.md"}, {"AGENTS.md"}, {"CLAUDE.md"}}},
	}
}

// entries returns the files that the client looks for by name in a folder, which is "" or ends in a slash.
func (c client) entries(root, folder string) []string {
	for _, names := range c.choices {
		var found []string
		for _, name := range names {
			if info, err := os.Stat(disk.Abs(root, folder+name)); err == nil && info.Mode().IsRegular() {
				found = append(found, folder+name)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func geminiNames(root string) []string {
	var names []string
	for _, name := range agent.ReadJSON(disk.Abs(root, ".gemini/settings.json")).Get("context.fileName").Array() {
		names = append(names, name.String())
	}
	if names == nil {
		return []string{"GEMINI.md"}
	}
	return names
}

// ruleFiles lists Claude Code's topic files.
func ruleFiles(root string) []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(root), claudeRules, func(name string, entry fs.DirEntry, err error) error { // most projects have none
		if err == nil && !entry.IsDir() && strings.HasSuffix(name, ".md") {
			files = append(files, name)
		}
		return nil
	})
	return files
}

var (
	claudeImport = pattern.Lazy(`(?:^|\s)@((?:[^\s\\]|\\ )+)`)
	geminiImport = pattern.Lazy(`(?:^|\s)@([./A-Za-z]\S*)`)
)

func claudeImports(source string) []mention {
	found := mentions(claudeImport(), source)
	for i := range found {
		found[i].word, _, _ = strings.Cut(strings.ReplaceAll(found[i].word, `\ `, " "), "#")
	}
	return slices.DeleteFunc(found, func(m mention) bool { return m.word == "" })
}

func geminiImports(source string) []mention { return mentions(geminiImport(), source) }

// mentions finds a pattern's first group outside code and comments.
func mentions(pattern *regexp.Regexp, source string) []mention {
	var found []mention
	if !strings.Contains(source, "@") {
		return nil
	}
	for i, line := range strings.Split(parse(source).prose(), "\n") {
		for _, match := range pattern.FindAllStringSubmatch(line, -1) {
			found = append(found, mention{match[1], i + 1})
		}
	}
	return found
}

// meantAsFile tells an import from a person's handle or a package's name.
func meantAsFile(word string) bool {
	return strings.HasSuffix(word, ".md") || text.HasAnyPrefix(word, "./", "../") && !text.HasAnySuffix(word, ".", ",", ")", ":", ";")
}
