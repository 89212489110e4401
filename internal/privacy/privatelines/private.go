// Package privatelines recognises the lines that a search or a diff has taken from private files.
package privatelines

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/privacy/secret"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/policy/shell"
)

// Removed stands for a line from a private file, so that the other lines keep their numbers.
const Removed = "[a line from a private file]"

const maxNamed = 5

// Filter knows a private line by the file name that a search or a diff puts before it. Where a search of
// a private file shows no names, it also goes by content.
type Filter struct {
	// Files has the first few private files whose lines were found.
	Files []string

	project *policy.Project
	disk    disk.FS
	// dirs are the folders from which names are given.
	dirs []string
	// tried has the latest of a line's first, second and further possible names. The next line mostly has the same.
	tried []prefixLookup
	// revisions means that one may stand before a file's name.
	revisions bool
	// patch is nil unless output may hold diffs.
	patch *diffPosition
	// harmlessToday has the files that were named and are not private now. Of their older revisions, only a line with a secret is held.
	// revisionShown is one of them that the call prints whole.
	harmlessToday map[string]bool
	revisionShown string
	knownLines
}

// Sources is what a filter is made in.
type Sources struct {
	Project *policy.Project
	Files   disk.FS
	// PrivateFiles lists those of the project. If it is nil, no line is known by its content.
	PrivateFiles func() []string
}

// ForSearch returns a filter for the output of a call that took these looks, or nil if none is a search.
func ForSearch(in Sources, looks []shell.OutputPart) *Filter {
	var f *Filter
	for _, look := range looks {
		if look.Kind != shell.Search {
			continue
		}
		if f == nil {
			f = newFilter(in, looks)
			f.dirs = []string{in.Project.Root}
		}
		if look.Dir != "" && !slices.Contains(f.dirs, look.Dir) {
			f.dirs = slices.Insert(f.dirs, 0, look.Dir)
		}
		f.revisions = f.revisions || look.FromHistory
		if inPart := look.Reformatted || look.Width > 0; inPart || look.NoFileNames {
			dir := disk.Clean(look.Path)
			if strings.ContainsAny(dir, "*?") {
				dir = look.Dir
			}
			f.learn(dir, true)
			f.parts = f.parts || inPart
		}
	}
	return f
}

// ForAnyOutput returns a filter for the output of a command that is not known, and that began in dir.
func ForAnyOutput(in Sources, dir string) *Filter {
	f := ForSearch(in, []shell.OutputPart{{Kind: shell.Search, Dir: dir}})
	f.revisions, f.patch = true, &diffPosition{dir: dir}
	return f
}

func newFilter(in Sources, looks []shell.OutputPart) *Filter {
	return &Filter{
		project: in.Project, disk: in.Files, harmlessToday: map[string]bool{},
		knownLines: knownLines{privateFiles: in.PrivateFiles, looks: looks},
	}
}

// Holds reports whether a line of output, without escape sequences, comes from a private file.
func (f *Filter) Holds(output string) bool {
	file := ""
	if f.patch != nil {
		file = f.inDiff(output)
	}
	if file == "" && len(f.dirs) > 0 {
		file = f.namedInSearch(output)
	}
	if file == "" {
		file = f.revisionShown
	}
	if f.harmlessToday[file] && !setsSecret(file, output) {
		file = ""
	}
	if file == "" && f.lines != nil {
		file = f.quoted(strings.TrimSpace(output))
		if file != "" && f.namesOtherFile(output) {
			return false
		}
	}
	if file != "" && len(f.Files) < maxNamed && !slices.Contains(f.Files, file) {
		f.Files = append(f.Files, strings.Clone(file))
	}
	return file != ""
}

// wasPrivate reports whether an older revision of a file that is not private may hold secrets, and notes it if so.
func (f *Filter) wasPrivate(file string) bool {
	if f.project.OncePrivate(file) {
		f.harmlessToday[strings.Clone(file)] = true
	}
	return f.harmlessToday[file]
}

// setsSecret reports whether a line of a file gives a secret to a name, behind a diff's signs or the file's name.
func setsSecret(file, output string) bool {
	if _, afterName, ok := strings.Cut(output, path.Base(file)+":"); ok {
		output = afterName
	}
	line := strings.TrimLeft(output, "0123456789:+-|* \t")
	return isSetting(strings.TrimRight(line, "=\r\n")) && secret.InFile(file, line).Strong()
}

// Idle reports whether the filter can hold nothing, as a nil one cannot.
func (f *Filter) Idle() bool { return f == nil || len(f.dirs) == 0 && f.lines == nil && f.patch == nil }

// Blank returns the output with [Removed] in place of each private line.
func (f *Filter) Blank(output string) string {
	kept, _ := f.replace(output, Removed+"\n")
	return kept
}

// Drop returns the output without its private lines, and their number.
func (f *Filter) Drop(output string) (kept string, dropped int) { return f.replace(output, "") }

func (f *Filter) replace(output, with string) (kept string, count int) {
	if f.Idle() {
		return output, 0
	}
	var parts []string
	done, at := 0, 0
	for line := range strings.Lines(output) {
		if f.Holds(text.Plain(line)) {
			parts, done = append(parts, output[done:at]), at+len(line)
		}
		at += len(line)
	}
	return strings.Join(append(parts, output[done:]), with), len(parts)
}
