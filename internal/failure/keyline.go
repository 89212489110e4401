package failure

import "strings"

// KeyErrorLine returns the line of a failed command's output that best says what
// went wrong. A failing test is joined with the message next to it.
func KeyErrorLine(output string) string { return strings.TrimRight(keyErrorLine(output), " ━") }

func keyErrorLine(output string) string {
	var (
		// The best line so far at each level, the one before the first RunFailed, and the last that has words.
		failing, cause, detail, verdict, beforeVerdict, last ClassifiedLine
		// How many lines have come since the failing test, and since the latest detail.
		sinceCase, sinceDetail int
	)
	previous := ""
	for line := range strings.Lines(output) {
		if line == previous {
			continue
		}
		previous = line
		classified := Classify(line)
		if classified.Text == "" || strings.HasPrefix(classified.Text, "hint: ") && last.Text != "" {
			continue
		}
		if classified.Text == "0 fail" && !cause.ProvesFailure { // what passing tests logged is no error
			cause, detail = ClassifiedLine{}, ClassifiedLine{}
		}
		if failing.Level == TestFailed {
			if classified.Level == Cause || classified.Level == Detail {
				return failing.Text + " " + classified.Text
			}
			sinceCase++
			if sinceCase > 4 || classified.Level == RunFailed {
				break
			}
			continue
		}
		sinceDetail++
		switch classified.Level {
		case TestFailed:
			failing = classified
			if detail.Level == Detail && sinceDetail == 1 { // go test -v logs first
				return classified.Text + " " + detail.Text
			}
		case Cause:
			if cause.Level == None || classified.ProvesFailure && !cause.ProvesFailure {
				cause = classified
			}
		case Detail:
			if sinceDetail > 1 || detail.Level == None { // of several in a row, the first
				detail = classified
			}
			sinceDetail = 0
		case RunFailed:
			if verdict.Level == None {
				// "1 failed" says more than the line before it; "make: *** Error 1" says less.
				verdict = classified
				if !strings.Contains(strings.ToLower(classified.Text), "fail") {
					beforeVerdict = last
				}
			}
		case None, Warning:
		}
		isInformative := classified.Level != Warning && strings.ContainsAny(classified.Text, letters) && !isListedName(last.Text, classified.Text)
		if isInformative || last.Text == "" {
			last = classified
		}
	}
	if cause.ProvesFailure {
		return cause.Text
	}
	for _, classified := range [...]ClassifiedLine{failing, cause, detail, beforeVerdict, verdict} {
		if classified.Text != "" {
			return classified.Text
		}
	}
	return last.Text
}

// isListedName reports a bare name under a line that introduces a list. That line says more than the name.
func isListedName(before, line string) bool {
	return strings.HasSuffix(before, ":") && !strings.Contains(line, " ")
}
