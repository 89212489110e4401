package blame

import (
	"context"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/text"
)

const (
	// maxAnnotated is the size of the largest file that is shown, and maxShownLine how much of each line is.
	maxAnnotated = 2 << 20
	maxShownLine = 500
)

// Line is one line of today's file.
type Line struct {
	Text privacy.Text `json:"text"`
	// Author is a place in the list of authors; -1 if no log shows the line being written, or it is blank.
	Author int `json:"author"`
}

// AnnotatedFile is a file's [Report] with the author of every line.
type AnnotatedFile struct {
	Report
	Content []Line `json:"content"`
	// Withheld says why there is no content.
	Withheld privacy.Text `json:"withheld,omitempty"`
}

// Annotate blames each line of one of the written files. It may run for several at once.
func Annotate(ctx context.Context, q report.Query, w WrittenFiles, f WrittenFile) AnnotatedFile {
	root := f.tree.Root
	if !disk.Exists(disk.OS{}, disk.Abs(root, f.rel)) { // as when a worktree was merged and removed
		root = f.tree.Main
	}
	file := disk.Abs(root, f.rel)
	a := AnnotatedFile{Report: Report{Path: f.Path}}
	var names []string
	if f.Project != "" && disk.Exists(disk.OS{}, file) {
		a.Commit, names = commitAndFormerNames(ctx, f.secrets, root, f.rel, 0)
	}
	ours := writesToFile(q, w.writes, session.Checkouts(f.tree), append(names, f.rel), f.tree.Main)
	if len(ours) < len(f.writes) { // it was written through a link
		ours = f.writes
	}
	var lines []string
	lines, a.Withheld = readShowable(q, f, file, ours)
	index := newLineIndex(lines)
	owners := index.attribute(ours)
	a.Lines = len(index.hashes)
	a.Authors = groupByAuthor(q, ours, owners, f.rel)
	if len(lines) == 0 {
		return a
	}
	// A line of a key is known only by those around it, so all are scrubbed together.
	for i, line := range lines {
		lines[i] = text.Plain(strings.TrimRight(line, "\r\n"))
	}
	for _, line := range f.secrets.Scrub(strings.Join(lines, "\n")).ValidUTF8().Split("\n") {
		a.Content = append(a.Content, Line{line.Clip(maxShownLine), -1})
	}
	places := map[string]int{}
	for i, author := range a.Authors {
		places[author.key] = i
	}
	for at, owner := range owners {
		if owner != nil {
			a.Content[index.numbers[at]-1].Author = places[owner.authorKey()]
		}
	}
	return a
}

// readShowable returns the lines of a file, or why they may not be shown.
func readShowable(q report.Query, f WrittenFile, file string, writes []sessionWrite) (lines []string, withheld privacy.Text) {
	switch {
	case !disk.Exists(disk.OS{}, file):
		return nil, "The file is not there today."
	case wasPrivate(q, file, writes):
		return nil, "The file is private, so its content is not shown."
	case f.Project == "":
		return nil, "The file lies outside any project, so its content is not shown."
	case disk.Real(disk.OS{}, file) != file:
		return nil, "The file is a link, which is not followed."
	}
	content, err := disk.ReadText(disk.OS{}, file, maxAnnotated)
	switch {
	case err != nil:
		return nil, "The file is not shown: " + f.secrets.Line(strings.ReplaceAll(err.Error(), file, f.Path.String()), 600) + "."
	case strings.Contains(content, "\x00"):
		return nil, "The file is not text."
	case content == "":
		return nil, "The file is empty."
	}
	return slices.Collect(strings.Lines(content)), ""
}

// wasPrivate judges a file under each name that it was written by, by its own checkout's rules and by those of its writers.
func wasPrivate(q report.Query, file string, writes []sessionWrite) bool {
	names := map[string]bool{file: true}
	writers := make([]*session.Session, len(writes))
	for i, w := range writes {
		names[w.path] = true
		writers[i] = w.session
	}
	policies := map[*replay.Policy]bool{}
	for _, p := range replay.Policies(q.History, writers) {
		policies[p] = true
	}
	for name := range names {
		if replay.PolicyAt(q.History, disk.Parent(name)).Private(name) {
			return true
		}
		for p := range policies {
			if p.Private(name) {
				return true
			}
		}
	}
	return false
}
