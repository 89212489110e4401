package failure

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// Detector follows a run's output to tell whether it failed.
type Detector struct {
	// Strict accepts only a runner's own verdict, for output that is mixed with other text.
	Strict bool
	// TrustsErrorPrefix takes any line that starts "error: " for proof, as it is from cargo.
	TrustsErrorPrefix bool

	certain bool
	// probable means that a line showed a failure, but a passing test could print it too. A passing summary clears it.
	probable bool
	// commandMissing means that a command was not found, which a script may not need.
	commandMissing bool
}

// Certain reports whether the run is known to have failed, whatever follows.
func (d *Detector) Certain() bool { return d.certain }

// Undecided reports whether a line with no level could still change the outcome.
func (d *Detector) Undecided() bool { return !d.certain && (d.probable || d.commandMissing) }

// Add takes the next line.
func (d *Detector) Add(classified ClassifiedLine) {
	switch {
	case classified.ProvesFailure && (classified.Level == RunFailed || strings.HasPrefix(classified.Text, "--- FAIL")):
		d.certain = true
	case d.Strict:
	case classified.ProvesFailure && strings.Contains(classified.Text, "not found"):
		d.commandMissing = true
	case isCompilerError(classified), d.TrustsErrorPrefix && strings.HasPrefix(classified.Text, "error: "):
		d.certain = true
	case classified.ProvesFailure:
		d.probable = true
	case d.Undecided():
		d.probable = d.probable && !allPassed(classified.Text)
		wentOn := strings.ContainsAny(classified.Text, letters) && !strings.Contains(strings.ToLower(classified.Text), "exit")
		d.commandMissing = d.commandMissing && !wentOn
	}
}

// isCompilerError reports an error from a compiler or a linter.
func isCompilerError(classified ClassifiedLine) bool {
	saysError := strings.Contains(classified.Text, "error") && !strings.HasPrefix(classified.Text, "fatal")
	return classified.ProvesFailure && (classified.PatternID == 0 || saysError)
}

// Failed reports whether the lines so far show a failed run.
func (d *Detector) Failed() bool { return d.certain || d.probable || d.commandMissing }

// Read adds all of an output, and reports whether it shows a failed run.
func (d *Detector) Read(output string) bool {
	previous := ""
	for line := range strings.Lines(output) {
		if line != previous && !d.certain {
			d.Add(Classify(line))
		}
		previous = line
	}
	return d.Failed()
}

func allPassed(line string) bool {
	summaries := []string{"ok *", "PASS", "OK*", "0 fail", "test result: ok*", "*% passed*", "% passing*", "*, 0 failures*"}
	return slices.ContainsFunc(summaries, func(pattern string) bool { return match(pattern, line) })
}

// FailedWithoutCause reports a few lines of output that say a run failed and nothing of why.
func FailedWithoutCause(output string) bool {
	if strings.Count(output, "\n") > 5 {
		return false
	}
	most := None
	for line := range strings.Lines(output) {
		most = max(most, Classify(line).Level)
	}
	return most == RunFailed
}

// LogLike reports whether a line reads like part of a log: it has a time, a
// level, a test's result, or opens with what is being done, as in "Compiling".
func LogLike(line string) bool {
	classified := Classify(line)
	if classified.Level >= RunFailed || classified.Level == Warning || passed(classified.Text) {
		return true
	}
	mayBeRow := strings.Contains(line, ",") // of a table, with a time in its first column
	if len(withoutTimestamp(line)) < len(line) && !mayBeRow {
		return true
	}
	word, _, hasMore := strings.Cut(strings.TrimLeft(classified.Text, "[>=+# "), " ")
	if !hasMore {
		return false
	}
	word = strings.TrimRight(word, "]:")
	hasLabel := text.Listed("INFO DEBUG TRACE NOTICE info debug Task Step step test case cc gcc g++ clang", word) ||
		text.ContainsAny(line, "[INFO]", " INFO ")
	return hasLabel || isProgressVerb(word) || clockLen("", word) > 0 && !mayBeRow
}

// isProgressVerb reports a word such as "Compiling" or "Finished".
func isProgressVerb(word string) bool {
	hasEnding := len(word) > 5 && text.HasAnySuffix(word, "ing", "ed")
	return hasEnding && !text.Listed("string protected unsigned", word) && strings.Trim(word, letters) == ""
}

// DataLike reports whether a line reads like source, JSON or a row of a table.
func DataLike(line string) bool {
	line = strings.TrimSpace(line)
	return text.HasAnySuffix(line, ";", "{", "}", ",") || strings.Count(line, ",") > 1 && !strings.Contains(line, ", ") ||
		text.HasAnyPrefix(line, "export ", "import ", "const ", "def ", "func ", "return ", "//", "<")
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
