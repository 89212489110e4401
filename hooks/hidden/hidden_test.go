package hidden_test

import (
	"strings"
	"testing"

	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/internal/hooktest"
)

func TestRunners(t *testing.T) {
	s := hooktest.New(t)
	for _, c := range []struct{ command, failing, passing string }{
		{"go test ./...", "--- FAIL: TestTotal (0.00s)", "--- PASS: TestFailure (0.00s)\n    a_test.go:9: error: expected\nok  \tshop\t0.1s"},
		{"go vet ./...", "./cart.go:4:2: undefined: tax", "go: downloading example.com/errors v1.0.0"},
		{
			"cargo test", "test result: FAILED. 1 passed; 1 failed; 0 ignored",
			"test a::fails_on_error ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored",
		},
		{"cargo install x", "error: could not find `x` in registry", "warning: unused variable"},
		{
			"uv run pytest", "=== 1 failed, 2 passed in 0.1s ===",
			"ModuleNotFoundError: No module named 'optional'\n=== 2 passed, 1 xfailed in 0.1s ===",
		},
		{"python3 -m pytest", "/usr/bin/python3: No module named pytest", "2 passed in 0.1s"},
		{
			"python -m unittest", "FAILED (errors=1)",
			"FAILED to connect, retrying\nFound 2 errors in the fixture\nFAIL once\nRan 2 tests in 0.1s\n\nOK",
		},
		{"npx jest", "Tests:       1 failed, 4 passed, 5 total", "  ● Console\n    console.error\nTests:       5 passed, 5 total"},
		{"pnpm vitest run", " Test Files  1 failed | 1 passed (2)", " Test Files  2 passed (2)"},
		{"npx mocha", "  2 failing", "  9 passing (1s)"},
		{"bun test", " 1 fail", "error: item 3 failed\n 9 pass\n 0 fail"},
		{"tsc --noEmit", "src/a.ts(1,5): error TS2322: no", ""},
		{"yarn lint", "✖ 3 problems (2 errors, 1 warning)", "  1:5  warning  Unhandled error here  rule\n✖ 1 problem (0 errors, 1 warning)"},
		{"ruff check --fix", "Found 2 errors.", "Found 2 errors (2 fixed, 0 remaining)."},
		{"mypy .", "a.py:3: error: Incompatible types", "Success: no issues found in 2 source files"},
		{"golangci-lint run", "2 issues:", "0 issues."},
		{"make", "make: *** [Makefile:2: all] Error 1", "make: [Makefile:2: clean] Error 1 (ignored)"},
		{"gcc a.c", "a.c:3:5: error: expected ';'", "a.c:3:5: warning: unused variable"},
		{"clang++ a.cc", "2 errors generated.", "2 warnings generated."},
		{"./mvnw verify", "[INFO] BUILD FAILURE", "[INFO] Tests run: 4, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS"},
		{"./gradlew check", "BUILD FAILED in 5s", "BUILD SUCCESSFUL in 5s"},
		{"dotnet test", "Failed!  - Failed:     1, Passed:     3", "    0 Error(s)\nPassed!  - Failed:     0, Passed:     4"},
		{"bundle exec rspec", "4 examples, 1 failure", "4 examples, 0 failures"},
		{"npm run build", "npm error code 1", "npm warn deprecated left@1"},
		{"pnpm build", " ELIFECYCLE  Command failed with exit code 1.", "Done in 1s"},
		{"yarn build", "error Command failed with exit code 1.", "Done in 1s."},
		{"mise run ci", "[ci] ERROR task failed", "[ci] Finished in 1s"},
		{"make opt", "sh: 1: foo: not found", "sh: 1: foo: not found\nbuilt"},
		{"npm start", "Error: no port\n\nNode.js v20.1.0", "Error: no port, using 80"},
		{"just", "error: Recipe `test` failed on line 2 with exit code 1", "all good"},
	} {
		for _, dress := range []func(string) string{
			func(line string) string { return line },
			func(line string) string { return "\x1b[1;31m" + line + "\x1b[0m\r" },
			func(line string) string { return "[test] " + line },
			func(line string) string { return "web:test: " + line },
			func(line string) string { return "api-1  | " + line },
		} {
			for output, want := range map[string]bool{c.failing: true, c.passing: false} {
				lines := strings.Split(output, "\n")
				for i := range lines {
					lines[i] = dress(lines[i])
				}
				advice := s.Fire("PostToolUse", hooktest.Bash(c.command+" 2>&1 | tail").Printed(strings.Join(lines, "\n")), hidden.Failure).Advice()
				if strings.Contains(advice, "failed") != want || strings.Contains(advice, "\n") {
					t.Errorf("%s printing %q: got %q", c.command, lines, advice)
				}
			}
		}
	}
}

const failing = "--- FAIL: TestTotal (0.00s)\nFAIL\n"

func TestWhichCommandsCanHideAFailure(t *testing.T) {
	s := hooktest.New(t)
	for want, commands := range map[bool][]string{
		true: {
			"go test; echo $?", "go test || true", "cd a && go test | grep FAIL", "go test > out.log 2>&1; tail out.log",
			"timeout 60 go test | head",
			"bash -c 'go test | tail'", "./scripts/run-tests.sh | tail", "enforce shield -- go test | tail", "git stash; go test; git stash pop",
			"go test | tail; git log -1", "cat Makefile && make | tail; grep -n x a.go", "go -C a test | tail", "cargo +nightly test | tail",
			"python -X dev -m pytest | tail",
			"docker compose exec web pytest | tail", "npx -p typescript tsc | tail", "node node_modules/jest/bin/jest.js | tail",
			"coverage run -m pytest | tail",
		},
		false: {
			"go test", "cat old.log | tail", "grep -r FAIL .", "go build && tail old.log; echo", "go vet; grep -h FAIL notes.md",
			"gh run view 1 --log | tail",
			"echo FAIL | cat", "git log | head", "docker compose logs | tail", "make show-log | tail", "enforce shield show 1 | tail",
		},
	} {
		for _, command := range commands {
			if got := s.Fire("PostToolUse", hooktest.Bash(command).Printed(failing), hidden.Failure); (got != "") != want {
				t.Errorf("%s: got %q", command, got)
			}
		}
	}
	for output, want := range map[string]bool{"12:--- FAIL: TestTotal": true, "      2 FAIL": true, "3:ok": false} {
		if got := s.Fire("PostToolUse", hooktest.Bash("go test | grep -n . | grep x").Printed(output), hidden.Failure); (got != "") != want {
			t.Errorf("%q: got %q", output, got)
		}
	}
	got := s.Fire("PostToolUse", hooktest.Bash("go test; git diff").Printed("ok  \tshop\n FAIL is a word here"), hidden.Failure)
	if got != "" {
		t.Errorf("a diff: %s", got)
	}
	s.Write(".enforce/config", "hidden-failures off")
	if got := s.Fire("PostToolUse", hooktest.Bash("go test | tail").Printed(failing), hidden.Failure); got != "" {
		t.Errorf("switched off: %s", got)
	}
}

func TestTheEndOfAPersistedOutputIsRead(t *testing.T) {
	s := hooktest.New(t)
	start := strings.Repeat("ok  \tshop\n", 9000)
	s.Write("~/whole.txt", start+failing)
	call := hooktest.Bash("go test || true").With("tool_response", hooktest.Fields{
		"stdout": start[:30000], "persistedOutputPath": s.Path("~/whole.txt"),
	})
	if got := s.Fire("PostToolUse", call, hidden.Failure); !strings.Contains(got.Advice(), "TestTotal") {
		t.Errorf("got %q", got)
	}
}

func TestHiddenFailuresCountForTheLoopGuard(t *testing.T) {
	s := hooktest.New(t)
	s.Fire("PostToolUseFailure", hooktest.Bash("go test").Failed("ok  \ta\n"+failing), loops.After)
	s.Fire("PostToolUse", hooktest.Bash("go test 2>&1 | tail -2").Printed(failing), hidden.Failure, loops.After)
	third := s.Fire("PostToolUse", hooktest.Bash("go test; echo $?").Printed(failing+"1"), hidden.Failure, loops.After)
	fourth := s.Fire("PreToolUse", hooktest.Bash("go test | tail"), loops.Before)
	if !strings.Contains(third.Advice(), "3 times") || fourth.Verdict() != "deny" {
		t.Errorf("got %s and %s", third, fourth)
	}
}

func TestAWiderLookAtAnErrorNotYetSeenPasses(t *testing.T) {
	s := hooktest.New(t)
	for range 3 {
		s.Fire("PostToolUse", hooktest.Bash("go test | tail -1").Printed("FAIL\n"), hidden.Failure, loops.After)
	}
	same := s.Fire("PreToolUse", hooktest.Bash("go test | tail -1"), loops.Before)
	wider := s.Fire("PreToolUse", hooktest.Bash("go test | tail -50"), loops.Before)
	if same == "" || wider != "" {
		t.Errorf("got %q and %q", same, wider)
	}
}

func TestLostOutput(t *testing.T) {
	s := hooktest.New(t)
	const lost = "a\n\n... [20012 characters truncated] ...\n\nb"
	for _, c := range []struct{ command, output, want string }{
		{"make test 2>&1", lost, "run: make test 2>&1 | tail -n 80"},
		{"cd web && npm test", lost, "run: cd '" + s.Root + "/web' && npm test 2>&1 | tail -n 80"},
		{"make && make test", lost, "with `2>&1 | tail -n 80` after it."},
		{"TOKEN=abcdef make test", lost, "with `2>&1 | tail -n 80` after it."},
		{"make test", "a\n\n... [512 characters truncated] ...\n\nb", "run: make test || true"}, // only the middle is gone
		{"make test", "a\n\n... [512 characters truncated] ...\n\nerror: the cause", ""},
		{"make test", "FAIL", ""},
	} {
		got := s.Fire("PostToolUseFailure", hooktest.Bash(c.command).Failed(c.output), hidden.LostOutput).Advice()
		if !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q", c.command, got)
		}
	}
}
