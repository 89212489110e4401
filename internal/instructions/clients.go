package instructions

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/text"
)

// clientLoader is how one agent finds its instructions in one project.
type clientLoader struct {
	agent.Instructions
	name    string
	choices [][]string
	// importPattern is nil for a client that follows no imports.
	importPattern *regexp.Regexp
}

// importMention is a word and the line that it is on.
type importMention struct {
	word string
	line int
}

func clients(root string) []clientLoader {
	var all []clientLoader
	for _, a := range agents.All() {
		if a.Instructions.Choices == nil {
			continue
		}
		c := clientLoader{Instructions: a.Instructions, name: a.Name, choices: a.Instructions.Choices(root)}
		if c.ImportPattern != "" {
			c.importPattern = regexp.MustCompile(c.ImportPattern)
		}
		all = append(all, c)
	}
	return all
}

// governedFolder returns the folder, "" or ending in a slash, for which the instruction files in the given one hold.
func governedFolder(folder string) string {
	for _, a := range agents.All() {
		if subfolder := a.Instructions.Subfolder; subfolder != "" {
			folder = strings.TrimSuffix(folder, subfolder+"/")
		}
	}
	return folder
}

// isRuleFile reports whether a file is in some client's folder of rules.
func isRuleFile(file string) bool {
	return slices.ContainsFunc(agents.All(), func(a agent.Descriptor) bool {
		return a.Instructions.RulesFolder != "" && strings.HasPrefix(file, a.Instructions.RulesFolder+"/")
	})
}

// truncatingAgent returns one of the file's readers that would load only a part of a file of this size.
func (f *File) truncatingAgent(size int) (agent.Descriptor, bool) {
	for _, a := range agents.All() {
		if limit := a.Instructions.MaxBytes; limit > 0 && size > limit && slices.Contains(f.Agents(), a.Name) {
			return a, true
		}
	}
	return agent.Descriptor{}, false
}

// entries returns the files that the client looks for by name in a folder, which is "" or ends in a slash.
func (c clientLoader) entries(root, folder string) []string {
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

// ruleFiles lists the files in the client's folder of rules.
func (c clientLoader) ruleFiles(root string) []string {
	if c.RulesFolder == "" {
		return nil
	}
	var files []string
	_ = fs.WalkDir(os.DirFS(root), c.RulesFolder, func(name string, entry fs.DirEntry, err error) error { // most projects have none
		if err == nil && !entry.IsDir() && strings.HasSuffix(name, ".md") {
			files = append(files, name)
		}
		return nil
	})
	return files
}

// imports finds the paths that a text imports, outside code and comments.
func (c clientLoader) imports(source string) []importMention {
	var found []importMention
	if !strings.Contains(source, "@") {
		return nil
	}
	for i, line := range strings.Split(parse(source).prose(), "\n") {
		for _, match := range c.importPattern.FindAllStringSubmatch(line, -1) {
			file := match[1]
			if c.ImportPath != nil {
				file = c.ImportPath(file)
			}
			if file != "" {
				found = append(found, importMention{file, i + 1})
			}
		}
	}
	return found
}

// meantAsFile tells an import from a person's handle or a package's name.
func meantAsFile(word string) bool {
	return strings.HasSuffix(word, ".md") || text.HasAnyPrefix(word, "./", "../") && !text.HasAnySuffix(word, ".", ",", ")", ":", ";")
}
