package diff

import (
	"cmp"
	"fmt"
	"strings"

	"enforce/internal/redact"
	"enforce/internal/text"
)

// Unplaced heads a hunk whose position the log does not give.
const Unplaced = "@@ position not logged @@"

// context is how many unchanged lines are shown around a change.
const context = 3

// Unified is the body of a unified diff, and how many lines it adds and removes.
type Unified struct {
	Body        string
	Plus, Minus int
}

// Unified returns the file's diff, redacted.
func (f *File) Unified() Unified {
	var w writer
	for _, s := range f.sheets {
		grown := 0
		for _, r := range s.runs {
			before := r.before()
			w.placed, w.oldAt, w.newAt = s.placed, r.skip-grown, r.skip
			w.run(before, texts(r.lines))
			grown += len(r.lines) - len(before)
		}
	}
	w.Body = w.out.String()
	return w.Unified
}

type writer struct {
	Unified
	out          strings.Builder
	placed       bool
	oldAt, newAt int
}

// run writes the hunks of a run of known lines. It compares them afresh, so that edits that undo each other drop out.
func (w *writer) run(before, after []string) {
	diffs := compare(before, after)
	if len(diffs) == 0 {
		return
	}
	before, after = clean(before), clean(after)
	for len(diffs) > 0 {
		n := 1
		for n < len(diffs) && diffs[n].Start-diffs[n-1].End <= 2*context {
			n++
		}
		first, last := diffs[0], diffs[n-1]
		lead, trail := min(context, first.Start), min(context, len(before)-last.End)
		at := first.Start - lead
		if w.placed {
			fmt.Fprintf(&w.out, "@@ -%s +%s @@\n", span(w.oldAt+at, last.End+trail-at), span(w.newAt+first.ReplStart-lead, last.ReplEnd+trail-first.ReplStart+lead))
		} else {
			w.out.WriteString(Unplaced + "\n")
		}
		for _, d := range diffs[:n] {
			w.lines(" ", before[at:d.Start])
			w.lines("-", before[d.Start:d.End])
			w.lines("+", after[d.ReplStart:d.ReplEnd])
			at, w.Minus, w.Plus = d.End, w.Minus+d.End-d.Start, w.Plus+d.ReplEnd-d.ReplStart
		}
		w.lines(" ", before[at:at+trail])
		diffs = diffs[n:]
	}
}

func span(skip, count int) string { return fmt.Sprintf("%d,%d", skip+min(count, 1), count) }

func (w *writer) lines(mark string, lines []string) {
	for _, l := range lines {
		if w.out.WriteString(mark + l); !strings.HasSuffix(l, "\n") {
			w.out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// clean redacts lines together, as a key spans many, and before they have marks, which would hide a token's start.
func clean(lines []string) []string {
	var all strings.Builder
	for _, l := range lines {
		all.WriteString(strings.TrimSuffix(l, "\n") + "\n")
	}
	// A carriage return within a line would have the rest of it printed over its start.
	shown := redact.String(text.Plain(all.String()))
	if strings.Count(shown, "\r") > strings.Count(shown, "\r\n") {
		shown = strings.NewReplacer("\r\n", "\r\n", "\r", "␍").Replace(shown)
	}
	cleaned := append(split(shown), make([]string, len(lines))...)[:len(lines)]
	for i, l := range lines {
		if cleaned[i] = cmp.Or(cleaned[i], "\n"); !strings.HasSuffix(l, "\n") {
			cleaned[i] = strings.TrimSuffix(cleaned[i], "\n")
		}
	}
	return cleaned
}
