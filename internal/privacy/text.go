package privacy

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"time"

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

// Sprintf is [fmt.Sprintf] for scrubbed text, numbers and the constants of a named type. Any other argument is written as [Redacted].
func Sprintf(format Text, args ...any) Text {
	args = slices.Clone(args)
	for i, arg := range args {
		value := reflect.ValueOf(arg)
		_, plain := arg.(string)
		isNumber := value.CanInt() || value.CanUint() || value.CanFloat()
		if plain || !isNumber && value.Kind() != reflect.String {
			args[i] = Redacted
		}
	}
	return Text(fmt.Sprintf(string(format), args...))
}

// Count is [text.Count] for scrubbed text.
func Count(n int, noun Text) Text { return Text(text.Count(n, string(noun))) }

// Size is [text.Size] for scrubbed text.
func Size(bytes int) Text { return Text(text.Size(bytes)) }

// Tokens is [text.Tokens] for scrubbed text.
func Tokens(n int) Text { return Text(text.Tokens(n)) }

// Time is [time.Time.Format] for scrubbed text.
func Time(t time.Time, layout Text) Text { return Text(t.Format(string(layout))) }

// ClipStart is [text.ClipStart] for scrubbed text.
func (t Text) ClipStart(n int) Text { return Text(text.ClipStart(string(t), n)) }

// Middle is [text.Middle] for scrubbed text.
func (t Text) Middle(n int) Text { return Text(text.ClipMiddle(string(t), n)) }

// Line is [text.Line] for scrubbed text.
func (t Text) Line(n int) Text { return Text(text.Line(string(t), n)) }

// Excerpt is [text.Excerpt] for scrubbed text.
func (t Text) Excerpt(at, n int) Text { return Text(text.Excerpt(string(t), at, n)) }

// CodeSpan is [text.CodeSpan] for scrubbed text.
func (t Text) CodeSpan() Text { return Text(text.CodeSpan(string(t))) }

// Prose is [text.Prose] for scrubbed text.
func (t Text) Prose() Text { return Text(text.EscapeMarkdown(string(t))) }

// Contains is [strings.Contains] for scrubbed text.
func (t Text) Contains(part Text) bool { return strings.Contains(string(t), string(part)) }

// HasPrefix is [strings.HasPrefix] for scrubbed text.
func (t Text) HasPrefix(prefix Text) bool { return strings.HasPrefix(string(t), string(prefix)) }

// HasSuffix is [strings.HasSuffix] for scrubbed text.
func (t Text) HasSuffix(suffix Text) bool { return strings.HasSuffix(string(t), string(suffix)) }

// TrimSpace is [strings.TrimSpace] for scrubbed text.
func (t Text) TrimSpace() Text { return Text(strings.TrimSpace(string(t))) }

// TrimLeft is [strings.TrimLeft] for scrubbed text.
func (t Text) TrimLeft(cutset string) Text { return Text(strings.TrimLeft(string(t), cutset)) }

// TrimRight is [strings.TrimRight] for scrubbed text.
func (t Text) TrimRight(cutset string) Text { return Text(strings.TrimRight(string(t), cutset)) }

// TrimPrefix is [strings.TrimPrefix] for scrubbed text.
func (t Text) TrimPrefix(prefix string) Text { return Text(strings.TrimPrefix(string(t), prefix)) }

// TrimSuffix is [strings.TrimSuffix] for scrubbed text.
func (t Text) TrimSuffix(suffix string) Text { return Text(strings.TrimSuffix(string(t), suffix)) }

// ReplaceAll is [strings.ReplaceAll] for scrubbed text.
func (t Text) ReplaceAll(old string, with Text) Text {
	return Text(strings.ReplaceAll(string(t), old, string(with)))
}

// ValidUTF8 puts the replacement character where the bytes are not UTF-8.
func (t Text) ValidUTF8() Text { return Text(strings.ToValidUTF8(string(t), "\ufffd")) }

// Split is [strings.Split] for scrubbed text.
func (t Text) Split(separator string) []Text { return parts(strings.SplitSeq(string(t), separator)) }

// Lines returns the lines, each with its line end.
func (t Text) Lines() []Text { return parts(strings.Lines(string(t))) }

func parts(scrubbed iter.Seq[string]) []Text {
	var all []Text
	for part := range scrubbed {
		all = append(all, Text(part))
	}
	return all
}
