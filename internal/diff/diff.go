// Package diff adds up the edits that a log shows into one diff for a file, of
// which the log may show only parts.
package diff

import (
	"slices"
	"strings"

	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// maxLine is the furthest line at which an edit is placed.
const maxLine = 1 << 20

// File collects the changes to one file. The zero value has none.
type File struct {
	// Unlogged counts the changes whose content the log does not show.
	Unlogged int
	// Replaced means that content which the log does not show was overwritten, if there was any.
	Replaced bool

	// views has more than one when an edit could not be placed among the earlier ones.
	views []*partialFile
	// seen is the last part of the file that was read, after skip lines.
	seen      string
	skip      int
	seenWhole bool
}

// AddRead notes lines that a read showed, by which a later edit can be placed.
func (f *File) AddRead(content string, skip int, whole bool) {
	f.seen = content
	f.skip = skip
	f.seenWhole = whole
}

func (f *File) current() *partialFile {
	if len(f.views) == 0 {
		return f.start(partialFile{placed: true})
	}
	return f.views[len(f.views)-1]
}

func (f *File) start(s partialFile) *partialFile {
	f.views = append(f.views, &s)
	s.ranges = []*knownRange{{}}
	return &s
}

// Apply adds a change.
func (f *File) Apply(c transcript.Change) {
	before := ""
	known := c.Created
	if c.Before != nil {
		before, known = c.Before()
	}
	if !known && f.seenWhole {
		before = f.seen
		known = true
	}
	if known {
		f.sync(before)
	}
	s := f.current()
	switch {
	case c.Deleted && s.whole:
		s.rewrite(nil, true)
	case len(c.Hunks) > 0 && (!known || len(c.Edits) == 0 || !s.fits(c.Edits[0])):
		for _, hunk := range c.Hunks {
			f.edit(hunk, true)
		}
	case len(c.Edits) > 0:
		for _, edit := range c.Edits {
			f.edit(edit, false)
		}
	case c.MovedTo == "":
		f.Unlogged++
		// What is known of it stays good for placing edits, but it is no longer known to be all.
		s.whole = false
	}
	f.seen = ""
	f.seenWhole = false
}

// sync brings the lines up to date with what something else has made of the file.
func (f *File) sync(content string) {
	s := f.current()
	lines := split(content)
	if !s.placed || len(s.ranges) > 1 {
		if s.end() <= len(lines) && s.fill(0, lines) {
			s.whole = true
			return
		}
		s = f.start(partialFile{placed: true})
	}
	s.rewrite(lines, false)
	s.whole = true
}

func (f *File) edit(e tool.Edit, wholeLines bool) {
	s := f.current()
	// A patch's hunk that has neither old lines nor a position goes at the end.
	e.Append = e.Append || !e.Whole && e.Old == "" && e.Line == 0
	switch {
	case e.Append && s.whole:
		last := max(s.end()-1, 0) // which may lack its line end
		s.splice(last, s.end(), split(join(s.ranges[0].lines[last:])+e.New), true)
	case e.Whole && s.whole:
		s.rewrite(split(e.New), true)
	case e.Whole:
		f.Replaced = true
		f.start(partialFile{placed: true, whole: true}).rewrite(split(e.New), true)
	case e.Append:
		f.start(partialFile{}).rewrite(split(e.New), true)
	case 0 < e.Line && e.Line < maxLine:
		old := split(e.Old)
		if !s.fill(e.Line-1, old) {
			if s.replace(e, true) {
				return
			}
			s = f.start(partialFile{placed: true})
			s.fill(e.Line-1, old)
		}
		s.splice(e.Line-1, e.Line-1+len(old), split(e.New), true)
	case s.replace(e, wholeLines):
	case strings.Contains(f.seen, e.Old) && f.skip < maxLine:
		if !s.fill(f.skip, split(f.seen)) {
			s = f.start(partialFile{placed: true})
			s.fill(f.skip, split(f.seen))
		}
		s.replace(e, wholeLines)
	default:
		s = f.start(partialFile{})
		s.rewrite(splitWithLineEnds(e.Old), false)
		s.rewrite(splitWithLineEnds(e.New), true)
	}
}

// splitWithLineEnds is [split] for a part of a file, whose last line may go on.
func splitWithLineEnds(s string) []string {
	if s != "" && !strings.HasSuffix(s, "\n") {
		s += "\n"
	}
	return split(s)
}

func split(s string) []string { return slices.Collect(strings.Lines(s)) }
