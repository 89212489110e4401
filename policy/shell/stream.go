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
	looks []OutputPart
	// text is the part that is known word for word, as from echo. It may hold
	// unknown, which stands for the rest.
	text string
	// foreign means that an unknown program produced some of it.
	foreign bool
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

// reference is a stream held in a word: its text, as from $(...), or a file
// that yields it, as from <(...).
type reference struct {
	stream
	isFile bool
	// isName means that it is what stands before the "=" of a line.
	isName bool
}

// sequence joins the streams of commands that follow one another.
type sequence struct {
	looks   []OutputPart
	text    []byte
	foreign bool
}

func (s *sequence) add(next stream) {
	s.text = append(s.text, next.text...)
	if len(s.text) > MaxLength {
		s.text = []byte(unknown)
	}
	s.looks = append(s.looks, next.looks...)
	s.foreign = s.foreign || next.foreign
}

func (s *sequence) stream() stream { return stream{s.looks, text.View(s.text), s.foreign} }

// join adds a command's output to a sequence, and charges for the copying.
func (a *analysis) join(to *sequence, next stream) {
	if a.spend(len(next.looks)/4 + len(next.text)/4096) {
		to.add(next)
	}
}

// each returns the stream with change applied to every part, and its text lost.
func (s stream) each(change func(*OutputPart)) stream {
	s.looks = slices.Clone(s.looks)
	s.text = unknown
	for i := range s.looks {
		change(&s.looks[i])
	}
	return s
}

// opaque returns a stream made from s that shows none of it, such as a count.
func (s stream) opaque() stream { return stream{text: unknown, foreign: s.foreign} }

// reshaped is for a command that changes the lines in a way that a [LineFilter] cannot follow.
func (s stream) reshaped() stream { return s.rewritten().scrambled() }

// rewritten is [stream.reshaped] for a command that keeps each line whole, or that the stream has gone [stream.through].
func (s stream) rewritten() stream { return s.each(func(l *OutputPart) { l.Reformatted = true }) }

func (s stream) scrambled() stream { return s.each(func(l *OutputPart) { l.scrambled = true }) }

func (s stream) picked() stream { return s.each(func(l *OutputPart) { l.LinesSelected = true }) }

// excerpted is for a command that both chooses among the lines and changes them.
func (s stream) excerpted() stream {
	return s.each(func(l *OutputPart) { l.LinesSelected, l.Reformatted, l.scrambled = true, true, true })
}

// lines keeps count lines (0: all) after the first skip.
func (s stream) lines(skip, count int) stream {
	if len(s.looks) == 0 && skip == 0 && count == 1 {
		s.text, _, _ = strings.Cut(s.text, "\n")
		return s
	}
	return s.each(func(l *OutputPart) {
		n := count
		if l.Count > 0 {
			n = tighter(max(l.Count-skip, 1), count)
		}
		if l.Tail && n != l.Count {
			l.Reformatted = true // no longer the last lines, nor at a known offset
		}
		l.Skip += skip
		l.Count = n
	})
}

func (s stream) last(count int) stream {
	return s.each(func(l *OutputPart) {
		switch {
		case l.Count == 0:
			l.Skip, l.Count = 0, count
			l.Tail = true
		case count < l.Count:
			l.Skip, l.Count = l.Skip+l.Count-count, count
		}
	})
}

func (s stream) bytes(n int) stream {
	return s.each(func(l *OutputPart) { l.Bytes = tighter(l.Bytes, n) })
}

// tighter returns the smaller of two limits, where 0 is none.
func tighter(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// word returns a word that stands for the stream.
func (a *analysis) word(s stream, isFile bool) string {
	if len(s.looks) == 0 {
		if isFile || len(s.text) > maxValue {
			return unknown
		}
		return s.text
	}
	a.spend(len(s.looks) / 16) // they are kept to the end
	a.references = append(a.references, reference{stream: s, isFile: isFile})
	return refOpen + strconv.Itoa(len(a.references)-1) + refClose
}

// referenced returns the streams that a word holds.
func (a *analysis) referenced(word string) []reference {
	var found []reference
	for {
		_, rest, ok := strings.Cut(word, refOpen)
		if !ok {
			return found
		}
		var number string
		number, word, _ = strings.Cut(rest, refClose)
		i, err := strconv.Atoi(number)
		isValid := err == nil && 0 <= i && i < len(a.references)
		if isValid && a.spend(len(a.references[i].looks)) {
			found = append(found, a.references[i])
		}
	}
}

// print returns the stream that printing text gives.
func (a *analysis) print(text string) stream {
	out := stream{text: text}
	for _, ref := range a.referenced(text) {
		if !ref.isFile {
			out.looks = append(out.looks, ref.scrambled().looks...)
		}
	}
	return out
}

// path returns the absolute path that a word names, or "".
func (a *analysis) path(word string) string {
	if word == "" || len(word) > disk.MaxPath || !Known(word) || a.dir == "" && !disk.IsAbs(word) {
		return ""
	}
	return disk.Abs(a.dir, word)
}

// open returns the stream that reading the operands gives; with none, standard input.
func (a *analysis) open(operands []string, in stream) stream {
	if len(operands) == 0 {
		return in
	}
	out := sequence{text: []byte(unknown)}
	for _, word := range operands {
		if word == "-" || word == "/dev/stdin" {
			out.add(in)
			in = stream{} // it can be read only once
		} else if path := a.path(word); path != "" {
			out.looks = append(out.looks, OutputPart{Path: path, GlobDir: a.globbed[word], JustWritten: a.fresh[path]})
			out.looks = append(out.looks, a.searched[path]...)
			a.spend(len(a.searched[path]))
		}
		for _, ref := range a.referenced(word) {
			for _, l := range ref.looks {
				if ref.isFile {
					out.looks = append(out.looks, l)
				} else if l.Kind == Listing { // the files that were listed
					out.looks = append(out.looks, l.contentOfListed())
				}
			}
		}
	}
	return out.stream()
}

// contentOfListed returns what reading the files of a Listing shows.
func (l OutputPart) contentOfListed() OutputPart {
	isNarrowed := l.LinesSelected || l.Count > 0
	return OutputPart{Kind: Search, Path: l.Path, Dir: l.Dir, NameGlob: l.NameGlob, LinesSelected: isNarrowed, NoFileNames: true}
}

// walk returns a search or listing of each folder for each name; with no folder, the current one.
func (a *analysis) walk(kind PartKind, folders, names []string) stream {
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
				out.looks = append(out.looks, a.open([]string{folder}, stream{}).looks...)
			}
		default:
			for _, name := range names {
				out.looks = append(out.looks, OutputPart{Kind: kind, Path: path, Dir: a.dir, GlobDir: a.globbed[folder], NameGlob: name})
			}
		}
	}
	return out
}

// show records that a stream reaches the caller.
func (a *analysis) show(s stream) {
	if !a.spend(len(s.looks)) {
		return
	}
	for i, l := range s.looks {
		to := &a.ShownFiles
		if l.Kind == Program {
			to = &a.ShownPrograms
		}
		*to = append(slices.Grow(*to, len(s.looks)-i), l)
	}
}
