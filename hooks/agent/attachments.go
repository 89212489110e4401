package agent

import (
	"strings"

	"enforce/internal/disk"
	"enforce/policy"
)

// MaxAttached is how many of a prompt's attachments are looked at.
const MaxAttached = 500

// AttachedPaths returns the paths of attachments, which are named from dir or the home folder.
func (h Host) AttachedPaths(dir string, names []string) []string {
	var paths []string
	for _, name := range names[:min(len(names), MaxAttached)] {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			paths = append(paths, disk.Abs(policy.FindUser(h.Getenv).Home, rest))
		} else if name != "" && len(name) <= disk.MaxPath {
			paths = append(paths, disk.Abs(dir, name))
		}
	}
	return paths
}

// NamesBetween returns the name in each line that has it between start and end.
// It is for a client that puts the files into the prompt before a hook gets it.
func NamesBetween(prompt, start, end string) (names []string) {
	for line := range strings.Lines(prompt) {
		rest, starts := strings.CutPrefix(strings.TrimSpace(line), start)
		name, ends := strings.CutSuffix(rest, end)
		if starts && ends {
			names = append(names, name)
		}
	}
	return names
}

// FromURLPath reads the "/c:/x" that stands for a Windows path.
func FromURLPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); disk.IsAbs(rest) && rest[0] != '/' {
		return rest
	}
	return path
}
