package pattern

import (
	"strings"
	"testing"
)

func TestTheEngineIsSparedWhatCannotMatch(t *testing.T) {
	for _, c := range []struct{ expression, match, other string }{
		{`[A-Z][a-z]+\d`, "a Cart9", "Cart 9, cart9, C9"},
		{`\b\d{3}\b`, "a 123", "12 34 日本"},
		{`(\d[xy]|[xy]\d)+[.,]?\s`, "x1, ", "x1,, 11 "},
		{`[^a-z]\d`, "日9", "日a9"},
		{`[ab].{12}[cd]`, strings.Repeat("ab.", 9) + ".c", "cd ab"}, // it has more states than there is room for
	} {
		p, err := Compile([]string{c.expression}, false, false)
		if err != nil {
			t.Fatal(err)
		}
		if !p.In(c.match) || p.mayMatch(c.other) {
			t.Errorf("%s: finds %q: %v; rules out %q: %v", c.expression, c.match, p.In(c.match), c.other, !p.mayMatch(c.other))
		}
	}
}
