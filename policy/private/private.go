// Package private recognises the lines of private files in a command's output.
package private

import (
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/policy/shell"
)

const (
	// minLine is the shortest line that is recognised by its content.
	minLine  = 6
	maxFile  = 256 << 10
	maxNamed = 5
	// How many folder entries are examined to find the private files under a search, and under the project.
	searchEntries  = 20000
	projectEntries = 1000
)

// Filter knows a private line by the file name that a search puts before it, or by its content.
type Filter struct {
	// Files has the first few private files whose lines were found.
	Files []string

	project *policy.Project
	disk    disk.FS
	// dirs are the folders from which names are given.
	dirs []string
	// tried has the latest of a line's first, second and further possible names. The next line mostly has the same.
	tried []name
	// lines has the known private lines by how they end.
	lines map[[minLine]byte][]line
	// parts means that output may hold only a part of a line.
	parts bool
	all   []line
	// within has the places in all of the lines that have some bytes anywhere in them. It is filled when first needed.
	within map[[minLine]byte][]int
	// values are those of the private lines that could be secrets by themselves.
	values []string
	// patch is nil unless output may hold diffs, and revisions means that one may stand before a file's name.
	patch     *patch
	revisions bool
}

// line is one of a private file's, without the white space around it.
type line struct {
	text, file string
	indented   bool
}

// New returns a filter for the output of a call that took these looks, or nil if none is a search.
func New(project *policy.Project, files disk.FS, looks []shell.Look) *Filter {
	var f *Filter
	var learnt []string
	for _, look := range looks {
		if look.Kind != shell.Search {
			continue
		}
		if f == nil {
			f = &Filter{project: project, disk: files, dirs: []string{project.Root}}
		}
		if look.Dir != "" && !slices.Contains(f.dirs, look.Dir) {
			f.dirs = slices.Insert(f.dirs, 0, look.Dir)
		}
		if dir := disk.Clean(look.Path); (look.Bare || look.Reshaped || look.Width > 0) && !slices.Contains(learnt, dir) && len(learnt) < 8 {
			if learnt = append(learnt, dir); strings.ContainsAny(dir, "*?") {
				dir = look.Dir
			}
			f.learn(dir, searchEntries)
			f.parts = f.parts || look.Reshaped || look.Width > 0
		}
	}
	return f
}

// ForLog returns a filter for a log, in which anything may have printed one of the project's private files.
func ForLog(project *policy.Project, files disk.FS, looks []shell.Look) *Filter {
	f := New(project, files, looks)
	if f == nil {
		f = &Filter{project: project, disk: files}
	}
	f.learn(project.Root, projectEntries)
	return f
}

// learn reads the private files under dir, nearest first, leaving out noisy folders and our own saved output.
func (f *Filter) learn(dir string, budget int) {
	for queue := []string{dir}; len(queue) > 0 && budget > 0; queue = queue[1:] {
		if queue[0] != dir && f.project.NoisyFolder(f.project.Assume(queue[0])) {
			continue
		}
		entries, _ := f.disk.ReadDir(queue[0]) // what cannot be listed was not searched
		budget -= 10 + len(entries)
		for _, entry := range entries {
			path := disk.Abs(queue[0], entry.Name())
			if entry.IsDir() {
				if !text.HasAnySuffix(path, "/.git", "/"+policy.LocalDir) {
					queue = append(queue, path)
				}
			} else if f.project.NamedPrivate(path) {
				f.read(path)
			}
		}
	}
}

func (f *Filter) read(file string) {
	content, _ := disk.ReadText(f.disk, file, maxFile)
	for whole := range strings.Lines(content) {
		if text := strings.TrimSpace(whole); len(text) >= minLine {
			if f.lines == nil {
				f.lines = map[[minLine]byte][]line{}
			}
			l := line{text, file, whole[0] == ' '}
			f.lines[ending(text)], f.all = append(f.lines[ending(text)], l), append(f.all, l)
			f.keepValue(text)
		}
	}
}

func ending(s string) (end [minLine]byte) {
	copy(end[:], s[len(s)-minLine:])
	return end
}

// Holds reports whether a line of output, without escape sequences, comes from a private file.
func (f *Filter) Holds(output string) bool {
	file := ""
	if f.patch != nil {
		file = f.inDiff(output)
	}
	if file == "" && len(f.dirs) > 0 {
		if file = f.named(output); file == "" {
			file = f.namedWithinError(output)
		}
		if _, rest, ok := strings.Cut(output, ":"); ok && file == "" && f.revisions {
			file = f.named(rest)
		}
	}
	if file == "" && f.lines != nil {
		if file = f.quoted(strings.TrimSpace(output)); file != "" && f.namesOtherFile(output) {
			return false
		}
	}
	if file != "" && len(f.Files) < maxNamed && !slices.Contains(f.Files, file) {
		f.Files = append(f.Files, strings.Clone(file))
	}
	return file != ""
}

// Idle reports whether the filter can hold nothing, as a nil one cannot.
func (f *Filter) Idle() bool { return f == nil || len(f.dirs) == 0 && f.lines == nil && f.patch == nil }
