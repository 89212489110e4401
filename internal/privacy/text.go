package privacy

import (
	"strings"

	"enforce/internal/text"
)

// Text is text that has been through a [Scrubber]. Whatever is stored, cached, reported or served has this type.
//
// A constant is a Text, and so is the sum of two. Nothing outside this package converts a string to one: a test holds that.
type Text string

// String returns the text, for printing.
func (t Text) String() string { return string(t) }

// Clip is [text.Clip] for scrubbed text.
func (t Text) Clip(n int) Text { return Text(text.Clip(string(t), n)) }

// Join is [strings.Join] for scrubbed text.
func Join(parts []Text, separator Text) Text {
	var joined strings.Builder
	for i, part := range parts {
		if i > 0 {
			joined.WriteString(string(separator))
		}
		joined.WriteString(string(part))
	}
	return Text(joined.String())
}
