package readonly_test

import (
	"strings"
	"testing"

	"enforce/hooks/event"
	"enforce/hooks/readonly"
	"enforce/hooks/tamper"
	"enforce/internal/hooktest"
	"enforce/policy"
)

func TestCheck(t *testing.T) {
	s := hooktest.New(t)
	s.Write("src/cart.md", "")
	s.Write("~/other/.git/HEAD", "")
	s.Link("~/.claude/plans/link.md", s.Path("src/cart.md"))
	write := func(name string) hooktest.Fields { return s.Writing(name, "x") }
	named := func(tool string) hooktest.Fields { return hooktest.Tool(tool, hooktest.Fields{}) }
	bash := hooktest.Bash
	if got := s.Fire("PreToolUse", write("src/cart.ts"), readonly.Check); got != "" {
		t.Fatalf("with the mode on: %s", got)
	}
	s.Must(s.Project().SaveMode(policy.ReadOnly))
	for want, calls := range map[string][]hooktest.Fields{
		"deny": {
			write("src/cart.ts"), write("docs/plans/a.md"), write("~/other/plans/a.md"), write("~/.claude/plans/a.sh"),
			write("~/.claude/plans/link.md"),
			write("~/.claude/plans/../CLAUDE.md"), write(".claude/worktrees/fix/plans/a.md"), write(".enforce/config"),
			bash("rm " + strings.Repeat("é", 900)), bash("ls 'a"), bash("enforce mode on; rm a"),
			hooktest.Tool("Monitor", hooktest.Fields{"command": "make"}),
			bash("[[ $(enforce mode on) ]]"),
			named("NotebookEdit"), named("EnterWorktree"), named("mcp__db__query"), named("mcp__search__create_index"),
			named("mcp__a__getAndDelete"),
		},
		"pass": {
			write("~/.claude/plans/a.md"), write(".opencode/plans/a.md"), write("~/.gemini/tmp/shop/1/plans/a.md"), bash("git log | head"),
			bash("enforce mode"),
			named("Read"), named("Grep"), named("TodoWrite"), named("TaskCreate"), named("Agent"), named("ExitPlanMode"), named("AskUserQuestion"),
			named("WebFetch"), named("TaskOutput"), named("mcp__deploy__list_releases"), named("mcp__ide__getDiagnostics"),
		},
		"ask": {bash("enforce mode on"), bash("enforce mode off")},
	} {
		for _, call := range calls {
			if got := s.Fire("PreToolUse", call, readonly.Check, tamper.Check); got.Verdict() != want || len(got.Reason()) > event.MaxReason {
				t.Errorf("%v: got %s, want %s", call, got, want)
			}
		}
	}
}

func TestADenialHidesASecretOfSeveralWords(t *testing.T) {
	s := hooktest.New(t)
	s.Must(s.Project().SaveMode(policy.ReadOnly))
	reason := s.Fire("PreToolUse", hooktest.Bash(`deploy --password "horse battery9 staple"`), readonly.Check).Reason()
	if !strings.Contains(reason, "deploy --password") || strings.Contains(reason, "staple") {
		t.Error(reason)
	}
}
