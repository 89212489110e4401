package failure

import "strings"

// KeyErrorLine returns the line of a failed command's output that best says what
// went wrong. A failing test is joined with the message next to it.
func KeyErrorLine(output string) string { return strings.TrimRight(telling(output), " ━") }

func telling(output string) string {
	var (
		failing, cause, detail, beforeVerdict, verdict, last ClassifiedLine
		sinceCase, sinceDetail                               int
	)
	previous := ""
	for line := range strings.Lines(output) {
		if line == previous {
			continue
		}
		previous = line
		mark := Classify(line)
		if mark.Text == "" || strings.HasPrefix(mark.Text, "hint: ") && last.Text != "" {
			continue
		}
		if mark.Text == "0 fail" && !cause.ProvesFailure { // what passing tests logged is no error
			cause, detail = ClassifiedLine{}, ClassifiedLine{}
		}
		if failing.Level == TestFailed {
			if mark.Level == Cause || mark.Level == Detail {
				return failing.Text + " " + mark.Text
			}
			sinceCase++
			if sinceCase > 4 || mark.Level == RunFailed {
				break
			}
			continue
		}
		sinceDetail++
		switch mark.Level {
		case TestFailed:
			failing = mark
			if detail.Level == Detail && sinceDetail == 1 { // go test -v logs first
				return mark.Text + " " + detail.Text
			}
		case Cause:
			if cause.Level == None || mark.ProvesFailure && !cause.ProvesFailure {
				cause = mark
			}
		case Detail:
			if sinceDetail > 1 || detail.Level == None { // of several in a row, the first
				detail = mark
			}
			sinceDetail = 0
		case RunFailed:
			if verdict.Level == None {
				// "1 failed" says more than the line before it; "make: *** Error 1" says less.
				verdict = mark
				if !strings.Contains(strings.ToLower(mark.Text), "fail") {
					beforeVerdict = last
				}
			}
		case None, Warning:
		}
		if mark.Level != Warning && strings.ContainsAny(mark.Text, letters) && !listed(last.Text, mark.Text) || last.Text == "" {
			last = mark
		}
	}
	if cause.ProvesFailure {
		return cause.Text
	}
	for _, mark := range [...]ClassifiedLine{failing, cause, detail, beforeVerdict, verdict} {
		if mark.Text != "" {
			return mark.Text
		}
	}
	return last.Text
}

// listed reports a bare name under a line that introduces a list, and says more than it does.
func listed(before, line string) bool {
	return strings.HasSuffix(before, ":") && !strings.Contains(line, " ")
}
