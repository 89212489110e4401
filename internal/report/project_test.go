package report_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

func TestFriction(t *testing.T) {
	shop := hooktest.New(t)
	const missing = "/usr/bin/python3: No module named pytest"
	logtest.New(shop, "a").Run("cd x && FOO=1 python3 -m pytest -q | tail", missing).Run("ls", "").Run("cd x && uv run pytest -q", "3 passed").
		Fail("npm run build", "sh: 1: tsc: not found").Fail("go test", "FAIL\n").Fail("cargo +nightly test", "error: no such toolchain").Read("big.go", hooktest.Big()).Save()
	logtest.New(shop, "b").Fail("python3 -m pytest tests/test_a.py", missing).Fail("npm run lint", "sh: 1: tsc: not found").Fail("go test ./...", "FAIL\n").
		Fail("yarn -w web `x`", "Cannot find module `y`").Run("yarn install", "").Run("yarn -w web `x`", "").Read("big.go", hooktest.Big()).Save()
	logtest.New(shop, "c").Fail("yarn -w api", "Cannot find module `y`").Save()
	old := logtest.New(shop, "d")
	old.Now = old.Now.AddDate(0, 0, -20)
	old.Fail("cargo test", "error: no such toolchain").Save()

	q := ask(shop)
	q.Since = time.Now().AddDate(0, 0, -14)
	f, got := q.Friction(t.Context()), ""
	for _, snag := range append(f.Failures, f.Waste...) {
		got += snag.Line + "\n"
	}
	want := "- `python3 -m pytest` fails with `" + missing + "` (2 times in 2 sessions). What worked: `uv run pytest -q`\n" +
		"- `yarn` fails with `` Cannot find module `y` `` (2 times in 2 sessions). It worked after `yarn install`\n" +
		"- `big.go` is large: search it or read a range (about 151 KB was read at once 2 times in 2 sessions).\n"
	if got != want || len(f.Varying) != 1 || f.Varying[0].Subject != "go test" {
		t.Errorf("%s%+v", got, f.Varying)
	}
	if q.Since = (time.Time{}); !strings.Contains(fmt.Sprint(q.Friction(t.Context()).Failures), "`cargo test` fails") {
		t.Error("the old session is not covered")
	}
}

func TestBacktest(t *testing.T) {
	shop := hooktest.Bare(t)
	shop.Write("internal/build/build.go", "package build\n")
	shop.Git("init", "-q")
	shop.Git("add", ".")
	var log strings.Builder
	for i := range 900 {
		fmt.Fprintf(&log, "Compiling module %d\n", i)
	}
	s := logtest.New(shop, "a").Prompt("Go.").Read("package-lock.json", hooktest.Big()).Run("cat .env", "KEY=1").Run("cat dist/small.js", "small").
		Read("internal/build/build.go", hooktest.Big()).Edit("internal/build/build.go", "a", "b").Run("cargo build", log.String()).Run("go test | tail", failing).
		Run("cat README.md node_modules/x/index.js", hooktest.Big())
	for range 4 {
		s.Fail("make", "no rule")
	}
	s.Save()
	describe := func() (got string) {
		b := ask(shop).Backtest(t.Context())
		for _, v := range b.Verdicts {
			got += fmt.Sprintln(v.Action, v.Check, v.Call, v.KeptOut/10_000, v.Edited)
		}
		return got + fmt.Sprint(b.Calls, b.OnDefaults, b.Unjudged)
	}
	want := `deny firewall Read package-lock.json 15 false
deny firewall cat .env 0 false
cut reads Read internal/build/build.go 14 true
replace shield cargo build 1 false
advise hidden go test | tail 0 false
advise loops make 0 false
deny loops make 0 false
12 1 [{the log does not show how large the file was 1}]`
	if got := describe(); got != want {
		t.Error(got)
	}
	if entries, _ := os.ReadDir(shop.Root); len(entries) != 2 {
		t.Errorf("it wrote in the project: %v", entries)
	}
	shop.Write(".enforce/noise.ignore", "*.go\n")
	shop.Write(".enforce/config", "loops off\nshield off\nhidden-failures off\ncut-reads off\n")
	if got := describe(); got != "deny firewall Read internal/build/build.go 15 false\n12 0 []" {
		t.Errorf("under the project's own policy:\n%s", got)
	}
}

func TestBlame(t *testing.T) {
	shop := hooktest.New(t)
	const first = "func total() int {\n\tsum := price * count\n\treturn sum\n}\n"
	const second = "func tax() int {\n\tsum := total() / 5\n\treturn sum\n}\n"
	logtest.New(shop, "a").Prompt("Add the cart's total.").Prompt("yes").Create("old.go", first).Create("util.go", "var shippingRate = lookUp(\"shipping\", region, today)\n").Save()
	b := logtest.New(shop, "b")
	b.Now, b.Dir = b.Now.Add(time.Hour), shop.Root+"/.claude/worktrees/tax"
	b.Prompt("Add the tax, please.").Run("cat >> old.go <<'EOF'\n"+second+"EOF", "").Save()
	c := logtest.New(shop, "c")
	c.Now = c.Now.Add(2 * time.Hour)
	c.Prompt("Count the weight too.").Edit("old.go", "* count", "* count * weight").Run("sed -i s/x/y/ old.go", "").Create("web/cart.go", "// by a person\n").Save()

	shop.Write("old.go", first+second)
	shop.Git("init", "-q")
	shop.Git("add", "old.go")
	shop.Git("commit", "-qm", "Add prices")
	shop.Git("mv", "old.go", "cart.go")
	shop.Git("commit", "-qm", "Rename")
	// Since then it was reordered, reformatted, and added to by hand.
	shop.Write("cart.go", "// by a person\n"+strings.ReplaceAll(second, "\t", "    ")+strings.Replace(first, "count", "count * weight", 1)+
		"var shippingRate = lookUp(\"shipping\", region, today)\nfunc mine() {\n\treturn sum\n\tpanic(0)\n")
	for line, want := range map[int]string{
		1: "maybe c", 3: "b shell: Add the tax, please. in Add prices", 4: "b shell: Add the tax, please. in Add prices", 7: "c: Count the weight too.",
		8: "a: Add the cart's total.yes", 10: "a: Add the cart's total.yes", 12: "maybe c",
	} {
		blame, err := ask(shop).Blame(t.Context(), shop.Path("cart.go"), line)
		shop.Must(err)
		got := ""
		for _, a := range blame.Authors {
			got += a.Session.ID[:1] + map[bool]string{true: " shell"}[a.Shell] + ": " + a.Earlier + a.Prompt
		}
		for _, a := range blame.Possible {
			got += "maybe " + a.Session.ID[:1]
		}
		if blame.Commit != nil {
			got += " in " + blame.Commit.Subject
		}
		if got != want {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
	blame, err := ask(shop).Blame(t.Context(), shop.Path("cart.go"), 0)
	shop.Must(err)
	got := ""
	for _, a := range blame.Authors {
		got += fmt.Sprint(a.Session.ID[:1], a.Writes, a.Lines, " ")
	}
	if got != "c2 1 b1 4 a1 3 " || blame.Commit.Subject != "Rename" {
		t.Errorf("%s%+v", got, blame.Commit)
	}
}

func TestBlameOfALineThatWasRemovedOrRenamed(t *testing.T) {
	shop := hooktest.New(t)
	logtest.New(shop, "a").Create("cart.go", "if empty {\nreturn nil\n}\n").Edit("cart.go", "if empty {\nreturn nil\n}\n", "").
		Create("old.go", "x := 1\n").Run("mv old.go new.go", "").Save()
	shop.Write("cart.go", "save()\nreturn nil\n")
	shop.Write("new.go", "x := 1\n")
	for file, c := range map[string]struct{ line, authors int }{"cart.go": {2, 0}, "new.go": {1, 1}} {
		if blame, err := ask(shop).Blame(t.Context(), shop.Path(file), c.line); err != nil || len(blame.Authors) != c.authors {
			t.Errorf("%s: %+v, %v", file, blame.Authors, err)
		}
	}
}
