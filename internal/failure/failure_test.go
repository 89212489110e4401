package failure

import (
	"strings"
	"testing"
)

func TestFingerprint(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"--- FAIL: TestA (0.01s)", "--- FAIL: TestA (1m2.5s)"},
			{"=== 1 failed in 9.10s ===", "== 1 failed in 10.12s =="},
			{"want 3 (123456789 ns)", "want 3 (98 ns)"},
			{"2027-01-02T03:04:05.678Z boom", "2027-01-03T11:14:15.001Z boom"},
			{"2027/01/02 03:04:05 boom", "2027/01/02 13:04:59 boom"},
			{"Start at 9:30:00\nTime: 1.456 s", "Start at 14:30:07\nTime: 12 s"},
			{"✓ adds (3 ms)\n✕ totals", "✓ adds\n✕ totals (2 ms)"},
			{"bash: line 1: 1001 Segmentation fault", "bash: line 1: 1207 Segmentation fault"},
			{"#8 0.123 error", "#8 0.456 error"},
			{"at 1798894276536", "at 1798894279999"},
			{"killed pid 123 (node:456) ==7== app[8]: x", "killed pid 9123 (node:9456) ==97== app[98]: x"},
			{"goroutine 7 [running]: f(0xc000012345)", "goroutine 19 [running]: f(0xc0000abcde)"},
			{"open /tmp/tmp.Xy12ab: no", "open /tmp/tmp.Qrstuv: no"},
			{"/tmp/pytest-of-dev/pytest-1/t0/cart.py:3", "/tmp/pytest-of-dev/pytest-22/t0/cart.py:3"},
			{`C:\Users\d\AppData\Local\Temp\a1\x`, `C:\Users\d\AppData\Local\Temp\b2\x`},
			{"id 4bc31861-0d88-49fa-a3c1-d31fa6161ce4", "id 8a2c1e4f-3b7d-4e8a-9c2f-1a3b5c7d9e0f"},
			{"\x1b[31mFAIL\x1b[0m a\r\nFAIL b\r\n", "FAIL b\nFAIL a"},
		},
		false: {
			{"want 3, got 1", "want 3, got 2"},
			{"2 failed", "1 failed"},
			{"cart.ts:12:34 error", "cart.ts:13:34 error"},
			{"error TS2322", "error TS2339"},
			{"/tmp/shop/a.go: no", "/tmp/shop/b.go: no"},
			{"status 404", "status 500"},
			{"make[1]: no", "make[2]: no"},
			{"FAIL a\nFAIL a", "FAIL a"},
		},
	} {
		for _, pair := range pairs {
			if got := Fingerprint(pair[0]) == Fingerprint(pair[1]); got != want {
				t.Errorf("%q and %q: same is %v", pair[0], pair[1], got)
			}
		}
	}
}

func TestKeyErrorLine(t *testing.T) {
	for _, c := range []struct{ output, want string }{
		{"ok  \ta\n--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: want 3\nFAIL\n", "--- FAIL: TestTotal (0.00s) cart_test.go:9: want 3"},
		{
			"=== RUN   TestError\n    cart_test.go:9: want 3\n--- FAIL: TestError (0.00s)\nFAIL\n",
			"--- FAIL: TestError (0.00s) cart_test.go:9: want 3",
		},
		{"# shop\n./cart.go:4:2: undefined: tax\n./cart.go:9:2: undefined: fee\n", "./cart.go:4:2: undefined: tax"},
		{"warning: unused\nerror[E0308]: mismatched types\nerror: could not compile `shop`", "error[E0308]: mismatched types"},
		{"Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'price'", "KeyError: 'price'"},
		{"cc -c a.c\nthe cart is empty\nmake: *** [Makefile:2: test] Error 1", "the cart is empty"},
		{"[lint] $ run\n[lint] \x1b[1ma.go:1:2: x is unused (unused)\x1b[0m\n[lint] ERROR task failed", "a.go:1:2: x is unused (unused)"},
		{"sh: 1: vitest: not found\n", "sh: 1: vitest: not found"},
		{"These paths are ignored:\ndocs\nhint: Use -f to add them.", "These paths are ignored:"},
		{"error: logged by a test\n 0 fail\na.ts:1:2 lint/style/useConst ━━━━\nFound 1 error.", "a.ts:1:2 lint/style/useConst"},
		{"one\ntwo\n\n", "two"},
		{"", ""},
	} {
		if got := KeyErrorLine(c.output); got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.output, got, c.want)
		}
	}
}

// A pattern that lacks its group's key would never be tried.
func TestEveryPatternCanMatch(t *testing.T) {
	example := strings.NewReplacer(`\*`, "*", `\#`, "#", "*", "x", "#", "0", "%", "2")
	for i, g := range patternGroups {
		for _, s := range g.patterns {
			if line := example.Replace(s.pattern); keysIn(line)&(1<<i) == 0 || !match(s.pattern, line) {
				t.Errorf("%q does not reach %q", line, s.pattern)
			}
		}
	}
}

func FuzzOutput(f *testing.F) {
	for _, seed := range []string{
		"[a] b:c: FAIL x", "12:34:56", "2027-01-02T", "/tmp/", "a.py:1:2: E1", "#8 0.5 \x1b[", "a\tb\t2027-01-02T03:04:05Z x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		if Fingerprint(output) != Fingerprint(output+"\n") || strings.Contains(KeyErrorLine(output), "\n") {
			t.Errorf("%q is not read line by line", output)
		}
	})
}
