// Package failure reads the output of tests, builds and other commands: which
// lines report a failure, which one says best what went wrong, and whether two errors are the same.
package failure

import (
	"math/bits"
	"strings"

	"enforce/internal/text"
)

// Level is how much a line says about a failure.
type Level int

// The levels, from the one that says least to the one that says most.
const (
	None       Level = iota
	Warning          // not a failure
	Detail           // might explain a failure next to it
	RunFailed        // says that the run failed, not why
	TestFailed       // names a test or step that failed
	Cause            // says what went wrong
)

// ClassifiedLine is a line of output and what it says about a failure.
type ClassifiedLine struct {
	Level Level
	// ProvesFailure means that a runner prints such a line only when its run has failed.
	ProvesFailure bool
	// PatternID is equal for lines that were recognised in the same way.
	PatternID int
	// Text is the line without colour, indentation or a task runner's prefix.
	Text string
}

// maxLine is how much of a line is classified.
const maxLine = 600

// CleanLine returns a line as it was on the screen, without colour, indentation or a CI's timestamp.
func CleanLine(line string) string {
	line = line[:min(len(line), 4*maxLine)]
	if strings.IndexByte(line, '\x1b') >= 0 {
		line = text.Plain(line)
	}
	line = strings.TrimRight(line, " \t\r\n")
	line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar redraws its line
	return trimLeft(withoutTimestamp(line[:min(len(line), maxLine)]))
}

// Indented reports whether a line starts with white space, after any timestamp.
func Indented(line string) bool { return text.HasAnyPrefix(withoutTimestamp(line), " ", "\t") }

// Passed reports a line about a test that is running or has passed.
func Passed(line string) bool { return passed(CleanLine(line)) }

// Classify judges one line of output.
func Classify(line string) ClassifiedLine {
	line = CleanLine(line)
	keys := keysIn(line)
	if keys == 0 && !strings.HasPrefix(line, "[") && !text.ContainsAny(line, ":", "| ") {
		return ClassifiedLine{Text: line}
	}
	classified := classifyByGroups(line, keys)
	// Try again without each prefix, and keep the reading that says most.
	for range 2 {
		rest := withoutPrefix(line)
		if len(rest) == len(line) {
			break
		}
		line = trimLeft(rest)
		next := classifyByGroups(line, keys)
		if next.ProvesFailure || !classified.ProvesFailure && (next.Level >= classified.Level || passed(line)) {
			classified = next
		}
	}
	return classified
}

// classifyByGroups classifies a line by the groups of patterns whose bits are set in keys.
func classifyByGroups(line string, keys uint64) ClassifiedLine {
	classified := ClassifiedLine{Text: line}
	if line == "" || keys != 0 && passed(line) {
		return classified
	}
	classified.Level, classified.ProvesFailure = classifyDiagnostic(line)
	for ; keys != 0; keys &= keys - 1 {
		g := bits.TrailingZeros64(keys)
		for i, s := range patternGroups[g].patterns {
			if !match(s.pattern, line) {
				continue
			}
			if s.overrides(classified) {
				classified.Level, classified.ProvesFailure = s.level, s.provesFailure
				classified.PatternID = 1 + g<<8 + i
			}
			break
		}
	}
	return classified
}

// overrides reports whether a pattern that matches a line says more than what is known of it so far.
func (s linePattern) overrides(classified ClassifiedLine) bool {
	switch {
	case s.level == Warning && classified.Level == Detail:
		return true
	case s.provesFailure != classified.ProvesFailure:
		return s.provesFailure
	}
	return s.level > classified.Level
}

// passed reports a line about a test that is running or has passed, whose name may well say "error".
func passed(line string) bool {
	return text.HasAnyPrefix(line, "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "PASS", "SKIPPED", "XFAIL",
		"ok ", "ok\t", "✓", "✔", "√", "(pass)", "○") ||
		text.HasAnySuffix(line, " ... ok", " ... ignored", " PASSED", " SKIPPED") ||
		strings.HasSuffix(line, "%]") && text.ContainsAny(line, " PASSED", " SKIPPED", " XFAIL")
}

// classifyDiagnostic recognises "file.ext:line: message" and "file.ext:line:column: message".
func classifyDiagnostic(line string) (Level, bool) {
	place, message, ok := strings.Cut(strings.TrimPrefix(line, "vet: "), " ")
	if !ok || len(place) < 6 || place[len(place)-1] != ':' || !text.IsDigit(place[len(place)-2]) {
		return None, false
	}
	switch {
	case match("*.go:#:#:", place):
		if isOptimizerNote(message) {
			return None, false
		}
		return Cause, true
	case match("*.py*:#:#:", place) && startsWithLintCode(message):
		return Cause, true
	case match("*.*:#:", place):
		return Detail, false
	}
	return None, false
}

// isOptimizerNote reports what the Go compiler prints with -gcflags=-m.
func isOptimizerNote(message string) bool {
	return text.HasAnyPrefix(message, "can inline", "inlining call", "leaking param", "moved to heap") ||
		text.HasAnySuffix(message, " heap", " escape")
}

// startsWithLintCode reports a message of flake8 or ruff, such as "E501 line too long".
func startsWithLintCode(message string) bool {
	return len(message) > 4 && 'A' <= message[0] && message[0] <= 'Z' && text.IsDigit(message[3])
}

func trimLeft(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	return s
}

// withoutTimestamp drops the time, and the job and step before it, that CI puts on each line.
func withoutTimestamp(line string) string {
	rest := line
	if job := strings.IndexByte(line, '\t'); job > 0 {
		if step := strings.IndexByte(line[job+1:], '\t'); step > 0 {
			rest = line[job+step+2:]
		}
	}
	for _, s := range [...]string{line, rest} {
		s = strings.TrimPrefix(s, "\ufeff")
		if startsWithTimestamp(s) {
			_, after, _ := strings.Cut(s, " ")
			return after
		}
	}
	return line
}

func startsWithTimestamp(s string) bool {
	return len(s) >= 20 && s[4] == '-' && s[10] == 'T' && s[13] == ':' && s[0] == '2'
}

// isTurboPrefix tells "web:test:" from a place in a file and from a Rust path.
func isTurboPrefix(word string) bool {
	endsInName := len(word) > 3 && word[len(word)-1] == ':' && !text.IsDigit(word[len(word)-2])
	return endsInName && strings.Count(word, ":") > 1 && !strings.Contains(word, "::")
}

// withoutPrefix drops what a task runner puts before each line: "[lint] " (mise,
// concurrently), "web:test: " (turbo), "apps/web test: " (pnpm), "web-1 | "
// (compose) or "#8 0.52 " (docker build).
func withoutPrefix(line string) string {
	first, rest, ok := strings.Cut(line, " ")
	if !ok || first == "" {
		return line
	}
	second, after, _ := strings.Cut(trimLeft(rest), " ")
	last := first[len(first)-1]
	switch {
	case first[0] == '[' && last == ']':
		return rest
	case isTurboPrefix(first):
		return rest
	case last == '|' && match("#|", first): // a line's number in one of our own summaries
		return rest
	case second == "|" && !text.IsDigit(first[0]) && first[0] != '>':
		return after
	case first[0] == '#' && match(`\##`, first) && match("#.#", second):
		return after
	case strings.HasSuffix(second, ":") && last != ':' && text.HasAnyPrefix(second, "test", "build", "lint", "typecheck", "check"):
		return after
	}
	return line
}
