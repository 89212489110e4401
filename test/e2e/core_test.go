//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestFirewall(t *testing.T) {
	s := newShop(t)
	s.args = []string{"--allowedTools", "Grep,Glob"}
	steps := []*step{
		s.read("package-lock.json"), s.read("src/cart.ts"), bash("head -n 50 package-lock.json"), bash("cd src"), bash("cat ../.env"),
		{tool: "Grep", input: fields{"pattern": "KEY", "path": "../.env", "output_mode": "content"}},
		{tool: "Glob", input: fields{"pattern": "node_modules/**/*.js", "path": s.Root}},
	}
	played := s.play(nextTurn(steps...))
	s.expect("D...DDD", steps...)
	s.contains(steps[0].result, "package-lock.json", ".enforce/noise.ignore:")
	s.lacks(played.prompted, "enforce recorded", "hook additional context")
	s.contains(s.enforce("log"), "deny", ".env")
}

func TestPermissionRulesDecideAsBefore(t *testing.T) {
	s := newShop(t)
	allowed := bash("make test")
	unlisted := bash("touch new.txt")
	forbidden := bash("git push origin main")
	tampering := bash("make test > .enforce/config")
	s.play(nextTurn(allowed, unlisted, forbidden, tampering))
	if allowed.asked != "" || unlisted.asked == "" || forbidden.asked != "" || !forbidden.isError {
		t.Errorf("got %+v\n%+v\n%+v", allowed, unlisted, forbidden)
	}
	s.contains(tampering.asked, "part of enforce's policy")
}

func tests(n int) []*step {
	var steps []*step
	for range n {
		steps = append(steps, bash("make test"))
	}
	return steps
}

func TestLoopGuard(t *testing.T) {
	s := newShop(t)
	stuck := append(tests(2), bash("ls src"), bash("make test 2>&1"), bash("make test"), bash("sleep 0.1"), bash("make test"))
	prompted := tests(3)
	edited := append(tests(3), bash("sed -i s/1/2/ src/cart.ts"), bash("make test"))
	own := bash("make test")
	delegated := append(tests(3), subagent("Try it.", own, s.write("src/fix.ts", "export {}\n")), bash("make test"))
	s.play(nextTurn(stuck...), nextTurn(prompted...), nextTurn(edited...), nextTurn(delegated...))
	s.expect("...AD..", stuck...)
	s.contains(stuck[4].result, "want 3, got 1")
	s.expect("..A", prompted...)
	s.expect("..A..", edited...)
	s.expect("..A...", append(delegated, own)...)
}

func TestCompaction(t *testing.T) {
	s := newShop(t)
	s.Env["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"
	todo := func(subject string) *step {
		return &step{tool: "TaskCreate", input: fields{"subject": subject, "description": subject}}
	}
	done := &step{tool: "TaskUpdate", input: fields{"taskId": "1", "status": "completed"}}
	played := s.play(
		turn{
			"Fix the total. Never touch billing/rates.ts.",
			[]*step{todo("Write the test"), todo("Round the tax"), done, s.write("src/tax.ts", ""), bash("make test")},
		},
		turn{prompt: "Now the docs."}, turn{prompt: "/compact"}, nextTurn(),
	)
	if len(played.compactions) != 1 {
		t.Fatalf("%d compactions", len(played.compactions))
	}
	s.contains(played.compactions[0].instructions, "Keep word for word")
	_, restored, _ := strings.Cut(played.compactions[0].context, "enforce recorded")
	s.contains(restored, "Never touch billing/rates.ts.", "Latest request:\nNow the docs.", "- src/tax.ts", "want 3, got 1",
		"Open to-dos:\n- Round the tax\n")
}

func TestASubagentCompactsOnItsOwn(t *testing.T) {
	s := newShop(t)
	full := s.write("src/child.ts", "")
	full.tokens = 990_000
	played := s.play(turn{
		"The parent's request.",
		[]*step{s.write("src/parent.ts", ""), subagent("Do not touch the docs.", bash("ls"), bash("pwd"), full, bash("ls src"))},
	})
	if len(played.compactions) != 1 {
		t.Fatalf("%d compactions", len(played.compactions))
	}
	_, restored, _ := strings.Cut(played.compactions[0].context, "enforce recorded")
	s.contains(restored, "First request:\nDo not touch the docs.", "- src/child.ts")
	s.lacks(restored, "parent.ts", "parent's request")
}

func TestStartedInASubfolder(t *testing.T) {
	s := newShop(t)
	s.dir = "src"
	for _, want := range []string{"D", "."} { // the second is the trap that status warns of
		leak := bash("cat ../.env")
		s.play(nextTurn(leak))
		s.expect(want, leak)
		s.enforce("uninstall", "--local")
	}
}

func TestEachHookRunsOnceThoughItIsInTwoFiles(t *testing.T) {
	s := newShop(t)
	started := map[string]int{}
	for _, notice := range s.play(nextTurn(bash("cat src/cart.ts"))).notices {
		if notice.Get("subtype").Str == "hook_started" {
			started[notice.Get("hook_event").Str]++
		}
	}
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"} {
		if started[event] != 1 {
			t.Errorf("%s ran %d times", event, started[event])
		}
	}
}

func TestStartedInASubfolderOfAWorktree(t *testing.T) {
	s := newShop(t)
	s.enforce("uninstall")
	s.Git("worktree", "add", "-q", "../side")
	install := s.Command(bin+"/enforce", "install")
	install.Dir = s.Path("../side")
	s.Must(install.Run())
	s.dir = "../side/src"
	lockfile := bash("cat ../package-lock.json")
	s.play(nextTurn(lockfile))
	s.expect("D", lockfile)
}

func TestUserInstallAndWorktree(t *testing.T) {
	s := newShop(t, "--user")
	s.Git("worktree", "add", "-q", ".claude/worktrees/fix")
	s.dir = ".claude/worktrees/fix"
	steps := []*step{bash("cat package-lock.json"), bash("cat src/cart.ts"), bash("cat ../../../.env")}
	s.play(nextTurn(steps...))
	s.expect("D.D", steps...)
}

func TestAuditOnlyLogs(t *testing.T) {
	s := newShop(t)
	s.enforce("mode", "audit")
	steps := append(tests(4), bash("cat .env"))
	s.play(nextTurn(steps...))
	s.expect(".....", steps...)
	if log := s.enforce("log"); strings.Count(log, "would deny") != 2 {
		t.Error(log)
	}
}

func TestATeammateWithoutEnforceSeesNothing(t *testing.T) {
	s := newShop(t)
	s.Must(os.RemoveAll(s.Path("~/.local")))
	steps := []*step{bash("cat .env"), bash("make test")}
	played := s.play(nextTurn(steps...), turn{prompt: "/compact"})
	s.expect("..", steps...)
	s.lacks(fmt.Sprint(played.notices), "not found", "No such file")
}
