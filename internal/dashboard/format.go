package dashboard

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/explain"
	"enforce/internal/text"
)

func formats() template.FuncMap {
	return template.FuncMap{
		"count": text.Count, "tokens": text.Tokens, "size": text.Size, "base": baseName,
		"number": number, "percent": percent, "minute": report.Minute, "span": span, "spans": codeSpans, "tone": badgeClass,
		"clock": func(t time.Time) string { return t.Local().Format(time.TimeOnly) },
		"day":   func(t time.Time) string { return t.Local().Format(time.DateOnly) },
	}
}

// baseName is the last part of a path.
func baseName(file privacy.Text) privacy.Text {
	names := file.TrimRight("/").Split("/")
	return cmp.Or(names[len(names)-1], file)
}

// number writes 1234567 as 1,234,567.
func number(n int) privacy.Text {
	digits := privacy.Sprintf("%d", n)
	for i := len(digits) - 3; i > strings.Count(digits.String(), "-"); i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func percent(share float64) string {
	if 0 < share && share < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// span says how long it is from one time to another.
func span(from, to time.Time) string {
	switch d := max(to.Sub(from), 0); {
	case from.IsZero():
		return "?"
	case d < time.Minute:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 90*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.1f h", d.Hours())
	default:
		return fmt.Sprintf("%.0f days", d.Hours()/24)
	}
}

// badgeClass is the class of the badge for an outcome, an incident or a hook's action.
func badgeClass(word privacy.Text) string {
	switch word {
	case "ok", "created", explain.NoIncident:
		return "good"
	case "failed", "rejected", "deleted", "deny", "error", explain.RetryLoop, explain.Unresolved, explain.HiddenFailure:
		return "bad"
	case "denied", "cancelled", "unfinished", "ask", "cut", explain.Reverted, explain.Recovered:
		return "warn"
	}
	return "plain"
}

// sentencePart is part of a sentence.
type sentencePart struct {
	Text privacy.Text
	Code bool
}

// codeSpans splits a report's sentence at its Markdown code spans.
func codeSpans(sentence privacy.Text) []sentencePart {
	var pieces []sentencePart
	for {
		start := strings.IndexByte(sentence.String(), '`')
		if start < 0 {
			break
		}
		rest := sentence[start:].TrimLeft("`")
		fence := sentence[start : len(sentence)-len(rest)]
		end := strings.Index(rest.String(), fence.String())
		if end < 0 {
			break
		}
		pieces = append(pieces, sentencePart{Text: sentence[:start]}, sentencePart{rest[:end].TrimSpace(), true})
		sentence = rest[end+len(fence):]
	}
	return append(pieces, sentencePart{Text: sentence})
}
