package dashboard

import (
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/report/explain"
)

const (
	// linesPerPage is how many lines of diffs or of a file a page has.
	linesPerPage = 2000
	maxDiffLine  = 500
	// headingLines is how many lines a file's heading counts for, which bounds a page of empty diffs.
	headingLines = 10
)

type diffsPage struct {
	Heading               sessionHeading
	Files, Added, Removed int
	Parts                 []diffPart
}

// diffPart is as much of a file's diff as is on one page.
type diffPart struct {
	*explain.FileChange
	Continued bool
	Lines     []diffLine
}

type diffLine struct{ Class, Text privacy.Text }

func (s *site) diffs(h sessionHeading, m listedSession) pagedView {
	changes := explain.NewChanges(s.q, m.session)
	files := slices.Concat( // the project's own come first
		slices.DeleteFunc(slices.Clone(changes.Files), func(f explain.FileChange) bool { return f.Outside }),
		slices.DeleteFunc(slices.Clone(changes.Files), func(f explain.FileChange) bool { return !f.Outside }))
	pages := [][]diffPart{nil}
	used := 0
	for i := range files {
		f := &files[i]
		chunks := slices.Collect(slices.Chunk(diffLines(f.Diff), linesPerPage-headingLines))
		if len(chunks) == 0 {
			chunks = append(chunks, nil)
		}
		for n, lines := range chunks {
			used += headingLines + len(lines)
			if used > linesPerPage {
				pages = append(pages, nil)
				used = headingLines + len(lines)
			}
			pages[len(pages)-1] = append(pages[len(pages)-1], diffPart{f, n > 0, lines})
		}
	}
	return pagedView{pages: len(pages), footer: changes.Footer, data: func(page int) any {
		return diffsPage{h, len(changes.Files), changes.Added, changes.Removed, pages[page-1]}
	}}
}

func diffLines(diff privacy.Text) []diffLine {
	var lines []diffLine
	for _, line := range diff.Lines() {
		var class privacy.Text
		rest := line[1:] // the style sheet puts the sign back, where it shifts no tab
		switch line[0] {
		case '+':
			class = "add"
		case '-':
			class = "del"
		case '@', '\\':
			class, rest = "hunk", line
		}
		lines = append(lines, diffLine{class, rest.TrimRight("\r\n").Clip(maxDiffLine)})
	}
	return lines[min(len(lines), 2):] // the two names, which the heading has
}
