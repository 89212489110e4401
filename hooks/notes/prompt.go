package notes

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"enforce/hooks/event"
	"enforce/internal/redact"
	"enforce/internal/text"
	"enforce/state"
)

const (
	maxRequest  = 1600
	maxSentence = 300
	// maxPerPrompt keeps one pasted document from pushing out all other constraints.
	maxPerPrompt = 8
	// maxScanned is how much of each end of a prompt is read. What lies between was pasted.
	maxScanned = 32 << 10
)

func takePrompt(e *event.Event, env *event.Env) {
	prompt := redact.String(text.Plain(Shorten(e.Text, 2*maxScanned)))
	found := constraints(prompt)
	notes := env.State.Notes(e.Thread)
	notes.Requests = AddRequest(notes.Requests, state.Fact{Text: strings.Clone(Shorten(prompt, maxRequest)), At: e.Time})
	for _, sentence := range found {
		notes.Constraints = Add(notes.Constraints, state.Fact{Text: strings.Clone(sentence), At: e.Time}, MaxConstraints)
	}
}

// AddRequest is [Add] for requests, of which the first is always kept.
func AddRequest(requests []state.Fact, f state.Fact) []state.Fact {
	if len(requests) == 0 || len(requests) == 1 && requests[0].Text == f.Text {
		return []state.Fact{f}
	}
	return append(requests[:1:1], Add(requests[1:], f, MaxRequests-1)...)
}

// Shorten cuts the middle out of a text to fit n bytes. People put the point first or last.
func Shorten(s string, n int) string {
	const gap = " […] "
	if len(s) <= n {
		return s
	}
	n = max(n-len(gap), 0)
	head := n * 3 / 5
	return strings.ToValidUTF8(s[:head], "") + gap + strings.ToValidUTF8(s[len(s)-(n-head):], "")
}

// constraints returns the sentences in which the user forbids or requires something.
func constraints(prompt string) []string {
	var firm, mild []string
	for sentence := range sentences(prompt) {
		if len(sentence) < 8 || len(sentence) > maxSentence || strings.HasSuffix(sentence, "?") {
			continue
		}
		words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(sentence, "’", "'")), func(r rune) bool {
			return !unicode.IsLetter(r) && r != '\''
		}), " ") + " "
		switch {
		case text.ContainsAny(words, " i don't ", " i do not ", " i dont ") && !strings.Contains(words, " want "):
		case text.ContainsAny(words, " never ", " don't ", " dont ", " do not ", " must ", " mustn't ", " always ", " should not ", " shouldn't ",
			" not allowed ", " off limits ", " under no ", " forbidden ", " no need "):
			firm = append(firm, sentence)
		case text.ContainsAny(words, " only ", " avoid ", " without ", " make sure ", " instead of ", " alone ", " unchanged ", " untouched ",
			" has to ", " have to ", " remember ", " important ", " constraint ", " at most ", " no new ", " stick to ", " may not "),
			text.HasAnyPrefix(strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(words, " and"), " also"), " please"),
				" no ", " keep ", " use ", " stop ", " stay ", " leave ", " ensure ", " prefer ", " preserve "):
			mild = append(mild, sentence)
		}
	}
	firm = firm[:min(len(firm), maxPerPrompt)]
	return slices.Concat(mild[:min(len(mild), maxPerPrompt-len(firm))], firm)
}

// sentences yields a prompt's sentences and list items, outside code blocks.
func sentences(prompt string) iter.Seq[string] {
	return func(yield func(string) bool) {
		fenced := false
		for line := range strings.Lines(prompt) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") {
				fenced = !fenced
				continue
			}
			line = strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* ")
			for start, i := 0, 0; i < len(line) && !fenced; i++ {
				ends := strings.IndexByte(".!?", line[i]) >= 0 && i+1 < len(line) && line[i+1] == ' ' && !text.HasAnySuffix(line[:i], "e.g", "i.e")
				if ends || i+1 == len(line) {
					if !yield(strings.TrimSpace(line[start : i+1])) {
						return
					}
					start = i + 1
				}
			}
		}
	}
}
