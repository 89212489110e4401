package failure

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// Outcome follows a run's output to tell whether it failed.
type Outcome struct {
	// Strict accepts only a runner's own verdict, for output that is mixed with other text.
	Strict bool
	// Terse takes any line that starts "error: " for proof, as it is from cargo.
	Terse bool

	sure bool
	// doubt is a sign that a passing test could print too, so a passing summary lifts it.
	doubt bool
	// missing is a command that was not found, which a script may get by without.
	missing bool
}

// Sure reports whether the run is known to have failed, whatever follows.
func (o *Outcome) Sure() bool { return o.sure }

// Undecided reports whether a line with no mark could still change the outcome.
func (o *Outcome) Undecided() bool { return !o.sure && (o.doubt || o.missing) }

// Add takes the next line.
func (o *Outcome) Add(mark Mark) {
	switch {
	case mark.Proof && (mark.Level == Verdict || strings.HasPrefix(mark.Body, "--- FAIL")):
		o.sure = true
	case o.Strict:
	case mark.Proof && strings.Contains(mark.Body, "not found"):
		o.missing = true
	case mark.Proof && (mark.Kind == 0 || strings.Contains(mark.Body, "error") && !strings.HasPrefix(mark.Body, "fatal")), // a compiler or linter
		o.Terse && strings.HasPrefix(mark.Body, "error: "):
		o.sure = true
	case mark.Proof:
		o.doubt = true
	case o.Undecided():
		o.doubt = o.doubt && !allPassed(mark.Body)
		o.missing = o.missing && (!strings.ContainsAny(mark.Body, letters) || strings.Contains(strings.ToLower(mark.Body), "exit"))
	}
}

// Failed reports whether the lines so far show a failed run.
func (o *Outcome) Failed() bool { return o.sure || o.doubt || o.missing }

// Read adds all of an output, and reports whether it shows a failed run.
func (o *Outcome) Read(output string) bool {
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

// OnlyVerdict reports a scrap of output that says a run failed and nothing of why.
func OnlyVerdict(output string) bool {
	if strings.Count(output, "\n") > 5 {
		return false
	}
	most := None
	for line := range strings.Lines(output) {
		most = max(most, Classify(line).Level)
	}
	return most == Verdict
}

// LogLike reports whether a line reads like part of a log: it has a time, a
// level, a test's result, or opens with what is being done, as in "Compiling".
func LogLike(line string) bool {
	mark := Classify(line)
	body := strings.TrimLeft(mark.Body, "[>=+# ")
	word, _, more := strings.Cut(body, " ")
	word = strings.TrimRight(word, "]:")
	return mark.Level >= Verdict || mark.Level == Warning || passed(mark.Body) || len(withoutTimestamp(line)) < len(line) && !strings.Contains(line, ",") ||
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
