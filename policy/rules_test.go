package policy_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"enforce/internal/hooktest"
	"enforce/policy"
)

func rules(text string) policy.Rules { return policy.Rules{{File: "rules", Text: text}} }

func TestRulesAgreeWithGit(t *testing.T) {
	s := hooktest.New(t)
	s.Git("init", "-q")
	var paths []string
	for _, dir := range []string{"", "a/", "a/b/", "b/a/", "a/x/b/", "ab/"} {
		for _, name := range []string{"c", "c.log", "ac", "1", "{c,d}", "[c]", "c d", "c ", "#c", "!c", "*", ".c", "]", "-", "C"} {
			s.Write(dir+name, "")
			paths = append(paths, dir+name)
		}
		if dir != "" {
			paths = append(paths, strings.TrimSuffix(dir, "/"))
		}
	}
	segment := rapid.SampledFrom([]string{
		"a", "b", "c", "x", "*", "**", "***", "?", "??", "a*", "*c", "**c", "*.log", "c.*", ".*",
		"[a-c]", "[!a]", "[^c]", "[]]", "[a-]", "[-a]", `[\]]`,
		"[[:digit:]]", "[[:upper:]c]", "[[:punct:]]", "[c", "{c,d}", `\[c]`, `\*`, "c d", `c\ `, "c ", `\#c`, "#c", `\!c`, `c\`,
	})
	rule := rapid.Custom(func(t *rapid.T) string {
		start := rapid.SampledFrom([]string{"", "", "/", "!", "!/"}).Draw(t, "start")
		segments := rapid.SliceOfN(segment, 1, 3).Draw(t, "segments")
		end := rapid.SampledFrom([]string{"", "", "/", "  "}).Draw(t, "end")
		return start + strings.Join(segments, "/") + end
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rule, 1, 5).Draw(t, "rules"), "\n")
		s.Write(".gitignore", text)
		git := s.Command("git", "-c", "core.ignorecase=false", "check-ignore", "-z", "--stdin")
		git.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
		out, _ := git.Output() // exit 1 means that nothing is ignored
		ignored := strings.Split(string(out), "\x00")
		for _, path := range paths {
			info, err := os.Stat(s.Path(path))
			s.Must(err)
			if _, got := rules(text).Covers(policy.Query{Path: path, Dir: info.IsDir()}); got != slices.Contains(ignored, path) {
				t.Fatalf("%q: covered is %v, and git disagrees", path, got)
			}
		}
	})
}

func TestBadLinesAreSkippedAndNamed(t *testing.T) {
	rs := rules("# note\n[oops\n*.log\nlogs\\\ndist\\app\n./out\n*.csv # data\n[[:nope:]]\n")
	var got []string
	for _, problem := range rs.Problems() {
		place, _, _ := strings.Cut(problem.Error(), ": ")
		got = append(got, place)
	}
	if want := []string{"rules:2", "rules:4", "rules:5", "rules:6", "rules:7", "rules:8"}; !slices.Equal(got, want) {
		t.Errorf("got %v", rs.Problems())
	}
	if rule, ok := rs.Covers(policy.Query{Path: "a/b.log"}); !ok || rule.Place() != "rules:3" {
		t.Errorf("got %v", rule)
	}
}

func TestDefaults(t *testing.T) {
	for _, c := range []struct{ rules, covered, passed string }{
		{
			policy.DefaultNoise(),
			"a/b/node_modules/x/i.js apps/w/.next/a.js svc/target/debug/x a/.venv/lib/a.py vendor/x/y.go " +
				"a/__pycache__/a.pyc a/b.min.css a.js.map coverage/i.html x/pnpm-lock.yaml a.log.1",
			"src/events/a.ts src/logger.ts builder/a.go a/node_modules/x/package.json " +
				"node_modules/@t/x/dist/i.d.ts node_modules/x/README.md testdata/a.log a.map Makefile",
		},
		{policy.DefaultUserNoise(), "node_modules/x/i.js yarn.lock dist/a.js a.log", "build/a.go logs/page.tsx app/vendor/a.ts target/a.rs"},
		{
			policy.DefaultPrivate(),
			".env a/.env.production prod.env .envrc id_rsa tls.key cert-key.pem a.p12 credentials.json",
			".env.example .env.local.sample example.env .env/bin/python .env.d.ts src/env.ts id_rsa.pub keys.ts",
		},
	} {
		if problems := rules(c.rules).Problems(); len(problems) > 0 {
			t.Error(problems)
		}
		for want, paths := range map[bool]string{true: c.covered, false: c.passed} {
			for path := range strings.FieldsSeq(paths) {
				if rule, got := rules(c.rules).Covers(policy.Query{Path: path}); got != want {
					t.Errorf("%s: covered is %v (%v)", path, got, rule)
				}
			}
		}
	}
}

func FuzzRules(f *testing.F) {
	for _, seed := range []string{"*.log\n!a.log", "a/**/b/", "[[:alpha:]-]\\", "~/x/*", "[", "\\ \r\n", "{a,b}", "**/**/**/**/a*a*a*a*b"} {
		f.Add(seed, "a/b/c.log")
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		rules(text).Problems()
		if rule, ok := rules(text).Match(policy.Query{Path: path}); ok && !strings.Contains(text, rule.Text) {
			t.Errorf("the rule %q is not in the text", rule.Text)
		}
		if strings.ContainsAny(path, "\r\n\ufffd") || slices.Contains(strings.Split(path, "/"), "") {
			return
		}
		if _, ok := rules("/" + policy.Escape(path)).Covers(policy.Query{Path: path}); !ok {
			t.Errorf("%q, escaped, does not match itself", path)
		}
	})
}
