//go:build e2e

package e2e

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"enforce/internal/hooktest"
)

func (s *shop) report(args ...string) gjson.Result {
	s.T.Helper()
	return gjson.Parse(s.enforce(append(args, "--json")...))
}

// actions lists the checks and actions of some decisions.
func actions(decisions gjson.Result) string { return decisions.Get("#.[check,action]|@ugly").Raw }

func TestTheCostIsTheClientsOwn(t *testing.T) {
	s := newShop(t)
	s.play(turn{"Add tax.", []*step{bash("make test"), subagent("Write it.", s.write("src/tax.ts", "export const tax = 2\n"))}},
		turn{"/compact", nil}, nextTurn(bash("ls")))
	logs, _ := filepath.Glob(s.Path("~/.claude/projects/*/*.jsonl"))
	want := gjson.Get(s.Read(logs[0]), `..#(type=="cost-state")#.totalCostUSD|@reverse|0`).Float()
	got := s.report("usage").Get("totals.cost_usd").Float()
	if want == 0 || math.Abs(got-want) > 1e-9 {
		t.Errorf("got $%v, and the client $%v", got, want)
	}
	s.contains(s.enforce("blame", "src/tax.ts:1"), "by a subagent", "Asked: Add tax.")
	s.contains(s.enforce("receipt"), "compaction and side requests")
}

// What a backtest says of a session without the hooks is what they then do in the same one.
func TestABacktestForetellsTheHooks(t *testing.T) {
	s := newShop(t)
	s.Write("src/big.ts", hooktest.LargeContent()[:50_000])
	s.Write("yarn.lock", hooktest.LargeContent()[:20_000])
	s.Write("Makefile", s.Read("Makefile")+"build:\n\t@seq -f 'compiling module %g' 900\n")
	play := func() {
		s.play(
			nextTurn(s.read("yarn.lock"), s.read("src/big.ts"), bash("sed -n 300,320p src/big.ts"), bash("make build"), bash("make test"),
				bash("make test"), bash("make test"), bash("make test")),
		)
	}
	s.enforce("mode", "off")
	play()
	foretold := s.report("backtest")
	s.enforce("mode", "on")
	play()
	got := actions(foretold.Get("decisions"))
	want := actions(s.report("log").Get("entries"))
	if got != want || strings.Count(got, "[") != 6 {
		t.Errorf("foretold %s, and then %s", got, want)
	}
	saved := s.report("digest").Get("savings")
	ratio := saved.Get("bytes_kept_out").Float() / foretold.Get("bytes_kept_out").Float()
	if ratio < 0.8 || ratio > 1 || saved.Get("bytes_fetched_anyway").Int() < 1000 || saved.Get("estimate_usd").Float() <= 0 {
		t.Errorf("foretold %s bytes, and then %s", foretold.Get("bytes_kept_out"), saved.Raw)
	}
}

func TestAnEditInOpencodeKeepsItsIndentation(t *testing.T) {
	s := clientShop{newShop(t, "--agent", "opencode"), opencode}
	s.Write("src/a.py", "def f():\n"+strings.Repeat("    pass\n", 9)+"    total = 1\n"+strings.Repeat("    pass\n", 9))
	s.run(false, "Fix it.", &step{
		tool: "edit", input: fields{"filePath": "src/a.py", "oldString": "    total = 1", "newString": "    total = 2"},
	})
	s.contains(s.enforce("changes"), "@@ -8,7 +8,7 @@\n     pass\n", "\n+    total = 2\n")
}

func TestOtherAgentsLogsAreRead(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.run(false, "Add the tax.", s.client.read("package-lock.json"), s.shell("make test"), s.shell("grep nothing Makefile"),
			s.client.write("src/tax.ts", "export const tax = 2"))
		got := s.report("sessions", "--agent", s.agent).Get("sessions.#.[agent,first_prompt,calls,failures,denials,requests]|@ugly").Raw
		if want := `[["` + s.agent + `","Add the tax.",4,1,1,5]]`; got != want {
			s.T.Errorf("got %s, want %s", got, want)
		}
		s.contains(s.enforce("rca"), "FAIL total: want 3")
		s.contains(s.enforce("changes"), "+export const tax = 2")
		s.contains(s.enforce("blame", "src/tax.ts:1"), "Asked: Add the tax.")
		saved := s.report("digest").Get("savings")
		if saved.Get("bytes_kept_out").Int() < 30_000 || saved.Get("decisions_without_log").Int() > 0 {
			s.T.Error(saved.Raw)
		}
	})
}
