// Package field reads the values in a parsed line of a log.
package field

import (
	"strings"

	"github.com/valyala/fastjson"

	"enforce/internal/text"
)

// Peek returns a string that is valid only until the next line.
func Peek(v *fastjson.Value, keys ...string) string { return text.View(v.GetStringBytes(keys...)) }

// String returns a string that can be kept.
func String(v *fastjson.Value, keys ...string) string { return string(v.GetStringBytes(keys...)) }

// JSON returns a value as JSON.
func JSON(v *fastjson.Value) string {
	if v == nil {
		return "{}"
	}
	return text.View(v.MarshalTo(make([]byte, 0, 256)))
}

// Keep makes *held equal to a string that was peeked at, and returns it. It copies only one that differs.
func Keep(held *string, s string) string {
	if *held != s && s != "" {
		*held = strings.Clone(s)
	}
	return *held
}

// Count reads a number of tokens or lines. No real one is negative or near the limit.
func Count(v *fastjson.Value, keys ...string) int {
	if n := v.GetFloat64(keys...); n > 0 { // which NaN is not
		return int(min(n, 1<<40))
	}
	return 0
}

// imageSize is as many bytes of text as a screenshot costs, whatever its encoding takes.
const imageSize = 5000

// Content returns the text of a string or of a list of parts, valid until the next line, and its size in the context.
func Content(v *fastjson.Value) (said string, size int) {
	if v == nil || v.Type() == fastjson.TypeString {
		said = Peek(v)
		return said, len(said)
	}
	var parts []string
	for _, part := range v.GetArray() {
		if strings.Contains(Peek(part, "type"), "image") {
			size += imageSize
		} else if s := Peek(part, "text"); s != "" {
			parts = append(parts, s)
		}
	}
	said = strings.Join(parts, "\n")
	return said, size + len(said)
}
