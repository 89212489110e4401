package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/explain"
	"enforce/internal/reporttest"
)

func TestIncidents(t *testing.T) {
	for want, play := range map[string]func(*logtest.Session){
		"none: 0 failures, 1 denied": func(s *logtest.Session) {
			s.Fail("grep -n tax cart.go", "").Call("Bash", logtest.Fields{"command": "rm x"}, "no", logtest.Fields{
				"message.content.0.is_error": true, "toolDenialKind": "permission-rule",
			})
		},
		"minor failures: 1 failures, 0 denied": func(s *logtest.Session) { s.Fail("cat x", "cat: x: No such file or directory") },
		"unresolved failure: 1 failures, 0 denied": func(s *logtest.Session) {
			s.Run("go test ./...", "ok").Fail("go test ./...", reporttest.FailingTest).Run("ls", "")
		},
		"hidden failure: 0 failures, 0 denied": func(s *logtest.Session) { s.Run("go test ./... | tail", reporttest.FailingTest) },
		"reverted edits: 0 failures, 0 denied; a.go #1 #3; b.go #2 #4": func(s *logtest.Session) {
			s.Edit("a.go", "one", "two").Edit("b.go", "one", "two").Edit("a.go", "two", "one").Run("git checkout -- b.go", "")
		},
		"none: 0 failures, 0 denied": func(s *logtest.Session) {
			s.Edit("a.go", "one", "two").Run("git commit -am two", "").Run("git checkout .", "")
		},
		"retry loop: 2 failures, 0 denied; the same call with no edit between x3 #1 #4 in 3 requests": func(s *logtest.Session) {
			s.Fail("go test", reporttest.FailingTest).Run("ls", "").Fail("go test 2>&1", reporttest.FailingTest).
				Run("go test | tail", reporttest.FailingTest)
		},
		"retry loop: 3 failures, 0 denied; the same call after edits x3 #1 #4 in 3 requests": func(s *logtest.Session) {
			s.Fail("go test", reporttest.FailingTest).Edit("a.go", "one", "two").Fail("go test", reporttest.FailingTest).
				Fail("go test", reporttest.FailingTest).Run("go test", "ok")
		},
		"retry loop: 3 failures, 0 denied; different calls x3 #1 #3 in 2 requests": func(s *logtest.Session) {
			for _, flag := range []string{"-a", "-b", "-c"} {
				s.Fail("deploy "+flag, "fatal: no token")
			}
		},
		"minor failures: 3 failures, 0 denied": func(s *logtest.Session) { // each error is another
			s.Fail("go test", "a.go:1:2: undefined: x").Fail("go test", "a.go:5:2: undefined: y").
				Fail("go test", reporttest.FailingTest).Run("go test", "ok")
		},
	} {
		s := logtest.New(hooktest.New(t), "a").Prompt("Fix the cart.")
		play(s)
		q, found := reporttest.SaveAndQuery(s)
		r := explain.NewRCA(q, found)
		got := fmt.Sprintf("%s: %d failures, %d denied", r.Incident, r.Failures, r.Denials)
		for _, l := range r.Loops {
			got += fmt.Sprintf("; %s x%d #%d #%d in %d requests", l.Kind, l.Attempts, l.First.Number, l.Last.Number, l.Requests)
		}
		for _, revert := range r.Reverts {
			got += fmt.Sprintf("; %s #%d #%d", revert.File, revert.Edit.Number, revert.Undone.Number)
		}
		if got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestTheFirstFailureComesWithThreeCalls(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a").Prompt("Fix the cart's total.").Run("a", "").Prompt("yes").Run("b", "").
		Run("c", "").Run("d", "").Fail("go test", reporttest.FailingTest).Fail("e", "")
	q, found := reporttest.SaveAndQuery(s)
	r := explain.NewRCA(q, found)
	if len(r.Before) != 3 || r.Before[0].Label != "b" || r.FirstFailure.Label != "go test" {
		t.Errorf("%+v", r)
	}
	if r.Asked != "Fix the cart's total." || !strings.Contains(r.Recovery.String(), "cart_test.go:9: want 3") {
		t.Errorf("asked %q, with the prompt\n%s", r.Asked, r.Recovery)
	}
}

func TestChanges(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a").Prompt("Add <b>tax</b> for @billing. Be quick.").
		Read("cart.go", "one\ntwo\n").Edit("cart.go", "two", "three").Create("scratch.py", "x\n").Run("rm scratch.py", "").
		Run("cd docs && cat > tax.md <<'EOF'\n# Tax\nEOF", "").Run("echo more | tee -a docs/tax.md", "more").Run("sed -i s/a/b/ go.mod", "").
		Run("go test ./... > /tmp/test.log", "").Fail("make check && echo done > DONE", "no rule").Edit("cart.go", "one", "zero")
	q, found := reporttest.SaveAndQuery(s)
	c := explain.NewChanges(q, found)
	got := ""
	for _, f := range c.Files {
		got += fmt.Sprintln(f.Path, f.Stat(), f.Status, f.Shell) + f.Diff.String()
	}
	want := "cart.go +2 -2 changed false\n--- a/cart.go\n+++ b/cart.go\n@@ -1,2 +1,2 @@\n-one\n-two\n+zero\n+three\n" +
		"docs/tax.md +2 -0 written true\n--- a/docs/tax.md\n+++ b/docs/tax.md\n@@ -0,0 +1,2 @@\n+# Tax\n+more\ngo.mod +0 -0 changed true\n"
	if got != want || len(c.Commands) != 6 {
		t.Errorf("%d commands\n%s", len(c.Commands), got)
	}
	for _, part := range []string{
		`# Add \<b\>tax\</b\> for @&#8203;billing` + "\n", "- `cart.go`: changed, +2 -2",
		"passed (files were edited after this run)", ": failed with `no rule`",
	} {
		if !strings.Contains(c.Description.String(), part) {
			t.Errorf("no %q in\n%s", part, c.Description)
		}
	}
}

func TestWhatResolvesAFailure(t *testing.T) {
	for _, c := range []struct {
		failed, passed string
		edit, resolved bool
	}{
		{"go test ./cart", "go test ./tax", false, false},
		{"go test ./cart", "go test ./cart -count=1", false, true},
		{"go test ./cart", "go test ./...", true, true},
		{"go test ./cart", "go build ./...", true, false},
		{"npm test", "npm run lint", true, false},
		{"npm run lint", "npm test", true, false},
		{"npm run lint", "npm run lint:fix && npm test", true, true},
		{"go build ./...", "go test ./...", true, true},
		{"go test ./cart", "make check", true, true},
		{"deploy", "go test ./...", true, false},
	} {
		s := logtest.New(hooktest.New(t), "a").Fail(c.failed, reporttest.FailingTest).
			Fail(c.failed, reporttest.FailingTest).Fail(c.failed, reporttest.FailingTest)
		if c.edit {
			s.Edit("cart.go", "one", "two")
		}
		q, found := reporttest.SaveAndQuery(s.Run(c.passed, "ok"))
		if r := explain.NewRCA(q, found); r.Loops[0].Resolved != c.resolved {
			t.Errorf("%+v: %+v", c, r.Loops)
		}
		if draft := explain.NewChanges(q, found).Description; !c.edit && strings.Contains(draft.String(), "failed with") == c.resolved {
			t.Errorf("%+v:\n%s", c, draft)
		}
	}
}

func TestAMoveOrANewFileIsNotUndone(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a").
		Edit("a.go", "one\ntwo\n", "one\nsave()\ntwo\n").Edit("a.go", "five\nsave()\nsix\n", "five\nsix\n").Run("git commit -am move", "").
		Create("new.go", "x\n").Edit("new.go", "x", "y").Run("git checkout .", "")
	q, found := reporttest.SaveAndQuery(s)
	if r := explain.NewRCA(q, found); len(r.Reverts) > 0 {
		t.Errorf("%+v", r.Reverts)
	}
}

func TestChangesFollowTheShellAndGit(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a").Edit("kept.go", "one", "two").Run("git commit -am two", "").
		Edit("cart.go", "one", "two").Create("draft.go", "x\ny\n").Run("git reset --hard", "").Run("git mv draft.go tax.go", "").
		Create("probe/a.py", "x\n").Run("rm -rf probe", "").Create("a.txt", "x\n").Run("mv -f a.txt b.txt", "")
	q, found := reporttest.SaveAndQuery(s)
	c := explain.NewChanges(q, found)
	got := ""
	for _, f := range c.Files {
		got += fmt.Sprintln(f.Path, f.Stat(), f.Status)
	}
	if got != "b.txt +1 -0 created\ncart.go +0 -0 restored\nkept.go +1 -1 changed\nprobe +0 -0 deleted\ntax.go +2 -0 created\n" ||
		strings.Contains(c.Description.String(), "cart.go") {
		t.Error(got, c.Description)
	}
}

func TestWhatEchoAndPrintfWrite(t *testing.T) {
	for command, want := range map[string]string{
		`printf 'one\n\ttwo\n'`:          "+one\n+\ttwo\n",
		`printf '%s=%d%%\n' a 1 b 2`:     "+a=1%\n+b=2%\n",
		`printf -- '- %s\n' 'a\nb'`:      `+- a\nb` + "\n",
		`echo -e 'one\ntwo\\n'`:          "+one\n+two\\n\n",
		`{ echo -n one; echo 'two\n'; }`: "+onetwo\\n\n",
	} {
		q, found := reporttest.SaveAndQuery(logtest.New(hooktest.New(t), "a").Run(command+" > a.md", ""))
		if _, got, _ := strings.Cut(explain.NewChanges(q, found).Files[0].Diff.String(), " @@\n"); got != want {
			t.Errorf("%s: %q", command, got)
		}
	}
}

func TestAWriteIsWhatTheClientMadeOfIt(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a")
	q, found := reporttest.SaveAndQuery(s.Call("Write", logtest.Fields{
		"file_path": s.Dir + "/note.md", "content": "asked\n",
	}, "File created successfully",
		logtest.Fields{"toolUseResult": logtest.Fields{"type": "create", "content": "added\nasked\n"}}))
	if got := explain.NewChanges(q, found).Files[0].Diff; !strings.HasSuffix(got.String(), "+added\n+asked\n") {
		t.Error(got)
	}
}

func TestAnErrorDoesNotQuoteAPrivateFile(t *testing.T) {
	for _, c := range [][3]string{
		{"source .env && make", ".env: line 3: horse: command not found", ".env: (the rest"},
		{". ./.env", "sh: 3: ./.env: horse: not found", "sh: 3: ./.env: (the rest"},
		{
			"docker compose up", `failed to read web/.env.local: line 2: unexpected character in variable name "horse battery"`,
			"failed to read web/.env.local: (the rest",
		},
		{"source .env", "bash: .env: No such file or directory", "No such file"},
		{"sh run.sh", "run.sh: line 3: frob: command not found", "frob"},
	} {
		q, s := reporttest.SaveAndQuery(logtest.New(hooktest.New(t), "a").Prompt("Run it.").Fail(c[0], c[1]))
		if got := explain.NewRCA(q, s).FirstFailure.Error; !strings.Contains(got.String(), c[2]) || strings.Contains(got.String(), "horse") {
			t.Errorf("%s: %s", c[1], got)
		}
	}
}
