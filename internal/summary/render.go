package summary

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"enforce/internal/failure"
	"enforce/internal/text"
)

// MaxSize is the limit on a summary.
const MaxSize = 3000

const (
	width = 240
	// What is held back from the errors for the warnings and for the end.
	warningRoom, endRoom = 350, 450
	// titleRoom covers the sections' titles.
	titleRoom = 200
)

// selection is the lines that have been chosen so far.
type selection struct {
	room  int
	shown map[int]bool
}

// take adds a line to a section if there is room beyond the reserve.
func (p *selection) take(section *[]numberedLine, l numberedLine, reserve int) bool {
	body := failure.CleanLine(l.text)
	if p.shown[l.n] || body == "" {
		return true
	}
	entry := strconv.Itoa(l.n) + "| " + text.ClipMiddle(strings.ToValidUTF8(text.Plain(body), "?"), width) + "\n"
	if len(entry) > p.room-reserve {
		return false
	}
	p.room -= len(entry)
	p.shown[l.n] = true
	*section = append(*section, numberedLine{l.n, entry})
	return true
}

// fill takes lines until one does not fit.
func (p *selection) fill(section *[]numberedLine, lines iter.Seq2[int, numberedLine], reserve int) {
	for _, l := range lines {
		if !p.take(section, l, reserve) {
			return
		}
	}
}

func writeSection(b *strings.Builder, title string, section []numberedLine) {
	if len(section) > 0 {
		b.WriteString(title + ":\n")
	}
	slices.SortFunc(section, func(a, b numberedLine) int { return a.n - b.n })
	for _, l := range section {
		b.WriteString(l.text)
	}
}

// Render returns the summary of a command's output, which is saved at path.
// Output that is no log and reports no failure is given by its start and its end.
func (l *Builder) Render(exitCode int, path string, isLog bool) string {
	intro := "enforce: a summary of " + text.Count(l.Lines, "line") + " (" + strconv.FormatInt((l.Bytes+512)>>10, 10) + " KB) of output."
	if exitCode != 0 {
		intro += " The command FAILED with exit code " + strconv.Itoa(exitCode) + "."
	} else if l.detector.Failed() && isLog {
		intro += " It shows a FAILURE."
	}
	outro := " left out. To see them, grep or read a range of: " + path
	if l.clipped {
		outro = " left out, and long lines cut. To see them, grep or read a range of: " + path
	}
	p := &selection{room: MaxSize - len(intro) - len(outro) - titleRoom, shown: map[int]bool{}}
	var errors, warnings, start, end []numberedLine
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
			if warningsShown >= 12 || !p.take(&warnings, f.withCount(), endRoom) {
				break
			}
			warningsShown++
		}
	}
	if !isLog && len(errors) == 0 {
		p.fill(&start, slices.All(l.head), p.room/2)
	}
	// A log's end says what it has to say in a few lines; filling the room would only cost tokens.
	tail := l.last(tailLines)
	if isLog && (exitCode == 0 || len(errors) > 0) {
		tail = tail[max(len(tail)-10, 0):]
	}
	if len(errors) > 0 {
		tail = slices.DeleteFunc(tail, func(l numberedLine) bool { return text.HasAnyPrefix(failure.CleanLine(l.text), "--- PASS", "=== RUN") })
	}
	p.fill(&end, slices.Backward(tail), 0)

	var b strings.Builder
	b.WriteString(intro + "\n")
	writeSection(&b, "Errors ("+strconv.Itoa(errorsShown)+" of "+text.Count(l.errorLines, "line")+", with context)", errors)
	writeSection(&b, "Warnings ("+strconv.Itoa(warningsShown)+" of "+text.Count(l.warningLines, "line")+")", warnings)
	writeSection(&b, "Start", start)
	writeSection(&b, "End", end)
	b.WriteString(text.Count(l.Lines-len(p.shown), "line") + outro)
	return b.String()
}

// withCount returns the finding's line with the number of lines that it stands for.
func (f *finding) withCount() numberedLine {
	if f.count == 1 {
		return f.numberedLine
	}
	return numberedLine{f.n, failure.CleanLine(text.ClipMiddle(f.text, 500)) + " (" + strconv.Itoa(f.count) + " like it)"}
}

// The ranks of an error, in the order in which they are shown.
const (
	sureCause     = iota // what surely failed, and why
	sureFailure          // that the run failed
	unsureFailure        // what only sounds bad
)

func (f *finding) rank() int {
	switch {
	case f.sure && f.Level > failure.RunFailed:
		return sureCause
	case f.sure:
		return sureFailure
	}
	return unsureFailure
}

// chooseErrors gives every kind of error its turn before any kind gets a second,
// so that a hundred lint messages cannot push out the one test that failed.
func (l *Builder) chooseErrors(p *selection, section *[]numberedLine, reserve int) {
	type choice struct {
		*finding
		turn int
	}
	var ranked []choice
	turns := map[[2]int]int{}
	for i, f := range l.errors {
		// What comes shortly before a sure sign belongs to it too.
		next := slices.IndexFunc(l.errors[i:], func(g *finding) bool { return g.ProvesFailure })
		if next >= 0 && l.errors[i+next].n-f.n <= maxFailureDistance {
			f.sure = true
		}
		kind := [2]int{f.PatternID, f.rank()}
		if len(f.logged) > 0 { // a subtest with a message does not wait behind its parent
			kind[1] = -1
		}
		ranked = append(ranked, choice{f, turns[kind]})
		turns[kind]++
	}
	if len(ranked) == 0 {
		return
	}
	slices.SortStableFunc(ranked, func(a, b choice) int {
		if a.sure != b.sure {
			return cmp.Compare(a.rank(), b.rank())
		}
		return cmp.Or(cmp.Compare(a.turn, b.turn), cmp.Compare(a.rank(), b.rank()))
	})
	explained := ranked[0].rank() == sureCause
	for _, round := range [...]struct{ turns, after int }{{1, 0}, {1, 2}, {3, 1}, {1, linesAfter}, {maxPerPattern, 0}, {maxPerPattern, 2}} {
		for i, c := range ranked {
			isDue := c.turn < round.turns && (c.sure || !explained && i < 6)
			if !isDue {
				continue
			}
			taken := p.take(section, c.withCount(), reserve)
			if taken && round.after > 0 {
				p.takeContext(section, c.finding, round.after, explained, reserve)
			}
		}
	}
	for i := 0; i < len(ranked) && len(*section) < 12; i++ {
		p.take(section, ranked[i].withCount(), reserve)
	}
}

// takeContext adds the lines around an error that help to understand it.
func (p *selection) takeContext(section *[]numberedLine, f *finding, after int, explained bool, reserve int) {
	if f.Level == failure.RunFailed && explained {
		return
	}
	if len(f.logged) > 0 {
		p.fill(section, slices.All(f.logged[:min(after+1, len(f.logged))]), reserve)
		return
	}
	// With no cause in sight, it is in the lines before the verdict. Go also logs before it says FAIL.
	for _, before := range slices.Backward(f.before) {
		leadsToCause := before.n == f.n-1 && f.Level == failure.Cause && after > 1
		mayExplain := f.Level == failure.RunFailed || failure.Classify(before.text).Level == failure.Detail || leadsToCause
		if mayExplain && isUsefulContext(before) {
			p.take(section, before, reserve)
		}
	}
	frames := 0
	for i, next := range f.after[:min(after, len(f.after))] {
		if failure.Classify(next.text).Level == f.Level && f.Level == failure.TestFailed {
			return // which has its own turn
		}
		if strings.HasPrefix(failure.CleanLine(next.text), "at ") {
			frames++
			if frames > 2 {
				return
			}
		}
		// After a gap, only an indented line still belongs to the error.
		gap := i > 0 && next.n > f.after[i-1].n+1 && !failure.Indented(next.text)
		if gap || !isUsefulContext(next) || !p.take(section, next, reserve) {
			return
		}
	}
}

func isUsefulContext(l numberedLine) bool {
	body := failure.CleanLine(l.text)
	isDivider := strings.HasPrefix(body, "====") || body == "[ERROR]" || strings.Trim(strings.TrimPrefix(body, "[INFO]"), " -=") == ""
	return !isDivider && !failure.Passed(body) && failure.Classify(body).Level != failure.Warning
}
