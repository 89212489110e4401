package pattern_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"enforce/internal/pattern"
)

// The shortcuts may never change what Go's own engine says.
func TestItAgreesWithTheEngine(t *testing.T) {
	words := []string{"a", "B", "ab", "cart", "Cart", "é", "É", "ж", "Ж", "日", " ", `"`, "<", "/", "9", "\ufffd"}
	signs := []string{
		"|", "(", ")", "(?i)", "?", "*", "+", "{2}", "{0,2}", ".", "^", "$", `\b`, `\w`, "[ab]",
		"[^a]{2}", `\w{3}`, "[aé]{2,}", `\PL`, "[ab].{8}[^b]", `\\`,
	}
	rapid.Check(t, func(t *rapid.T) {
		expressions := rapid.SliceOfN(joined(append(signs, words...), 1, 5), 1, 2).Draw(t, "expressions")
		fold := rapid.Bool().Draw(t, "fold")
		line := joined(append(words, `\`, "\xff", "\x97"), 0, 16).Draw(t, "line")
		p, err := pattern.Compile(expressions, false, fold)
		want, valid := false, true
		for _, e := range expressions {
			re, err := regexp.Compile(map[bool]string{true: "(?i)"}[fold] + e)
			valid = valid && err == nil
			want = want || valid && re.MatchString(line)
		}
		if err != nil || !valid {
			if valid && !fold { // a leading flag gives a stray * something to repeat
				t.Fatal(err)
			}
			return
		}
		logged, err := json.Marshal(line)
		if err != nil {
			t.Fatal(err)
		}
		if p.Find(line) >= 0 != want || p.In(line+"\r\n") != want || want && !p.Prefilter()(string(logged)) {
			t.Fatalf("want %v; Find %d, In %v, Prefilter %v", want, p.Find(line), p.In(line+"\r\n"), p.Prefilter()(string(logged)))
		}
	})
}

func joined(parts []string, least, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), least, most), func(parts []string) string { return strings.Join(parts, "") })
}

func TestThePrefilterWaitsForEveryWord(t *testing.T) {
	p, err := pattern.Compile([]string{`func \w+Totals`, "tax rate"}, false, true)
	if err != nil {
		t.Fatal(err)
	}
	if prefilter := p.Prefilter(); prefilter("func cart") || prefilter("the TAX") || !prefilter("its Rate") {
		t.Error("want no, no and yes")
	}
}

func TestFixedTextHasNoSigns(t *testing.T) {
	p, err := pattern.Compile([]string{"a.b("}, true, false)
	if err != nil || p.Find("x a.b(") != 2 || p.In("axb(") {
		t.Errorf("got %v", err)
	}
}
