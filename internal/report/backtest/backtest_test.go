package backtest_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/backtest"
	"enforce/internal/reporttest"
)

func TestBacktest(t *testing.T) {
	shop := hooktest.Bare(t)
	shop.Write("internal/build/build.go", "package build\n")
	shop.Git("init", "-q")
	shop.Git("add", ".")
	var log strings.Builder
	for i := range 900 {
		fmt.Fprintf(&log, "Compiling module %d\n", i)
	}
	s := logtest.New(shop, "a").Prompt("Go.").Read("package-lock.json", hooktest.LargeContent()).
		Run("cat .env", "KEY=1").Run("cat dist/small.js", "small").
		Read("internal/build/build.go", hooktest.LargeContent()).Edit("internal/build/build.go", "a", "b").
		Run("cargo build", log.String()).Run("go test | tail", reporttest.FailingTest).
		Run("cat README.md node_modules/x/index.js", hooktest.LargeContent())
	for range 4 {
		s.Fail("make", "no rule")
	}
	s.Save()
	describe := func() (got string) {
		r := backtest.Run(t.Context(), reporttest.Query(shop))
		for _, v := range r.Decisions {
			got += fmt.Sprintln(v.Action, v.Check, v.Call, v.KeptOut/10_000, v.Edited)
		}
		return got + fmt.Sprint(r.Calls, r.OnDefaults, r.Unjudged)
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
