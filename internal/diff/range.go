package diff

import (
	"slices"
	"strings"
)

// line is a line of the file as it now is.
type line struct {
	text  string
	added bool
	// removed has the lines that stood just above it.
	removed []string
}

// knownRange is a range of adjacent lines that the log has shown, from before and after the edits.
type knownRange struct {
	// skip counts the lines of the file that stand above it.
	skip  int
	lines []*line
	// removed has the lines that stood below its last.
	removed []string
}

func (r *knownRange) end() int { return r.skip + len(r.lines) }

func texts(lines []*line) []string {
	all := make([]string, len(lines))
	for i, l := range lines {
		all[i] = l.text
	}
	return all
}

func join(lines []*line) string { return strings.Join(texts(lines), "") }

// before returns the lines as they stood before the edits.
func (r *knownRange) before() (all []string) {
	for _, l := range r.lines {
		all = append(all, l.removed...)
		if !l.added {
			all = append(all, l.text)
		}
	}
	return append(all, r.removed...)
}

// extend adds lines below all others, removed ones too.
func (r *knownRange) extend(lines ...*line) {
	if len(lines) > 0 && len(r.removed) > 0 {
		lines[0].removed = append(r.removed, lines[0].removed...)
		r.removed = nil
	}
	r.lines = append(r.lines, lines...)
}

// splice replaces a range of the lines. A change that is not our own becomes
// part of the earlier content, unless it reworks our lines, as a formatter does.
func (r *knownRange) splice(from, to int, with []string, own bool) {
	var out knownRange
	old := r.lines[from:to]
	at := 0
	for _, d := range compare(texts(old), with) {
		out.extend(old[at:d.Start]...)
		gone := old[d.Start:d.End]
		ours := own || slices.ContainsFunc(gone, func(l *line) bool { return l.added })
		for _, l := range gone {
			out.removed = append(out.removed, l.removed...)
			if ours && !l.added {
				out.removed = append(out.removed, l.text)
			}
		}
		for _, text := range with[d.ReplStart:d.ReplEnd] {
			out.extend(&line{text: strings.Clone(text), added: ours}) // or it would keep all of that version of the file
		}
		at = d.End
	}
	to = from + at
	if to < len(r.lines) {
		out.extend(r.lines[to])
		to++
	} else {
		r.removed = append(out.removed, r.removed...)
	}
	r.lines = slices.Replace(r.lines, from, to, out.lines...)
}
