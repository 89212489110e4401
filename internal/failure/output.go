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

	sure bool
	// doubt is a sign that a passing test could print too, so a passing summary lifts it.
	doubt bool
	// missing is a command that was not found, which a script may get by without.
	missing bool
}

// Certain reports whether the run is known to have failed, whatever follows.
func (o *Detector) Certain() bool { return o.sure }

// Undecided reports whether a line with no mark could still change the outcome.
func (o *Detector) Undecided() bool { return !o.sure && (o.doubt || o.missing) }

// Add takes the next line.
func (o *Detector) Add(mark ClassifiedLine) {
	switch {
	case mark.ProvesFailure && (mark.Level == RunFailed || strings.HasPrefix(mark.Text, "--- FAIL")):
		o.sure = true
	case o.Strict:
	case mark.ProvesFailure && strings.Contains(mark.Text, "not found"):
		o.missing = true
	case mark.ProvesFailure && (mark.PatternID == 0 || strings.Contains(mark.Text, "error") && !strings.HasPrefix(mark.Text, "fatal")), // a compiler or linter
		o.TrustsErrorPrefix && strings.HasPrefix(mark.Text, "error: "):
		o.sure = true
	case mark.ProvesFailure:
		o.doubt = true
	case o.Undecided():
		o.doubt = o.doubt && !allPassed(mark.Text)
		o.missing = o.missing && (!strings.ContainsAny(mark.Text, letters) || strings.Contains(strings.ToLower(mark.Text), "exit"))
	}
}

// Failed reports whether the lines so far show a failed run.
func (o *Detector) Failed() bool { return o.sure || o.doubt || o.missing }

// Read adds all of an output, and reports whether it shows a failed run.
func (o *Detector) Read(output string) bool {
	previous := ""
	for line := range strings.Lines(output) {
		if line != previous && !o.sure {
			o.Add(Classify(line))
		}
		previous = line
	}
	return o.Failed()
}

func allPassed(line string) bool {
	return slices.ContainsFunc([]string{"ok *", "PASS", "OK*", "0 fail", "test result: ok*", "*% passed*", "% passing*", "*, 0 failures*"}, func(pattern string) bool {
		return match(pattern, line)
	})
}

// FailedWithoutCause reports a scrap of output that says a run failed and nothing of why.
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
	mark := Classify(line)
	body := strings.TrimLeft(mark.Text, "[>=+# ")
	word, _, more := strings.Cut(body, " ")
	word = strings.TrimRight(word, "]:")
	return mark.Level >= RunFailed || mark.Level == Warning || passed(mark.Text) || len(withoutTimestamp(line)) < len(line) && !strings.Contains(line, ",") ||
		more && (text.Listed("INFO DEBUG TRACE NOTICE info debug Task Step step test case cc gcc g++ clang", word) || text.ContainsAny(line, "[INFO]", " INFO ") ||
			len(word) > 5 && text.HasAnySuffix(word, "ing", "ed") && !text.Listed("string protected unsigned", word) && strings.Trim(word, letters) == "" ||
			clockLen("", word) > 0 && !strings.Contains(line, ","))
}

// DataLike reports whether a line reads like source, JSON or a row of a table.
func DataLike(line string) bool {
	line = strings.TrimSpace(line)
	return text.HasAnySuffix(line, ";", "{", "}", ",") || strings.Count(line, ",") > 1 && !strings.Contains(line, ", ") ||
		text.HasAnyPrefix(line, "export ", "import ", "const ", "def ", "func ", "return ", "//", "<")
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
