package failure

import "strings"

// KeyErrorLine returns the line of a failed command's output that best says what
// went wrong. A failing test is joined with the message next to it.
func KeyErrorLine(output string) string { return strings.TrimRight(telling(output), " ━") }

func telling(output string) string {
	var (
		failing, cause, detail, beforeVerdict, verdict, last Mark
		sinceCase, sinceDetail                               int
	)
	previous := ""
	for line := range strings.Lines(output) {
		if line == previous {
			continue
		}
		previous = line
		mark := Classify(line)
		if mark.Body == "" || strings.HasPrefix(mark.Body, "hint: ") && last.Body != "" {
			continue
		}
		if mark.Body == "0 fail" && !cause.Proof { // what passing tests logged is no error
			cause, detail = Mark{}, Mark{}
		}
		if failing.Level == Case {
			if mark.Level == Cause || mark.Level == Detail {
				return failing.Body + " " + mark.Body
			}
			sinceCase++
			if sinceCase > 4 || mark.Level == Verdict {
				break
			}
			continue
		}
		sinceDetail++
		switch mark.Level {
		case Case:
			failing = mark
			if detail.Level == Detail && sinceDetail == 1 { // go test -v logs first
				return mark.Body + " " + detail.Body
			}
		case Cause:
			if cause.Level == None || mark.Proof && !cause.Proof {
				cause = mark
			}
		case Detail:
			if sinceDetail > 1 || detail.Level == None { // of several in a row, the first
				detail = mark
			}
			sinceDetail = 0
		case Verdict:
			if verdict.Level == None {
				// "1 failed" says more than the line before it; "make: *** Error 1" says less.
				verdict = mark
				if !strings.Contains(strings.ToLower(mark.Body), "fail") {
					beforeVerdict = last
				}
			}
		case None, Warning:
		}
		if mark.Level != Warning && strings.ContainsAny(mark.Body, letters) && !listed(last.Body, mark.Body) || last.Body == "" {
			last = mark
		}
	}
	if cause.Proof {
		return cause.Body
	}
	for _, mark := range [...]Mark{failing, cause, detail, beforeVerdict, verdict} {
		if mark.Body != "" {
			return mark.Body
		}
	}
	return last.Body
}

// listed reports a bare name under a line that introduces a list, and says more than it does.
func listed(before, line string) bool {
	return strings.HasSuffix(before, ":") && !strings.Contains(line, " ")
}
