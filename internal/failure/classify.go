// Package failure reads the output of tests, builds and other commands: which
// lines report a failure, which one tells most, and whether two errors are the same.
package failure

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"enforce/internal/text"
)

// Level is how much a line says about a failure.
type Level int

// The levels, from least to most telling.
const (
	None       Level = iota
	Warning          // not a failure
	Detail           // might explain a failure next to it
	RunFailed        // says that the run failed, not why
	TestFailed       // names a test or step that failed
	Cause            // says what went wrong
)

// ClassifiedLine is the verdict on one line.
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
	mark := judge(line, keys)
	// Try again without each prefix, and keep the most telling reading.
	for range 2 {
		rest := withoutPrefix(line)
		if len(rest) == len(line) {
			break
		}
		line = trimLeft(rest)
		if next := judge(line, keys); next.ProvesFailure || !mark.ProvesFailure && (next.Level >= mark.Level || passed(line)) {
			mark = next
		}
	}
	return mark
}

func judge(line string, keys uint64) ClassifiedLine {
	mark := ClassifiedLine{Text: line}
	if line == "" || keys != 0 && passed(line) {
		return mark
	}
	mark.Level, mark.ProvesFailure = diagnostic(line)
	for ; keys != 0; keys &= keys - 1 {
		g := bits.TrailingZeros64(keys)
		for i, s := range groups[g].signs {
			if !match(s.pattern, line) {
				continue
			}
			if s.level == Warning && mark.Level == Detail || s.proof && !mark.ProvesFailure || s.proof == mark.ProvesFailure && s.level > mark.Level {
				mark.Level, mark.ProvesFailure, mark.PatternID = s.level, s.proof, 1+g<<8+i
			}
			break
		}
	}
	return mark
}

// passed reports a line about a test that is running or has passed, whose name may well say "error".
func passed(line string) bool {
	return text.HasAnyPrefix(line, "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "PASS", "SKIPPED", "XFAIL",
		"ok ", "ok\t", "✓", "✔", "√", "(pass)", "○") ||
		text.HasAnySuffix(line, " ... ok", " ... ignored", " PASSED", " SKIPPED") ||
		strings.HasSuffix(line, "%]") && text.ContainsAny(line, " PASSED", " SKIPPED", " XFAIL")
}

// diagnostic recognises "file.ext:line: message" and "file.ext:line:column: message".
func diagnostic(line string) (Level, bool) {
	place, message, ok := strings.Cut(strings.TrimPrefix(line, "vet: "), " ")
	if !ok || len(place) < 6 || place[len(place)-1] != ':' || place[len(place)-2]-'0' > 9 {
		return None, false
	}
	switch {
	case match("*.go:#:#:", place):
		if text.HasAnyPrefix(message, "can inline", "inlining call", "leaking param", "moved to heap") || text.HasAnySuffix(message, " heap", " escape") {
			return None, false // -gcflags=-m
		}
		return Cause, true
	case match("*.py*:#:#:", place) && len(message) > 4 && message[0]-'A' < 26 && message[3]-'0' < 10: // flake8, ruff
		return Cause, true
	case match("*.*:#:", place):
		return Detail, false
	}
	return None, false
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
		if len(s) >= 20 && s[4] == '-' && s[10] == 'T' && s[13] == ':' && s[0] == '2' {
			_, after, _ := strings.Cut(s, " ")
			return after
		}
	}
	return line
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
	switch last := first[len(first)-1]; {
	case first[0] == '[' && last == ']':
		return rest
	case last == ':' && len(first) > 3 && first[len(first)-2]-'0' > 9 && strings.Count(first, ":") > 1 && !strings.Contains(first, "::"):
		return rest
	case last == '|' && match("#|", first): // a line's number in one of our own summaries
		return rest
	case second == "|" && first[0]-'0' > 9 && first[0] != '>':
		return after
	case first[0] == '#' && match(`\##`, first) && match("#.#", second):
		return after
	case strings.HasSuffix(second, ":") && last != ':' && text.HasAnyPrefix(second, "test", "build", "lint", "typecheck", "check"):
		return after
	}
	return line
}

var index struct {
	sync.Once
	text.TrigramFilter
	folded [len(groups)]uint32
}

func fold(s string) uint32 {
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24 | 0x20202020
}

// keysIn returns a bit for each group whose key is in the line.
func keysIn(line string) (found uint64) {
	index.Do(func() {
		for i, g := range groups {
			index.Add(g.key)
			index.folded[i] = fold(g.key)
		}
	})
	for at := index.Next(line, 0); at >= 0 && at+4 <= len(line); at = index.Next(line, at+1) {
		if i := slices.Index(index.folded[:], fold(line[at:])); i >= 0 {
			found |= 1 << i
		}
	}
	return found
}

// match reports whether all of s fits a [sign]'s pattern.
func match(pattern, s string) bool {
	for pattern != "" {
		switch c := pattern[0]; c {
		case '*':
			return matchLater(pattern[1:], s)
		case '#', '%':
			n := 0
			for n < len(s) && s[n]-'0' < 10 {
				n++
			}
			if n == 0 || c == '%' && s[0] == '0' {
				return false
			}
			pattern, s = pattern[1:], s[n:]
		case '\\':
			pattern = pattern[1:]
			fallthrough
		default:
			if s == "" || s[0] != pattern[0] {
				return false
			}
			pattern, s = pattern[1:], s[1:]
		}
	}
	return s == ""
}

// matchLater reports whether some suffix of s fits the pattern.
func matchLater(pattern, s string) bool {
	if pattern == "" {
		return true
	}
	n := 0
	for n < len(pattern) && pattern[n] != '*' && pattern[n] != '#' && pattern[n] != '%' && pattern[n] != '\\' {
		n++
	}
	for i := 0; i < len(s); i++ {
		skip := strings.Index(s[i:], pattern[:n])
		if skip < 0 {
			return false
		}
		i += skip
		if n == 0 && i > 0 && s[i-1]-'0' < 10 {
			continue // not the start of a number
		}
		if match(pattern, s[i:]) {
			return true
		}
		if n > 0 && n < len(pattern) && pattern[n] == '*' {
			return false // what follows a star cannot fit a shorter rest either
		}
	}
	return false
}
