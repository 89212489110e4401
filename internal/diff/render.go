package diff

import (
	"strings"

	"enforce/internal/privacy"
)

// Unplaced heads a hunk whose position the log does not give.
const Unplaced = "@@ position not logged @@"

// context is how many unchanged lines are shown around a change.
const context = 3

// Unified is the body of a unified diff, and how many lines it adds and removes.
type Unified struct {
	Body           privacy.Text
	Added, Removed int
}

// Unified returns the file's diff, scrubbed.
func (f *File) Unified(secrets *privacy.Scrubber) Unified {
	w := hunkWriter{secrets: secrets}
	for _, s := range f.views {
		grown := 0
		for _, r := range s.ranges {
			before := r.before()
			w.placed = s.placed
			w.oldAt = r.skip - grown
			w.newAt = r.skip
			w.writeRange(before, texts(r.lines))
			grown += len(r.lines) - len(before)
		}
	}
	w.Body = privacy.Join(w.out, "")
	return w.Unified
}

type hunkWriter struct {
	Unified
	secrets      *privacy.Scrubber
	out          []privacy.Text
	placed       bool
	oldAt, newAt int
}

// writeRange writes the hunks of a range of known lines. It compares them afresh, so that edits that undo each other drop out.
func (w *hunkWriter) writeRange(oldLines, newLines []string) {
	diffs := compare(oldLines, newLines)
	if len(diffs) == 0 {
		return
	}
	before := w.scrub(oldLines)
	after := w.scrub(newLines)
	for len(diffs) > 0 {
		n := 1
		for n < len(diffs) && diffs[n].Start-diffs[n-1].End <= 2*context {
			n++
		}
		first := diffs[0]
		last := diffs[n-1]
		lead := min(context, first.Start)
		trail := min(context, len(before)-last.End)
		at := first.Start - lead
		if w.placed {
			oldSpan := span(w.oldAt+at, last.End+trail-at)
			newSpan := span(w.newAt+first.ReplStart-lead, last.ReplEnd+trail-first.ReplStart+lead)
			w.out = append(w.out, "@@ -"+oldSpan+" +"+newSpan+" @@\n")
		} else {
			w.out = append(w.out, Unplaced+"\n")
		}
		for _, d := range diffs[:n] {
			w.writeLines(" ", before[at:d.Start])
			w.writeLines("-", before[d.Start:d.End])
			w.writeLines("+", after[d.ReplStart:d.ReplEnd])
			at = d.End
			w.Removed = w.Removed + d.End - d.Start
			w.Added = w.Added + d.ReplEnd - d.ReplStart
		}
		w.writeLines(" ", before[at:at+trail])
		diffs = diffs[n:]
	}
}

func span(skip, count int) privacy.Text { return privacy.Sprintf("%d,%d", skip+min(count, 1), count) }

func (w *hunkWriter) writeLines(mark privacy.Text, lines []privacy.Text) {
	for _, l := range lines {
		w.out = append(w.out, mark, l)
		if !l.HasSuffix("\n") {
			w.out = append(w.out, "\n\\ No newline at end of file\n")
		}
	}
}

// scrub takes the lines together, as a key spans many, and before they have marks, which would hide a token's start.
func (w *hunkWriter) scrub(lines []string) []privacy.Text {
	var all strings.Builder
	for _, l := range lines {
		all.WriteString(strings.TrimSuffix(l, "\n") + "\n")
	}
	scrubbed := make([]privacy.Text, len(lines))
	copy(scrubbed, w.secrets.Scrub(all.String()).Split("\n"))
	for i, l := range lines {
		// A carriage return within a line would have the rest of it printed over its start.
		content := scrubbed[i].TrimSuffix("\r")
		scrubbed[i] = content.ReplaceAll("\r", "␍") + scrubbed[i][len(content):]
		if strings.HasSuffix(l, "\n") {
			scrubbed[i] += "\n"
		}
	}
	return scrubbed
}
