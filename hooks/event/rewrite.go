package event

import (
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/text"
)

// Rewritten returns the call's output with edit applied to its text. Of output in JSON, that is each string.
func (e *Event) Rewritten(edit func(string) string) string {
	if !e.Result.JSON {
		return edit(e.Result.Output)
	}
	document := e.Result.Output
	var out []byte
	done, key := 0, ""
	for from, to := nextString(document, 0); to > 0; from, to = nextString(document, to) {
		literal := document[from:to]
		value := literal[1 : len(literal)-1]
		if strings.IndexByte(value, '\\') >= 0 {
			value = gjson.Parse(literal).Str
		}
		if !isEncodedMedia(key, value) {
			if edited := edit(value); edited != value {
				out = gjson.AppendJSONString(append(out, document[done:from]...), edited)
				done = to
			}
		}
		key = value
	}
	if done == 0 {
		return document
	}
	return text.View(append(out, document[done:]...))
}

// nextString returns the span of the first string in JSON from at on, with its quotes; to is 0 if there is none.
func nextString(document string, at int) (from, to int) {
	n := strings.IndexByte(document[at:], '"')
	if n < 0 {
		return 0, 0
	}
	from = at + n
	for to = from + 1; ; to++ {
		n := strings.IndexByte(document[to:], '"')
		if n < 0 {
			return 0, 0
		}
		to += n
		backslashes := 0
		for document[to-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return from, to + 1
		}
	}
}

// isEncodedMedia reports an image or a document in base64, which a mask would destroy.
func isEncodedMedia(key, value string) bool {
	return len(value) > 1<<10 && text.Listed("base64 data blob", key) && !strings.ContainsAny(value[:1<<10], " \n\"")
}
