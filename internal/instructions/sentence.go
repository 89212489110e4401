package instructions

import (
	"strings"

	"enforce/internal/pattern"
)

var (
	codeSpan = pattern.Lazy("``\\s?(.+?)\\s?``|`([^`]+)`")
	fullStop = pattern.Lazy(`[.!?]\s+`)
	// boldPath is a file in a folder, set in bold instead of backticks.
	boldPath = pattern.Lazy(`\*\*(\w[\w.-]*/[\w./-]+\.\w+)\*\*`)
	emphasis = strings.NewReplacer("*", "", "__", "", "’", "'", "e.g.", "for example", "i.e.", "that is")
)

// spanSign stands for a code span in a sentence.
const spanSign = "§"

// sentence is lower-case words without emphasis, and what its code spans hold.
type sentence struct {
	words string
	spans []string
}

func (r *Rule) sentences() []sentence {
	var spans []string
	source := boldPath().ReplaceAllString(strings.ReplaceAll(r.Text, spanSign, ""), "`$1`")
	words := codeSpan().ReplaceAllStringFunc(source, func(code string) string {
		spans = append(spans, strings.TrimSpace(strings.Trim(code, "`")))
		return spanSign
	})
	var found []sentence
	for _, part := range fullStop().Split(emphasis.Replace(strings.ToLower(words))+" ", -1) {
		n := strings.Count(part, spanSign)
		found = append(found, sentence{strings.TrimSpace(part), spans[:n]})
		spans = spans[n:]
	}
	return found
}
