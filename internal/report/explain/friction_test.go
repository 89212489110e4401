package explain_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/explain"
	"enforce/internal/reporttest"
)

func TestFriction(t *testing.T) {
	shop := hooktest.New(t)
	const missing = "/usr/bin/python3: No module named pytest"
	logtest.New(shop, "a").Run("cd x && FOO=1 python3 -m pytest -q | tail", missing).Run("ls", "").Run("cd x && uv run pytest -q", "3 passed").
		Fail("npm run build", "sh: 1: tsc: not found").Fail("go test", "FAIL\n").
		Fail("cargo +nightly test", "error: no such toolchain").Read("big.go", hooktest.LargeContent()).Save()
	logtest.New(shop, "b").Fail("python3 -m pytest tests/test_a.py", missing).
		Fail("npm run lint", "sh: 1: tsc: not found").Fail("go test ./...", "FAIL\n").
		Fail("yarn -w web `x`", "Cannot find module `y`").Run("yarn install", "").Run("yarn -w web `x`", "").
		Read("big.go", hooktest.LargeContent()).Save()
	logtest.New(shop, "c").Fail("yarn -w api", "Cannot find module `y`").Save()
	old := logtest.New(shop, "d")
	old.Now = old.Now.AddDate(0, 0, -20)
	old.Fail("cargo test", "error: no such toolchain").Save()

	q := reporttest.Query(shop)
	q.Since = time.Now().AddDate(0, 0, -14)
	f := explain.NewFriction(q)
	got := ""
	for _, issue := range append(f.Failures, f.Waste...) {
		got += issue.Line.String() + "\n"
	}
	want := "- `python3 -m pytest` fails with `" + missing + "` (2 times in 2 sessions). What worked: `uv run pytest -q`\n" +
		"- `yarn` fails with `` Cannot find module `y` `` (2 times in 2 sessions). It worked after `yarn install`\n" +
		"- `big.go` is large: search it or read a range (about 151 KB was read at once 2 times in 2 sessions).\n"
	if got != want || len(f.Varying) != 1 || f.Varying[0].Subject != "go test" {
		t.Errorf("%s%+v", got, f.Varying)
	}
	q.Since = (time.Time{})
	if !strings.Contains(fmt.Sprint(explain.NewFriction(q).Failures), "`cargo test` fails") {
		t.Error("the old session is not covered")
	}
}
