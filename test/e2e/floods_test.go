//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"enforce/internal/saved"
)

func (s *shop) withFloods() (source string) {
	for i := range 60 {
		source += fmt.Sprintf("func Step%d() {\n%s}\n", i, strings.Repeat("\t_ = 1 // a line that fills the body of the step\n", 20))
	}
	s.Write("big.go", source)
	s.Write("Makefile", "build:\n\t@seq -f 'compiling module %g of the shop' $(N); echo 'warning: old rates'; echo 'built in 3s'\n"+
		"test:\n\t@seq -f 'ok case %g' $(N); echo '--- FAIL: TestTotal (0.00s)'; exit 1\n")
	s.Write(".env.example", "KEY=\n")
	s.args = []string{"--allowedTools", "Grep"}
	return source
}

func (s *shop) missingEdit() *step {
	return &step{tool: "Edit", input: fields{"file_path": s.Path("src/cart.ts"), "old_string": "absent", "new_string": "x"}}
}

func grep() *step {
	return &step{tool: "Grep", input: fields{"pattern": "KEY=", "output_mode": "content"}}
}

func TestOversizedReads(t *testing.T) {
	s := newShop(t)
	source := s.withFloods()
	steps := []*step{s.read("big.go"), s.write("big.go", "package big\n"), s.read("big.go")}
	s.play(nextTurn(steps...))
	s.expect("AD.", steps...)
	s.contains(steps[0].context, "func Step59()")
	first, again := strings.Count(steps[0].result, "func Step"), strings.Count(steps[2].result, "func Step")
	if first != 13 || again != 60 || s.Read("big.go") != source {
		t.Errorf("read %d functions, then %d", first, again)
	}

	rest := &step{tool: "Read", input: fields{"file_path": s.Path("big.go"), "offset": 250}}
	steps = []*step{s.read("big.go"), rest, s.write("big.go", "package big\n")}
	s.play(nextTurn(steps...))
	s.expect("A..", steps...)
}

func TestShield(t *testing.T) {
	s := newShop(t)
	s.withFloods()
	inline := bash("make build N=400")
	persisted := bash("make build N=9000")
	data := bash("seq 3000")
	fetch := bash("grep -n 'module 8765 ' " + saved.Dir + "/2.log")
	s.play(nextTurn(inline, persisted, data, fetch))
	for _, log := range []*step{inline, persisted} {
		s.contains(log.result, "warning: old rates", "built in 3s", saved.Dir)
		if len(log.result) > 3000 {
			t.Errorf("%d bytes", len(log.result))
		}
	}
	if len(strings.Fields(data.result)) != 3000 || !strings.HasPrefix(fetch.result, "8765:") || fetch.asked != "" {
		t.Errorf("got %d bytes of data, and %+v", len(data.result), fetch)
	}
}

func TestARepairOfFloodsReachesTheModel(t *testing.T) {
	s := newShop(t)
	before := bash("seq 5000")
	after := bash("seq 5000")
	undone := bash("seq 5000")
	fetch := bash("grep -x 2500 " + saved.Dir + "/1.log")
	s.play(nextTurn(before))
	s.enforce("repair", "output-floods")
	s.play(nextTurn(after, fetch))
	s.contains(s.enforce("watch", "--once"), "1 flood", "replace  seq 5000")
	s.enforce("repair", "--undo")
	s.play(nextTurn(undone))
	s.contains(after.result, "| 1\n", "| 5000\n", saved.Dir)
	if len(after.result) > 3000 || fetch.result != "2500" || len(strings.Fields(before.result)) != 5000 || undone.result != before.result {
		t.Errorf("got %d bytes, then %d and %q, then %d", len(before.result), len(after.result), fetch.result, len(undone.result))
	}
}

func TestPrivateLines(t *testing.T) {
	s := newShop(t)
	s.withFloods()
	s.Write(".gitignore", "") // the Grep tool skips what git ignores
	searches := []*step{bash("grep -r KEY= ."), grep()}
	s.play(nextTurn(searches...))
	for _, search := range searches {
		s.contains(search.result, ".env.example", "from private files (.env)")
		s.lacks(search.seen(), "placeholder")
	}
	s.contains(s.Run("sh", "-c", `cat "$HOME"/.claude/projects/*/*.jsonl`), "from private files")
}

func TestHiddenFailures(t *testing.T) {
	s := newShop(t)
	s.withFloods()
	piped := []*step{
		bash("make test N=3 2>&1 | tail -5"), bash("make test N=3 || true"), bash("make test N=3 2>&1 | tail -9"),
		bash("make test N=3 | tail"),
	}
	lost := bash("make test N=9000")
	suggested := bash("make test N=9000 2>&1 | tail -n 80")
	s.play(nextTurn(piped...), nextTurn(lost, suggested))
	s.expect("AAAD", piped...)
	s.contains(piped[0].context, "this run failed", "TestTotal")
	s.lacks(lost.result, "TestTotal")
	s.contains(lost.context, "run: make test N=9000 2>&1 | tail -n 80")
	s.contains(suggested.result, "TestTotal")
	if suggested.asked != "" {
		t.Errorf("the suggestion needs permission: %s", suggested.asked)
	}
}

// missedEdits ends in a call that runs, with which the advice comes. It takes as long as a model would, since the transcript lags.
func (s *shop) missedEdits() []*step {
	return []*step{s.read("src/cart.ts"), s.missingEdit(), s.missingEdit(), s.missingEdit(), bash("sleep 1"), bash("ls")}
}

func TestRejectedEditsDrawAdviceOnce(t *testing.T) {
	s := newShop(t)
	inMain, inSubagent := s.missedEdits(), s.missedEdits()
	s.play(nextTurn(inMain...), nextTurn(subagent("Fix the total.", inSubagent...)))
	for _, steps := range [][]*step{inMain, inSubagent} {
		seen := ""
		for _, step := range steps {
			seen += step.context
		}
		if strings.Count(seen, "`Edit src/cart.ts` has failed 3 times") != 1 {
			t.Errorf("the agent was told: %s", seen)
		}
	}
}

func TestEachCanBeSwitchedOff(t *testing.T) {
	s := newShop(t)
	s.withFloods()
	s.Write("~/.config/enforce/config",
		"cut-reads off\nshield off\nprivate-lines off\nmasks off\nhidden-failures off\nlost-output off\nfailed-edits off\ncontext-warn off\n")
	steps := []*step{
		s.read("big.go"), bash("make build N=400"), bash("grep -r KEY= ."), bash("make test N=3 | tail"), bash("make test N=9000"),
	}
	steps = append(steps, s.missedEdits()...)
	played := s.play(nextTurn(steps...), sized(200_000), nextTurn())
	s.expect("...........", steps...)
	s.contains(steps[0].result+steps[1].result+steps[2].result, "Step59", "module 200 ", "placeholder")
	s.lacks(fmt.Sprint(played.notices), "enforce:")
}

func TestAPrivateHunkIsRemovedFromADiff(t *testing.T) {
	s := newShop(t)
	s.Write("src/tax.ts", "export const tax = 2\n")
	s.Git("add", "-f", ".env", "src")
	diff := bash("git diff --cached")
	s.play(nextTurn(diff))
	s.contains(diff.result, "+export const tax", "from private files (.env)")
	s.lacks(diff.result, "placeholder-value")
}
