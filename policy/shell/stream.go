package shell

import (
	"slices"
	"strconv"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// stream is what flows through a pipe or into a substitution.
type stream struct {
	parts []OutputPart
	// text is the part that is known word for word, as from echo. It may hold
	// unknown, which stands for the rest.
	text string
	// fromProgram means that an unknown program produced some of it.
	fromProgram bool
}

// A word is a string in which private-use characters stand for what only
// running the command would tell: unknown for any text, and a number between
// refOpen and refClose for a stream that was substituted there.
const (
	unknown  = "\uE000"
	refOpen  = "\uE001"
	refClose = "\uE002"
)

// Known reports whether all of a word can be told without running anything.
func Known(word string) bool { return !text.ContainsAny(word, unknown, refOpen, refClose) }

// substitution is a stream held in a word: its text, as from $(...), or a file
// that yields it, as from <(...).
type substitution struct {
	stream
	isFile bool
	// isName means that it is what stands before the "=" of a line.
	isName bool
}

// streamBuilder joins the streams of commands that follow one another.
type streamBuilder struct {
	parts       []OutputPart
	text        []byte
	fromProgram bool
}

func (s *streamBuilder) add(next stream) {
	s.text = append(s.text, next.text...)
	if len(s.text) > MaxLength {
		s.text = []byte(unknown)
	}
	s.parts = append(s.parts, next.parts...)
	s.fromProgram = s.fromProgram || next.fromProgram
}

func (s *streamBuilder) stream() stream { return stream{s.parts, text.View(s.text), s.fromProgram} }

// join adds a command's output to a builder, and counts the copying against the limit.
func (a *analysis) join(to *streamBuilder, next stream) {
	if a.spend(len(next.parts)/4 + len(next.text)/4096) {
		to.add(next)
	}
}

// changeParts returns the stream with change applied to every part, and its text lost.
func (s stream) changeParts(change func(*OutputPart)) stream {
	s.parts = slices.Clone(s.parts)
	s.text = unknown
	for i := range s.parts {
		change(&s.parts[i])
	}
	return s
}

// withoutContent returns a stream made from s that shows none of it, such as a count.
func (s stream) withoutContent() stream { return stream{text: unknown, fromProgram: s.fromProgram} }

// reformattedBeyondFilter is for a command that changes the lines in a way that a [LineFilter] cannot follow.
func (s stream) reformattedBeyondFilter() stream { return s.reformatted().beyondFilter() }

// reformatted is for a command that keeps each line whole, or that was added with [stream.withFilterStep].
func (s stream) reformatted() stream {
	return s.changeParts(func(p *OutputPart) { p.Reformatted = true })
}

func (s stream) beyondFilter() stream {
	return s.changeParts(func(p *OutputPart) { p.beyondFilter = true })
}

func (s stream) withLinesSelected() stream {
	return s.changeParts(func(p *OutputPart) { p.LinesSelected = true })
}

// excerpted is for a command that both chooses among the lines and changes them.
func (s stream) excerpted() stream {
	return s.changeParts(func(p *OutputPart) { p.LinesSelected, p.Reformatted, p.beyondFilter = true, true, true })
}

// lines keeps count lines (0: all) after the first skip.
func (s stream) lines(skip, count int) stream {
	if len(s.parts) == 0 && skip == 0 && count == 1 {
		s.text, _, _ = strings.Cut(s.text, "\n")
		return s
	}
	return s.changeParts(func(p *OutputPart) {
		n := count
		if p.Count > 0 {
			n = smallerLimit(max(p.Count-skip, 1), count)
		}
		if p.Tail && n != p.Count {
			p.Reformatted = true // no longer the last lines, nor at a known offset
		}
		p.Skip += skip
		p.Count = n
	})
}

func (s stream) last(count int) stream {
	return s.changeParts(func(p *OutputPart) {
		switch {
		case p.Count == 0:
			p.Skip, p.Count = 0, count
			p.Tail = true
		case count < p.Count:
			p.Skip, p.Count = p.Skip+p.Count-count, count
		}
	})
}

func (s stream) bytes(n int) stream {
	return s.changeParts(func(p *OutputPart) { p.Bytes = smallerLimit(p.Bytes, n) })
}

// smallerLimit returns the smaller of two limits, where 0 is none.
func smallerLimit(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// wordFor returns a word that stands for the stream.
func (a *analysis) wordFor(s stream, isFile bool) string {
	if len(s.parts) == 0 {
		if isFile || len(s.text) > maxValue {
			return unknown
		}
		return s.text
	}
	a.spend(len(s.parts) / 16) // they are kept to the end
	a.substitutions = append(a.substitutions, substitution{stream: s, isFile: isFile})
	return refOpen + strconv.Itoa(len(a.substitutions)-1) + refClose
}

// substitutionsIn returns the streams that a word holds.
func (a *analysis) substitutionsIn(word string) []substitution {
	var found []substitution
	for {
		_, rest, ok := strings.Cut(word, refOpen)
		if !ok {
			return found
		}
		var number string
		number, word, _ = strings.Cut(rest, refClose)
		i, err := strconv.Atoi(number)
		isValid := err == nil && 0 <= i && i < len(a.substitutions)
		if isValid && a.spend(len(a.substitutions[i].parts)) {
			found = append(found, a.substitutions[i])
		}
	}
}

// print returns the stream that printing text gives.
func (a *analysis) print(text string) stream {
	out := stream{text: text}
	for _, ref := range a.substitutionsIn(text) {
		if !ref.isFile {
			out.parts = append(out.parts, ref.beyondFilter().parts...)
		}
	}
	return out
}

// path returns the absolute path that a word names, or "".
func (a *analysis) path(word string) string {
	needsUnknownDir := a.dir == "" && !disk.IsAbs(word)
	if word == "" || len(word) > disk.MaxPath || !Known(word) || needsUnknownDir {
		return ""
	}
	return disk.Abs(a.dir, word)
}

// open returns the stream that reading the operands gives; with none, standard input.
func (a *analysis) open(operands []string, in stream) stream {
	if len(operands) == 0 {
		return in
	}
	out := streamBuilder{text: []byte(unknown)}
	for _, word := range operands {
		if word == "-" || word == "/dev/stdin" {
			out.add(in)
			in = stream{} // it can be read only once
		} else if path := a.path(word); path != "" {
			out.parts = append(out.parts, OutputPart{Path: path, GlobDir: a.globDirs[word], JustWritten: a.overwritten[path]})
			out.parts = append(out.parts, a.savedSearches[path]...)
			a.spend(len(a.savedSearches[path]))
		}
		for _, ref := range a.substitutionsIn(word) {
			for _, p := range ref.parts {
				if ref.isFile {
					out.parts = append(out.parts, p)
				} else if p.Kind == Listing { // the files that were listed
					out.parts = append(out.parts, p.contentOfListed())
				}
			}
		}
	}
	return out.stream()
}

// contentOfListed returns what reading the files of a Listing shows.
func (p OutputPart) contentOfListed() OutputPart {
	isNarrowed := p.LinesSelected || p.Count > 0
	return OutputPart{Kind: Search, Path: p.Path, Dir: p.Dir, NameGlob: p.NameGlob, LinesSelected: isNarrowed, NoFileNames: true}
}

// walkFolders returns a search or listing of each folder for each name; with no folder, the current one.
func (a *analysis) walkFolders(kind PartKind, folders, names []string) stream {
	if len(folders) == 0 {
		folders = []string{"."}
	}
	if len(names) == 0 {
		names = []string{""}
	}
	out := stream{text: unknown}
	for _, folder := range folders {
		path := a.path(folder)
		switch {
		case path == "" || !a.spend(len(names)):
		case a.ctx.IsDir != nil && !a.ctx.IsDir(path):
			if kind == Search {
				out.parts = append(out.parts, a.open([]string{folder}, stream{}).parts...)
			}
		default:
			for _, name := range names {
				out.parts = append(out.parts, OutputPart{Kind: kind, Path: path, Dir: a.dir, GlobDir: a.globDirs[folder], NameGlob: name})
			}
		}
	}
	return out
}

// show records that a stream reaches the caller.
func (a *analysis) show(s stream) {
	if !a.spend(len(s.parts)) {
		return
	}
	for i, p := range s.parts {
		to := &a.ShownFiles
		if p.Kind == Program {
			to = &a.ShownPrograms
		}
		*to = append(slices.Grow(*to, len(s.parts)-i), p)
	}
}
