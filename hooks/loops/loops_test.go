package loops_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"enforce/hooks/event"
	"enforce/hooks/loops"
	"enforce/internal/hooktest"
	"enforce/state"
)

// scriptedAgent makes calls, and keeps one character for each: "." silence, "A" advice, "D" a denial.
type scriptedAgent struct {
	*hooktest.ScratchProject
	trace string
	said  string
}

func (a *scriptedAgent) call(call hooktest.Fields, name string) {
	reply := a.Fire("PreToolUse", call, loops.Before)
	if reply.Verdict() == "deny" {
		a.trace, a.said = a.trace+"D", reply.Reason()
	} else if reply = a.Fire(name, call, loops.After); reply.Advice() != "" {
		a.trace, a.said = a.trace+"A", reply.Advice()
	} else {
		a.trace += "."
	}
}

const wrongTotal = "FAIL total: want 3, got 1\nmake: *** [Makefile:2: test] Error 1"

func (a *scriptedAgent) fail(command, output string) {
	a.call(hooktest.Bash(command).Failed(output), "PostToolUseFailure")
}

func (a *scriptedAgent) test(times int) {
	for range times {
		a.fail("make test", wrongTotal)
	}
}

func (a *scriptedAgent) run(command string) {
	a.call(hooktest.Bash(command).Printed("ok"), "PostToolUse")
}

func (a *scriptedAgent) use(tool string, input hooktest.Fields) {
	a.call(hooktest.Tool(tool, input).With("tool_response", hooktest.Fields{}), "PostToolUse")
}

func (a *scriptedAgent) edit() {
	a.use("Write", hooktest.Fields{"file_path": a.Path("src/cart.ts"), "content": a.trace})
}

func (a *scriptedAgent) as(key, id string, f func()) {
	before := a.Common
	a.Common = before.With(key, id)
	f()
	a.Common = before
}

func TestWhatCountsAsAChange(t *testing.T) {
	for name, c := range map[string]struct {
		between func(*scriptedAgent)
		changed bool
	}{
		"nothing":          {func(*scriptedAgent) {}, false},
		"a look":           {func(a *scriptedAgent) { a.run("cd src && ls | head; git diff; cat a 2>/dev/null") }, false},
		"a read":           {func(a *scriptedAgent) { a.use("Read", hooktest.Fields{"file_path": a.Path("a")}) }, false},
		"a to-do":          {func(a *scriptedAgent) { a.use("TodoWrite", hooktest.Fields{}) }, false},
		"a failed run":     {func(a *scriptedAgent) { a.fail("npm install > out.log", "npm ERR! 404") }, false},
		"another's run":    {func(a *scriptedAgent) { a.as("agent_id", "sub", func() { a.run("npm install") }) }, false},
		"half a minute":    {func(a *scriptedAgent) { a.Now = a.Now.Add(30 * time.Second) }, false},
		"an edit":          {(*scriptedAgent).edit, true},
		"a shell edit":     {func(a *scriptedAgent) { a.run("sed -i s/1/2/ src/cart.ts") }, true},
		"an edit that ran": {func(a *scriptedAgent) { a.fail("echo x > src/a.ts && make lint", "no") }, true},
		"a step that ran":  {func(a *scriptedAgent) { a.fail("npm install && make lint", "no") }, true},
		"a restored file":  {func(a *scriptedAgent) { a.run("git show HEAD~1:src/cart.ts > src/cart.ts") }, true},
		"another's format": {func(a *scriptedAgent) { a.as("agent_id", "sub", func() { a.run("npx prettier -w src") }) }, true},
		"a failed pull":    {func(a *scriptedAgent) { a.fail("git pull", "fatal: no remote") }, false},
		"a command":        {func(a *scriptedAgent) { a.run("docker compose up -d") }, true},
		"an MCP tool":      {func(a *scriptedAgent) { a.use("mcp__db__migrate", hooktest.Fields{}) }, true},
		"a subagent edit":  {func(a *scriptedAgent) { a.as("agent_id", "sub", a.edit) }, true},
		"another's edit":   {func(a *scriptedAgent) { a.as("session_id", "two", func() { a.run("cat > a.ts <<E\nx\nE") }) }, true},
		"a sleep":          {func(a *scriptedAgent) { a.run("sleep 1") }, true},
		"a minute":         {func(a *scriptedAgent) { a.Now = a.Now.Add(time.Minute) }, true},
		"a clock set back": {func(a *scriptedAgent) { a.Now = a.Now.Add(-time.Hour) }, true},
		"a prompt's id":    {func(a *scriptedAgent) { a.Common["prompt_id"] = "second" }, true},
		"a prompt":         {func(a *scriptedAgent) { a.Fire("UserPromptSubmit", hooktest.Fields{"prompt": "again"}, loops.Prompted) }, true},
		"a missed event": {func(a *scriptedAgent) {
			a.Must(state.LogFault(a.Project().StateDir, a.Now.Add(time.Millisecond), "after-tool", "locked"))
			a.Must(os.Chtimes(a.Project().StateDir+"/errors.log", a.Now, a.Now))
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			a := &scriptedAgent{ScratchProject: hooktest.New(t)}
			a.test(3)
			c.between(a)
			a.test(1)
			if !strings.HasPrefix(a.trace, "..A") || strings.HasSuffix(a.trace, "D") == c.changed {
				t.Errorf("got %s", a.trace)
			}
		})
	}
}

func TestSequences(t *testing.T) {
	repeat := func(n int, f func(*scriptedAgent, int)) func(*scriptedAgent) {
		return func(a *scriptedAgent) {
			for i := range n {
				f(a, i)
			}
		}
	}
	for name, c := range map[string]struct {
		play       func(*scriptedAgent)
		want, says string
	}{
		"the same failure": {
			func(a *scriptedAgent) { a.test(5) }, "..ADD", "3 times with the same error, and nothing has changed since: FAIL total: want 3, got 1",
		},
		"timings and colour": {repeat(4, func(a *scriptedAgent, i int) {
			a.fail("make test", fmt.Sprintf("\x1b[3%dmFAIL\x1b[0m total (%d.5s) pid %d in /tmp/go-build%d/x", i, i, i, i))
		}), "..AD", "FAIL total"},
		"progress": {repeat(5, func(a *scriptedAgent, i int) { a.fail("make test", fmt.Sprint("FAIL want 9, got ", i)) }), ".....", ""},
		"a changed tail": {func(a *scriptedAgent) {
			a.test(1)
			a.fail("make test 2>&1", wrongTotal)
			a.fail("make  test 2>&1 | tail -3", "compiling\n"+wrongTotal)
			a.fail("cd . && make test | tail -n 50; echo $?", wrongTotal)
		}, "..AD", ""},
		"another folder": {func(a *scriptedAgent) {
			a.test(3)
			a.fail("cd web && make test", "no rule")
		}, "..A.", ""},
		"another script": {func(a *scriptedAgent) {
			for range 3 {
				a.fail("python3 - <<E && true\nprint(1)\nE", "SyntaxError: a")
			}
			a.fail("python3 - <<E && true\nprint(2)\nE", "SyntaxError: b")
		}, "..A.", ""},
		"a longer timeout": {func(a *scriptedAgent) {
			a.test(3)
			a.call(hooktest.Tool("Bash", hooktest.Fields{"command": "make test", "timeout": 600000}).Failed("other"), "PostToolUseFailure")
		}, "..A.", ""},
		"the end of output that was cut": {func(a *scriptedAgent) {
			for range 3 {
				a.fail("make test", "a\n\n... [20012 characters truncated] ...\n\nb")
			}
			a.fail("make test 2>&1 | tail -n 80", "c")
		}, "..A.", ""},
		"a pass in between":  {func(a *scriptedAgent) { a.test(2); a.run("make test"); a.test(2) }, ".....", ""},
		"hooks out of order": {repeat(4, func(a *scriptedAgent, _ int) { a.Now = a.Now.Add(-50 * time.Millisecond); a.test(1) }), "..AD", ""},
		"a failing edit": {
			repeat(4, func(a *scriptedAgent, _ int) { a.fail("rm -rf dist && git apply x.patch", "error: no such patch") }), "..AD", "",
		},
		"an edit with each run": {repeat(4, func(a *scriptedAgent, _ int) { a.fail("echo x >> a.ts && make test", wrongTotal) }), "...A", ""},
		"a known error behind a pipe": {func(a *scriptedAgent) {
			a.fail("./check", "the cart is empty")
			for range 3 {
				a.call(hooktest.Bash("./check 2>&1 | tail -20").Printed("the cart is empty"), "PostToolUse")
			}
		}, "..AD", ""},
		"a command that polls": {repeat(5, func(a *scriptedAgent, _ int) { a.fail("gh pr checks 12", "build pending") }), ".....", ""},
		"slow runs": {repeat(4, func(a *scriptedAgent, i int) {
			call := hooktest.Bash("make test").Failed(wrongTotal).With("duration_ms", 90000)
			if i == 3 {
				a.call(call, "PostToolUseFailure")
				return
			}
			a.Now = a.Now.Add(90 * time.Second)
			a.said += a.Fire("PostToolUseFailure", call, loops.After).Advice()
		}), "D", "3 times"},
		"successes": {repeat(8, func(a *scriptedAgent, _ int) { a.run("git status") }), "........", ""},
		"polling":   {repeat(6, func(a *scriptedAgent, _ int) { a.fail("sleep 2 && curl localhost", "refused") }), "......", ""},
		"pauses":    {repeat(4, func(a *scriptedAgent, _ int) { a.fail("curl localhost", "refused"); a.run("sleep 2") }), "........", ""},
		"interrupts": {repeat(4, func(a *scriptedAgent, _ int) {
			a.call(hooktest.Bash("make").Failed("").With("is_interrupt", true), "PostToolUseFailure")
		}), "....", ""},
		"edit and test": {
			repeat(6, func(a *scriptedAgent, _ int) { a.edit(); a.test(1) }), ".......A....", "after each of 3 rounds of edits: FAIL total",
		},
		"one error from different calls": {
			repeat(5, func(a *scriptedAgent, i int) {
				a.fail(fmt.Sprint("pytest -k ", i), "ModuleNotFoundError: No module named 'shop'")
			}), "..A..", "3 different calls",
		},
		"silent failures of different calls": {repeat(4, func(a *scriptedAgent, i int) { a.fail(fmt.Sprint("./probe ", i), "") }), "....", ""},
		"a cycle": {
			repeat(5, func(a *scriptedAgent, _ int) { a.run("git stash"); a.run("git stash pop") }), ".....A....", "the same 2 calls",
		},
		"a subagent's own count": {func(a *scriptedAgent) { a.test(3); a.as("agent_id", "sub", func() { a.test(2) }); a.test(1) }, "..A..D", ""},
		"a session's own count":  {func(a *scriptedAgent) { a.test(3); a.as("session_id", "two", func() { a.test(1) }) }, "..A.", ""},
		"other thresholds":       {func(a *scriptedAgent) { a.Write(".enforce/config", "loop-advise 2\nloop-deny 5\n"); a.test(5) }, ".A..D", ""},
		"advice only":            {func(a *scriptedAgent) { a.Env["ENFORCE_LOOP_DENY"] = "off"; a.test(5) }, "..A..", ""},
		"switched off":           {func(a *scriptedAgent) { a.Write(".enforce/config", "loops off"); a.test(5) }, ".....", ""},
	} {
		t.Run(name, func(t *testing.T) {
			a := &scriptedAgent{ScratchProject: hooktest.New(t)}
			c.play(a)
			if a.trace != c.want || !strings.Contains(a.said, c.says) {
				t.Errorf("got %s, want %s; last said: %s", a.trace, c.want, a.said)
			}
		})
	}
}

func TestAFileThatHasAppearedMayBeRead(t *testing.T) {
	a := &scriptedAgent{ScratchProject: hooktest.New(t)}
	read := a.Reading("ready.txt").With("error", "File does not exist.")
	for range 4 {
		a.call(read, "PostToolUseFailure")
	}
	a.Write("ready.txt", "")
	a.Must(os.Chtimes(a.Path("ready.txt"), a.Now, a.Now))
	if got := a.Fire("PreToolUse", read, loops.Before); a.trace != "..AD" || got != "" {
		t.Errorf("got %s, then %s", a.trace, got)
	}
}

func TestDenialIsShortAndKeepsNoSecret(t *testing.T) {
	a := &scriptedAgent{ScratchProject: hooktest.New(t)}
	for range 4 {
		a.fail("deploy --password hunter2x "+strings.Repeat("é", 500), "error: bad token=abcd1234efgh5678 "+strings.Repeat("x", 900))
	}
	stored := a.Read(a.Project().StateDir + "/state.db")
	if a.trace != "..AD" || len(a.said) > event.MaxReason || strings.Contains(a.said+stored, "hunter2x") ||
		strings.Contains(a.said+stored, "abcd1234") {
		t.Errorf("%s, %d bytes: %s", a.trace, len(a.said), a.said)
	}
}
