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
	Writers  []*writer
	Omitted  int
	Runs     []run
}

// writer is an author, as its lines are marked.
type writer struct {
	blame.Author
	Link, Diff link
	Colour     int
}

// run is neighbouring lines of one writer, or of none.
type run struct {
	Writer *writer
	Lines  []numbered
}

type numbered struct {
	Number int
	Text   privacy.Text
}

func (s *site) file(ctx context.Context, f blame.WrittenFile) view {
	p := filePage{File: f, AnnotatedFile: blame.Annotate(ctx, s.q, s.written().WrittenFiles, f)}
	owners := 0
	var writers []*writer
	for _, author := range p.Authors {
		writers = append(writers, &writer{author, s.sessionLink("session", author.Session.ID), s.sessionLink("diffs", author.Session.ID), owners % colours})
		p.ByAgents += author.Lines
		owners += min(author.Lines, 1)
	}
	p.Writers = firstOf(writers, maxAuthors, &p.Omitted)
	pages := pageCount(len(p.Content), linesPerPage)
	return view{title: baseName(f.Path), template: "file", section: "files", pages: pages, data: func(page int) any {
		p := p
		for i, line := range onPage(p.Content, page, linesPerPage) {
			var w *writer
			if line.Author >= 0 {
				w = writers[line.Author]
			}
			if blank := line.Text.TrimSpace() == ""; i == 0 || !blank && w != p.Runs[len(p.Runs)-1].Writer {
				p.Runs = append(p.Runs, run{Writer: w})
			}
			last := &p.Runs[len(p.Runs)-1]
			last.Lines = append(last.Lines, numbered{(page-1)*linesPerPage + i + 1, line.Text})
		}
		return p
	}}
}
