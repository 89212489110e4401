package summary

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func summarise(exitCode int, isLog bool, parts ...string) string {
	var log Builder
	for line := range strings.Lines(strings.Join(parts, "")) {
		log.Add(line)
	}
	return log.Render(exitCode, "saved.log", isLog)
}

// distinct returns lines that differ in more than their numbers.
func distinct(format string, count int) string {
	var b strings.Builder
	for n := range count {
		fmt.Fprintf(&b, format+"\n", strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(n)))
	}
	return b.String()
}

func TestTheReasonSurvives(t *testing.T) {
	filler := distinct("linking %s", 300)
	for want, log := range map[string][]string{
		"TypeError: total is undefined": {
			distinct("warning: %s is old", 5000), "TypeError: total is undefined\n", distinct("warning: %s is older", 5000),
		},
		"cart_test.go:9: want 3": {
			distinct("ERROR expected noise %s", 500), filler, "    cart_test.go:9: want 3\n--- FAIL: TestTotal (0.00s)\n", filler,
		},
		"cart_test.go:7: got 31": {
			"=== RUN   TestTable/wrong\n    cart_test.go:7: got 31\n", distinct("=== RUN   TestTable/%s", 300),
			"--- FAIL: TestTable (0s)\n", distinct("    --- PASS: TestTable/%s (0s)", 150),
			"    --- FAIL: TestTable/wrong (0s)\n", distinct("    --- PASS: TestTable/x%s (0s)", 150), "FAIL\n",
		},
		"--- FAIL: TestV3": {"--- FAIL: TestV1\n", filler, "--- FAIL: TestV2\n", filler, "--- FAIL: TestV3\n", filler},
		"no libfoo here":   {filler, "no libfoo here\n", distinct("tidying %s", 30)},
		"a THE END":        {strings.Repeat("a", 9000) + " THE END\n"},
		"E   assert 1 == 3": {
			distinct("a.py:1:1: E501 %s is too long", 200), filler, "E   assert 1 == 3\n=== 1 failed in 1s ===\n", filler,
		},
		"the cart is empty": {filler, "the cart is empty\nmake: *** [test] Error 1\n", filler},
		"invalid target release: 17": {
			filler, "[ERROR] Failed to execute goal " + strings.Repeat("org.apache:", 30) + " invalid target release: 17\n", filler,
		},
		"Error: no url": {
			filler, "2027-01-02T03:04:05.0Z   1 failing\n2027-01-02T03:04:05.0Z   Error: no url\n",
			"2027-01-02T03:04:05.0Z Post job cleanup.\n", distinct("[command]git %s", 80),
		},
	} {
		got := summarise(1, true, log...)
		if !strings.Contains(got, want) || !strings.Contains(got, "FAILED with exit code 1") || strings.Contains(got, "[command]") {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

func TestOtherOutputIsGivenByItsEnds(t *testing.T) {
	got := summarise(0, false, distinct("row %s, error: none", 5000))
	if !strings.Contains(got, "Start:\n1| row a,") || !strings.Contains(got, "5000| row ejjj,") || strings.Contains(got, "Errors") {
		t.Error(got)
	}
}

func TestASummaryFitsAndCountsTheLinesLeftOut(t *testing.T) {
	kinds := rapid.SampledFrom([]string{
		"error: %s", "warning: %s", "--- FAIL: %s", "%s", "\n%.0s",
		"長" + strings.Repeat("é", 400) + " Error: %s", "make: *** [%s] Error 1", "\r%s\r",
	})
	rapid.Check(t, func(t *rapid.T) {
		var log string
		for _, kind := range rapid.SliceOfN(kinds, 1, 12).Draw(t, "kinds") {
			log += distinct(kind, rapid.IntRange(1, 150).Draw(t, "count"))
		}
		got := summarise(rapid.IntRange(0, 1).Draw(t, "exit"), rapid.Bool().Draw(t, "isLog"), log)
		left := strings.Count(log, "\n") - strings.Count(got, "| ")
		if len(got) > MaxSize || !utf8.ValidString(got) || !strings.Contains(got, fmt.Sprintf("\n%d line", left)) {
			t.Fatalf("%d bytes, %d lines left out:\n%s", len(got), left, got)
		}
	})
}
