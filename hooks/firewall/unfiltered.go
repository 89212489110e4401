package firewall

import (
	"path"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/policy/shell"
)

// privateFileInSearch returns one of the project's private files from which a recursive search would show a line.
// It is for a command whose output goes to the model past the hook that removes such lines.
func privateFileInSearch(look shell.OutputPart, env *event.Env) (RuleMatch, bool) {
	if look.Kind != shell.Search || look.SkipsFiles {
		return RuleMatch{}, false
	}
	folder := disk.Real(env.Files, look.Path)
	filter := look.Filter.Compile()
	for _, file := range env.Scrubber().PrivateFiles() {
		if _, inside := disk.Rel(folder, file); !inside || !isSearched(path.Base(file), look) {
			continue
		}
		rule, private := env.Project.Private(env.Project.Locate(file))
		data, _ := disk.Read(env.Files, file, maxExamined) // what cannot be read is not known to match
		if private && shownBy(filter, markLines(text.View(data)), rule) == content {
			return RuleMatch{Class: Private, Rule: rule, Look: shell.OutputPart{Path: file}, Denied: true, viaSearch: true}, true
		}
	}
	return RuleMatch{}, false
}

func isSearched(name string, look shell.OutputPart) bool {
	matches, _ := path.Match(strings.TrimPrefix(look.NameGlob, "**/"), name)
	return matches || look.NameGlob == ""
}
