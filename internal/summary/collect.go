// Package summary condenses a log of any length, in constant memory: errors
// with their context first, then distinct warnings, then the end.
package summary

import (
	"slices"
	"strings"

	"enforce/internal/failure"
	"enforce/internal/text"
)

const (
	// maxKept is how much of a line is remembered.
	maxKept = 640
	// How many lines of the start and the end are remembered.
	headLines, tailLines = 40, 64
	// How many distinct errors, and warnings, are remembered: in all, of one pattern, and of one shape.
	maxFindings, maxPerPattern, maxPerShape = 100, 20, 8
	// How many lines around an error are remembered.
	linesBefore, linesAfter = 3, 7
	// maxFailureDistance is how many lines after a sure sign of failure an unsure one still counts as part of it.
	maxFailureDistance = 40
	// sampleLines is how many lines decide whether the output is a log.
	sampleLines = 200
)

type numberedLine struct {
	n    int
	text string
}

// finding is a distinct error or warning, at its first appearance.
type finding struct {
	numberedLine
	failure.ClassifiedLine
	// shape is equal for lines that differ only in their numbers.
	shape         uint64
	count         int
	before, after []numberedLine
	// logged is what a Go test printed while it ran.
	logged []numberedLine
	// sure means that it is, or follows closely on, a line that only a failed run prints.
	sure bool
}

// Builder collects what a summary needs. The zero value is ready to use.
type Builder struct {
	Lines int
	Bytes int64

	errors, warnings         []*finding
	errorLines, warningLines int
	open                     []*finding // still collecting the lines after them
	lastProof                int
	logLike, sample          int
	cleaningUp               bool
	midLine                  bool
	head                     []numberedLine
	tail                     [tailLines]struct {
		n    int
		text []byte
	}
	kept       int // lines that have gone into tail
	classifier failure.CachingClassifier
	detector   failure.Detector
	goTests    goTestLogs
	clipped    bool // some line was too long to keep whole
}

// Add takes the next line, or part of one. It keeps no reference to it.
func (l *Builder) Add(s string) {
	continued := l.midLine
	l.Bytes += int64(len(s))
	l.midLine = !strings.HasSuffix(s, "\n")
	if continued {
		return
	}
	l.Lines++
	if len(s) > maxKept { // a progress bar's last state is what was on the screen
		s = s[strings.LastIndexByte(strings.TrimRight(s, "\r\n"), '\r')+1:]
		l.clipped = true
		if l.midLine { // its end is yet to come
			s = s[:min(len(s), width-10)] + "…"
		}
		s = text.ClipMiddle(s, maxKept-80)
	}
	if len(s) < 3 && strings.TrimSpace(s) == "" {
		return
	}
	if l.sample < sampleLines {
		l.sample++
		if failure.LogLike(s) {
			l.logLike++
		}
		if len(l.head) < headLines {
			l.head = append(l.head, numberedLine{l.Lines, strings.Clone(s)})
		}
	}
	if l.togglesCleanup(s) {
		l.cleaningUp = !l.cleaningUp
		l.open = nil
	}
	if len(l.open) > 0 {
		l.addToOpenFindings(s)
	}
	logged := l.goTests.add(l.Lines, s)
	mark, shape := l.classifier.Classify(s)
	if !l.detector.Certain() && (mark.ProvesFailure || l.detector.Undecided()) {
		l.detector.Add(failure.Classify(s))
	}
	if mark.Level == failure.Warning {
		l.warningLines++
		l.warnings = l.addFinding(l.warnings, s, mark, shape)
	} else if mark.Level >= failure.RunFailed {
		l.errorLines++
		if mark.ProvesFailure {
			l.lastProof = l.Lines
		}
		l.errors = l.addFinding(l.errors, s, mark, shape)
		if logged != nil && l.errors[len(l.errors)-1].n == l.Lines {
			l.errors[len(l.errors)-1].logged = logged
		}
	}
	if l.cleaningUp {
		return
	}
	slot := &l.tail[l.kept%tailLines]
	slot.n = l.Lines
	slot.text = append(slot.text[:0], s...)
	l.kept++
}

// togglesCleanup reports the line at which GitHub's runner starts or stops cleaning up after a job.
// Those lines are left out of the log's end.
func (l *Builder) togglesCleanup(s string) bool {
	if l.cleaningUp {
		return strings.Contains(s, "##[group]Run ")
	}
	return len(s) > 40 && strings.Contains(s[len(s)-22:], "Z Post job cleanup.")
}

// IsLog reports whether the output reads like a log, going by its first lines.
func (l *Builder) IsLog() bool {
	return l.logLike*10 >= l.sample*3 || l.detector.Failed() && l.logLike*10 >= l.sample
}

// addToOpenFindings adds a line to the findings that still collect the lines after them.
func (l *Builder) addToOpenFindings(text string) {
	if failure.CleanLine(text) == "" {
		return
	}
	next := numberedLine{l.Lines, strings.Clone(text)}
	l.open = slices.DeleteFunc(l.open, func(f *finding) bool {
		f.after = append(f.after, next)
		return len(f.after) == linesAfter
	})
}

// addFinding counts a line under an earlier finding of the same shape, or makes it a new one if there is room for its kind.
func (l *Builder) addFinding(list []*finding, text string, mark failure.ClassifiedLine, shape uint64) []*finding {
	sure := l.lastProof > 0 && l.Lines-l.lastProof <= maxFailureDistance
	samePattern, sameShape := 0, 0
	unsure := -1 // the finding to drop if there is no room
	for i, f := range list {
		// TestV1 and TestV2 are two failures, so a few of one shape stay apart.
		if f.shape == shape {
			sameShape++
			if f.text == text || mark.Level < failure.TestFailed || !sure || sameShape == maxPerShape {
				f.count++
				f.sure = f.sure || sure
				return list
			}
		}
		if f.PatternID == mark.PatternID {
			samePattern++
			if !f.sure && unsure < 0 && samePattern > maxPerPattern/2 {
				unsure = i
			}
		}
	}
	// Among lines that only sound bad, the first and the latest are kept: the one that matters tends to come late.
	if samePattern == maxPerPattern || len(list) == maxFindings {
		if unsure < 0 || mark.Level == failure.Warning {
			return list
		}
		if f := list[unsure]; len(f.after) < linesAfter {
			return list // they come too fast to keep any with its context
		}
		list = slices.Delete(list, unsure, unsure+1)
	}
	f := &finding{numberedLine: numberedLine{l.Lines, strings.Clone(text)}, ClassifiedLine: mark, shape: shape, count: 1, sure: sure}
	if mark.Level != failure.Warning {
		f.before = l.last(linesBefore)
		l.open = append(l.open, f)
	}
	return append(list, f)
}

// last returns up to n of the latest lines, in order.
func (l *Builder) last(n int) []numberedLine {
	var lines []numberedLine
	for i := max(l.kept-n, 0); i < l.kept; i++ {
		lines = append(lines, numberedLine{l.tail[i%tailLines].n, string(l.tail[i%tailLines].text)})
	}
	return lines
}
