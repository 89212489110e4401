package notes

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"enforce/hooks/event"
	"enforce/internal/text"
	"enforce/state"
)

const (
	maxRequest = 3800
	// maxBetween is what is kept of a request that is neither the first nor the latest.
	maxBetween  = 300
	maxList     = 600
	maxSentence = 300
	// maxPerPrompt keeps one pasted document from pushing out all other constraints.
	maxPerPrompt = 8
	// maxScanned is how much of each end of a prompt is read. What lies between was pasted.
	maxScanned = 32 << 10
)

func takePrompt(e *event.Event, env *event.Env) {
	scrubber := env.Scrubber()
	prompt := scrubber.Scrub(text.ClipMiddle(e.Text, 2*maxScanned))
	found := constraints(prompt.String())
	notes := env.State.Notes(e.Thread)
	notes.Requests = AddRequest(notes.Requests, state.Note{Text: prompt.Middle(maxRequest), At: e.Time})
	for _, sentence := range found {
		notes.Constraints = Add(notes.Constraints, state.Note{Text: scrubber.Scrub(sentence), At: e.Time}, MaxConstraints)
	}
}

// AddRequest is [Add] for requests, of which the first is always kept.
func AddRequest(requests []state.Note, f state.Note) []state.Note {
	if len(requests) == 0 || len(requests) == 1 && requests[0].Text == f.Text {
		return []state.Note{f}
	}
	if last := &requests[len(requests)-1]; len(requests) > 1 && last.Text != f.Text {
		last.Text = last.Text.Middle(maxBetween)
	}
	return append(requests[:1:1], Add(requests[1:], f, MaxRequests-1)...)
}

// constraints returns the sentences in which the user forbids, requires or newly allows something.
func constraints(prompt string) []string {
	var firm, mild []string
	for sentence := range sentences(prompt) {
		if len(sentence) < 8 || len(sentence) > maxSentence && !strings.Contains(sentence, ":\n") {
			continue
		}
		// A name such as do-not-merge stays one word.
		words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(sentence, "’", "'")), func(r rune) bool {
			return !unicode.IsLetter(r) && !strings.ContainsRune("'-_/", r)
		}), " ") + " "
		if isQuestion(sentence, words) {
			continue
		}
		if !strings.Contains(words, " want ") { // "I don't know" is no constraint
			words = strings.ReplaceAll(strings.ReplaceAll(words, " i don't ", " "), " i do not ", " ")
		}
		switch {
		case text.ContainsAny(words, " never ", " don't ", " dont ", " do not ", " must ", " mustn't ", " always ", " should not ", " shouldn't ",
			" not allowed ", " off limits ", " under no ", " forbidden ", " no need ", " we cannot ", " we can't ", " you cannot ", " you can't "),
			text.ContainsAny(words, " fine now ", " is fine ", " you can now ", " you may ", " ok to ", " okay to ", " feel free ",
				" changed my mind ", " scratch that "):
			firm = append(firm, sentence)
		case text.ContainsAny(words, " only ", " avoid ", " without ", " make sure ", " instead of ", " alone ", " unchanged ", " untouched ",
			" has to ", " have to ", " remember ", " important ", " constraint ", " constraints ", " at most ", " no new ", " stick to ",
			" may not "),
			text.HasAnyPrefix(strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(words, " and"), " also"), " please"),
				" no ", " keep ", " use ", " stop ", " stay ", " leave ", " ensure ", " prefer ", " preserve ", " actually "):
			mild = append(mild, sentence)
		}
	}
	firm = firm[:min(len(firm), maxPerPrompt)]
	return slices.Concat(mild[:min(len(mild), maxPerPrompt-len(firm))], firm)
}

func isQuestion(sentence, words string) bool {
	return strings.HasSuffix(sentence, "?") &&
		text.HasAnyPrefix(words, " why ", " what ", " how ", " when ", " where ", " which ", " is ", " are ", " does ", " do you ", " should ")
}

// sentences yields a prompt's sentences outside code blocks. One may be wrapped
// over lines, and one that ends in a colon comes with its list.
func sentences(prompt string) iter.Seq[string] {
	return func(yield func(string) bool) {
		lines := strings.Split(prompt, "\n")
		fenced := false
		for n := 0; n < len(lines); n++ {
			line := strings.TrimSpace(lines[n])
			if strings.HasPrefix(line, "```") {
				fenced = !fenced
			}
			if fenced || line == "" {
				continue
			}
			var joined strings.Builder
			joined.WriteString(strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* "))
			for ; n+1 < len(lines) && continuesSentence(joined.String(), strings.TrimSpace(lines[n+1])); n++ {
				joined.WriteString("\n" + strings.TrimSpace(lines[n+1]))
			}
			line = joined.String()
			start := 0
			for i := range len(line) - 1 {
				if strings.IndexByte(".!?", line[i]) >= 0 && line[i+1] == ' ' && !text.HasAnySuffix(line[:i], "e.g", "i.e") {
					if !yield(strings.TrimSpace(line[start : i+1])) {
						return
					}
					start = i + 1
				}
			}
			last := strings.TrimSpace(line[start:])
			for _, item := range lines[n+1:] { // the items are sentences of their own too
				if !strings.HasSuffix(line, ":") || !isItem(strings.TrimSpace(item)) || len(last)+len(item) > maxList {
					break
				}
				last += "\n" + strings.TrimRight(item, " \r")
			}
			if !yield(last) {
				return
			}
		}
	}
}

func isItem(line string) bool {
	afterNumber := strings.TrimLeft(line, "0123456789")
	isNumbered := afterNumber != line && text.HasAnyPrefix(afterNumber, ". ", ") ")
	return isNumbered || text.HasAnyPrefix(line, "- ", "* ", "• ")
}

// continuesSentence reports whether the next line goes on with a sentence.
func continuesSentence(line, next string) bool {
	sentence := len(line) - max(strings.LastIndex(line, ". "), 0)
	lineIsOpen := line[0] != '#' && !text.HasAnySuffix(line, ".", "!", "?", ":")
	nextIsProse := next != "" && !isItem(next) && !text.HasAnyPrefix(next, "```", "#")
	return lineIsOpen && nextIsProse && sentence+len(next) < maxSentence
}
