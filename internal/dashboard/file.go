package dashboard

import (
	"context"

	"enforce/internal/privacy"
	"enforce/internal/report/blame"
)

const (
	// maxAuthors is how many of a file's authors are listed.
	maxAuthors = 100
	// colours is how many series the style sheet has.
	colours = 6
)

type filePage struct {
	File blame.WrittenFile
	blame.AnnotatedFile
	// ByAgents counts the lines that have an author.
	ByAgents int
	Writers  []*markedAuthor
	Omitted  int
	Runs     []lineGroup
}

// markedAuthor is an author, as its lines are marked.
type markedAuthor struct {
	blame.Author
	Link, Diff link
	Colour     int
}

// lineGroup is neighbouring lines of one writer, or of none.
type lineGroup struct {
	Writer *markedAuthor
	Lines  []numberedLine
}

type numberedLine struct {
	Number int
	Text   privacy.Text
}

func (s *site) file(ctx context.Context, f blame.WrittenFile) pagedView {
	p := filePage{File: f, AnnotatedFile: blame.Annotate(ctx, s.q, s.written().WrittenFiles, f)}
	owners := 0
	var writers []*markedAuthor
	for _, author := range p.Authors {
		id := author.Session.ID
		writers = append(writers, &markedAuthor{author, s.sessionLink("session", id), s.sessionLink("diffs", id), owners % colours})
		p.ByAgents += author.Lines
		if author.Lines > 0 {
			owners++
		}
	}
	p.Writers = firstOf(writers, maxAuthors, &p.Omitted)
	pages := pageCount(len(p.Content), linesPerPage)
	return pagedView{title: baseName(f.Path), template: "file", section: "files", pages: pages, data: func(page int) any {
		p := p
		for i, line := range onPage(p.Content, page, linesPerPage) {
			var w *markedAuthor
			if line.Author >= 0 {
				w = writers[line.Author]
			}
			blank := line.Text.TrimSpace() == ""
			if i == 0 || !blank && w != p.Runs[len(p.Runs)-1].Writer {
				p.Runs = append(p.Runs, lineGroup{Writer: w})
			}
			last := &p.Runs[len(p.Runs)-1]
			last.Lines = append(last.Lines, numberedLine{(page-1)*linesPerPage + i + 1, line.Text})
		}
		return p
	}}
}
