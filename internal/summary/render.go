package summary

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"enforce/internal/failure"
	"enforce/internal/text"
)

// MaxSize is the limit on a summary.
const MaxSize = 3000

const (
	width = 200
	// What is held back from the errors for the warnings and for the end.
	warningRoom, endRoom = 350, 450
	// titleRoom covers the sections' titles.
	titleRoom = 200
)

// page is the lines that have been chosen so far.
type page struct {
	room  int
	shown map[int]bool
}

// take adds a line to a section if there is room beyond the reserve.
func (p *page) take(section *[]line, l line, reserve int) bool {
	body := failure.Body(l.text)
	if p.shown[l.n] || body == "" {
		return true
	}
	entry := strconv.Itoa(l.n) + "| " + text.Line(body, width) + "\n"
	if len(entry) > p.room-reserve {
		return false
	}
	p.room, p.shown[l.n] = p.room-len(entry), true
	*section = append(*section, line{l.n, entry})
	return true
}

func write(b *strings.Builder, title string, section []line) {
	if len(section) > 0 {
		b.WriteString(title + ":\n")
	}
	slices.SortFunc(section, func(a, b line) int { return a.n - b.n })
	for _, l := range section {
		b.WriteString(l.text)
	}
}

// Render returns the summary of a command's output, which is saved at path.
// Output that is no log and reports no failure is given by its start and its end.
func (l *Log) Render(exitCode int, path string, isLog bool) string {
	intro := "enforce: a summary of " + text.Count(l.Lines, "line") + " (" + strconv.FormatInt((l.Bytes+512)>>10, 10) + " KB) of output."
	if exitCode != 0 {
		intro += " The command FAILED with exit code " + strconv.Itoa(exitCode) + "."
	} else if l.Failed && isLog {
		intro += " It shows a FAILURE."
	}
	outro := " left out. To see them, grep or read a range of: " + path
	p := &page{room: MaxSize - len(intro) - len(outro) - titleRoom, shown: map[int]bool{}}
	var errors, warnings, start, end []line
	errorsShown, warningsShown := 0, 0
	if isLog || exitCode != 0 {
		reserve := endRoom
		if len(l.warnings) > 0 {
			reserve += warningRoom
		}
		l.chooseErrors(p, &errors, reserve)
		for _, f := range l.errors {
			if p.shown[f.n] {
				errorsShown++
			}
		}
		for _, f := range l.warnings {
			w := f.line
			if f.count > 1 {
				w.text = text.Line(failure.Body(w.text), width-30) + " (" + strconv.Itoa(f.count) + " like it)"
			}
			if warningsShown >= 12 || !p.take(&warnings, w, endRoom) {
				break
			}
			warningsShown++
		}
	}
	if !isLog && len(errors) == 0 {
		for reserve, i := p.room/2, 0; i < len(l.head) && p.take(&start, l.head[i], reserve); i++ {
		}
	}
	// A log's end says what it has to say in a few lines; filling the room would only cost tokens.
	tail := l.last(tailLines)
	if isLog {
		tail = tail[max(len(tail)-15, 0):]
	}
	for i := len(tail) - 1; i >= 0 && p.take(&end, tail[i], 0); i-- {
	}

	var b strings.Builder
	b.WriteString(intro + "\n")
	write(&b, "Errors ("+strconv.Itoa(errorsShown)+" of "+text.Count(l.errorLines, "line")+", with context)", errors)
	write(&b, "Warnings ("+strconv.Itoa(warningsShown)+" of "+text.Count(l.warningLines, "line")+")", warnings)
	write(&b, "Start", start)
	write(&b, "End", end)
	b.WriteString(text.Count(l.Lines-len(p.shown), "line") + outro)
	return b.String()
}

// rank orders errors: what surely failed and why, then that it failed, then what only sounds bad.
func (f *finding) rank() int {
	switch {
	case f.sure && f.Level > failure.Verdict:
		return 0
	case f.sure:
		return 1
	}
	return 2
}

func (l *Log) chooseErrors(p *page, section *[]line, reserve int) {
	ranked := slices.Clone(l.errors)
	// What comes shortly before a sure sign belongs to it too.
	for i, f := range ranked {
		if next := slices.IndexFunc(ranked[i:], func(g *finding) bool { return g.Proof }); next >= 0 && ranked[i+next].n-f.n <= near {
			f.sure = true
		}
	}
	slices.SortStableFunc(ranked, func(a, b *finding) int { return cmp.Compare(a.rank(), b.rank()) })
	if len(ranked) == 0 {
		return
	}
	explained := ranked[0].rank() == 0
	context := func(f *finding, after int) {
		// With no cause in sight, it is in the lines before the verdict. Go also logs before it says FAIL.
		for _, before := range slices.Backward(f.before) {
			if (!explained || failure.Classify(before.text).Level == failure.Detail || before.n == f.n-1 && f.Level == failure.Cause) && !failure.Passed(before.text) {
				p.take(section, before, reserve)
			}
		}
		for _, next := range f.after[:min(after, len(f.after))] {
			if f.Level == failure.Verdict && explained || failure.Passed(next.text) || !p.take(section, next, reserve) {
				break
			}
		}
	}
	// The first error in full, the last verdicts, and then breadth before depth.
	p.take(section, ranked[0].line, reserve)
	context(ranked[0], linesAfter)
	verdicts := 0
	for _, f := range slices.Backward(ranked) {
		if f.rank() == 1 && verdicts < 3 {
			verdicts++
			p.take(section, f.line, reserve)
		}
	}
	for _, f := range slices.Backward(ranked) { // a log's last word on what went wrong
		if f.rank() == ranked[0].rank() {
			p.take(section, f.line, reserve)
			break
		}
	}
	for i, f := range ranked {
		if f.rank() == 2 && explained && i > 3 {
			break
		}
		if p.take(section, f.line, reserve) && i < 4 {
			context(f, 2)
		}
	}
	for _, f := range ranked {
		if p.shown[f.n] && (f.sure || !explained) {
			context(f, 4)
		}
	}
}
