package shield_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"enforce/hooks/shield"
	"enforce/internal/hooktest"
	"enforce/internal/saved"
	"enforce/policy"
	"enforce/policy/private"
)

const secret = "placeholder-value"

func newShop(t *testing.T) *hooktest.Shop {
	t.Helper()
	s := hooktest.New(t)
	for name, content := range map[string]string{
		".env": "# ours\nMOTTO=" + secret + "\n", "web/.env.local": "MOTTO=" + secret + "-web\n", ".env-notes.md": "MOTTO is set\n", ".env.example": "MOTTO=\n", "src/a.ts": "use(MOTTO)\n",
	} {
		s.Write(name, content)
	}
	s.Link("src/linked.txt", "../.env")
	return s
}

func numbered(format string, count int) string {
	var b strings.Builder
	for n := range count {
		fmt.Fprintf(&b, format+"\n", n)
	}
	return b.String()
}

func replaced(s *hooktest.Shop, call hooktest.Fields) string {
	output := s.Fire("PostToolUse", call, shield.PrivateLines, shield.Check).Get("updatedToolOutput")
	return output.Get("stdout").Str + output.Get("content").Str
}

func TestALogIsSummarisedAndKept(t *testing.T) {
	s := newShop(t)
	progress := numbered("compiling module %d", 500)
	log := progress + "MOTTO=" + secret + "\n\x1b[31ma.c:3:5: error: no total\x1b[0m\nuses password=hunter2\n" + numbered("warning: old api %d", 90) + progress + "done\n"
	got := replaced(s, hooktest.Bash("make 2>&1 | tail -n 5000").Printed(log))
	for _, want := range []string{"FAILURE", "502| a.c:3:5: error: no total", "old api 0 (90 like it)", "1094| done", "left out", ": " + saved.Dir + "/1.log"} {
		if !strings.Contains(got, want) || len(got) > 3000 {
			t.Errorf("%q is missing from these %d bytes:\n%s", want, len(got), got)
		}
	}
	want := strings.NewReplacer("MOTTO="+secret, private.Removed, "\x1b[31m", "", "\x1b[0m", "", "hunter2", "[redacted]").Replace(log)
	if kept := s.Read(saved.Dir + "/1.log"); kept != want || strings.Contains(got, "hunter2") || strings.Contains(got, secret) {
		t.Errorf("kept %d bytes, want %d", len(kept), len(want))
	}
	s.Git("init", "-q")
	if status, err := s.Command("git", "status", "--porcelain", "-uall").Output(); err != nil || strings.Contains(string(status), "local/") {
		t.Errorf("%v: %s", err, status)
	}
}

func TestSavedOutputsDoNotHideAPrivateFile(t *testing.T) {
	s := newShop(t)
	for n := range saved.MaxCount {
		s.Write(fmt.Sprintf("%s/%d.log", saved.Dir, n), "")
		s.Write(fmt.Sprintf("%s/%d.json", saved.Dir, n), "")
		s.Write(fmt.Sprintf("src/p%d/f%d.ts", n%40, n), "")
	}
	s.Write("web/apps/admin/.env", "SLOGAN=plum-7-orchard\n")
	if got := replaced(s, hooktest.Bash("make").Printed(numbered("compiling %d", 2000)+"SLOGAN=plum-7-orchard\n")); !strings.Contains(got, saved.Removed) {
		t.Errorf("got %s", got)
	}
}

func TestOtherOutputIsCutOnRequest(t *testing.T) {
	s := newShop(t)
	rows := numbered("src/a.ts:%d:use(MOTTO)", 900)
	if got := replaced(s, hooktest.Bash("grep -rn MOTTO .").Printed(rows)); got != "" {
		t.Fatalf("by default: %s", got)
	}
	s.Env["ENFORCE_CUT_OUTPUT"] = "16k"
	got := replaced(s, hooktest.Bash("grep -rn MOTTO .").Printed(rows))
	if !strings.Contains(got, "a.ts:0:") || !strings.Contains(got, "a.ts:899:") || len(got) > 3000 || s.Read(saved.Dir+"/1.log") != rows {
		t.Errorf("got %s", got)
	}
	for _, command := range []string{"cat src/a.ts", "git diff", "gh pr diff 1 | head -2000", "grep . " + saved.Dir + "/1.log", "enforce shield show 1"} {
		if got := replaced(s, hooktest.Bash(command).Printed(rows)); got != "" {
			t.Errorf("%s: %s", command, got)
		}
	}
	if got := replaced(s, hooktest.Bash("./list").Printed(rows[:16000])); got != "" {
		t.Errorf("under the limit: %s", got)
	}
	got = replaced(s, hooktest.Bash("grep -rn MOTTO .").Printed(rows+"./.env:2:MOTTO="+secret+"\n"))
	if _, err := os.Stat(s.Path(saved.Dir + "/2.log")); err == nil || strings.Contains(got, secret) || !strings.Contains(got, "from private files") {
		t.Errorf("with a private line: %.200s", got)
	}
}

func TestOnlyLogsAreTouched(t *testing.T) {
	s := newShop(t)
	log, data := numbered("2027-01-02T03:04:05Z step %d", 600), numbered("%d,widget,3", 2000)
	code := numbered("export const step%d = 1", 600)
	for _, c := range []struct {
		command, output string
		want            bool
	}{
		{"go test ./...", log, true},
		{"cd web && npm ci && echo done", log, true},
		{"gh run view 1 --log-failed", log, true},
		{"make nightly", log, true},
		{"cat ci.txt", log, true},
		{"go test ./...", log[:8000], false},
		{"make export", data, false},
		{"npm run dump", code, false},
		{"python3 build_report.py", data, false},
		{"make build-schema", code, false},
		{"make build", data, false},
		{"gcc -S -o - a.c", log, false},
		{"docker compose -f a.yml logs web", log, true},
		{"docker run --rm img npm test", log, true},
		{"cargo nextest run -E 'all()'", log, true},
		{"npm test || true", code + "Tests: 1 failed, 2 total\n", true},
		{"cat a.txt", code, false},
		{"seq 9000", data, false},
		{"./unknown", log, false},
		{"git diff", log, false},
		{"go test && cat a.go", log + code, false},
		{"go test; git diff", log, false},
		{"go test | grep step", log, false},
		{"sed -n 1,600p " + saved.Dir + "/1.log", log, false},
		{"go test -bench .", log, false},
		{"npm run lint -- -f json", "\n> lint\n> eslint\n\n[{" + log, false},
		{"cargo fmt --check; true", "diff --git a b\n" + code, false},
	} {
		if got := replaced(s, hooktest.Bash(c.command).Printed(c.output)); (got != "") != c.want {
			t.Errorf("%s: got %.80q", c.command, got)
		}
	}
	s.Write(".enforce/config", "shield off")
	if got := replaced(s, hooktest.Bash("go test").Printed(log)); got != "" {
		t.Error("it was switched off")
	}
}

func persisted(s *hooktest.Shop, command, whole string) hooktest.Fields {
	s.Write("~/whole.txt", whole)
	return hooktest.Bash(command).With("tool_response", hooktest.Fields{"stdout": whole[:30000], "isImage": false, "persistedOutputPath": s.Path("~/whole.txt")})
}

func TestThePersistedFileIsUsed(t *testing.T) {
	s := newShop(t)
	output := s.Fire("PostToolUse", persisted(s, "cargo build", numbered("Compiling crate%d", 9000)+"Finished\n"), shield.Check).Get("updatedToolOutput")
	if !strings.Contains(output.Get("stdout").Str, "9001| Finished") || output.Get("persistedOutputPath").Exists() || !output.Get("isImage").Exists() {
		t.Errorf("got %s", output.Raw)
	}
}

func TestNothingIsCutThatCannotBeKept(t *testing.T) {
	for name, spoil := range map[string]func(*hooktest.Shop){
		"a link":    func(s *hooktest.Shop) { s.Write("~/there/keep", ""); s.Link(".enforce/local", s.Path("~/there")) },
		"a file":    func(s *hooktest.Shop) { s.Write(saved.Dir, "") },
		"only logs": func(s *hooktest.Shop) { s.Must(s.Project().SaveMode(policy.Audit)) },
	} {
		s := newShop(t)
		spoil(s)
		got := replaced(s, hooktest.Bash("make").Printed(numbered("compiling %d", 2000)))
		there, _ := os.ReadDir(s.Path("~/there"))
		if _, err := os.Stat(s.Path(saved.Dir + "/1.log")); got != "" || err == nil || len(there) > 1 {
			t.Errorf("%s: got %.80q, %v, %v", name, got, err, there)
		}
	}
}

// The searches are really run, so that their output has the true shape.
// Codex merges a command's two outputs as they arrive, and grep writes an error in pieces.
func TestAPrivateLineInTheMiddleOfAnError(t *testing.T) {
	s := newShop(t)
	for _, start := range []string{"grep: ", "grep: missing", "/usr/bin/grep: missing: No such file or directory"} {
		for _, line := range []string{"./.env:MOTTO=", ".env:2:MOTTO=", "web/.env.local-1-MOTTO="} {
			got := replaced(s, hooktest.Bash("grep -r MOTTO . missing").Printed(start+line+secret+"\nsrc/a.ts:use(MOTTO)\n"))
			if strings.Contains(got, secret) || !strings.Contains(got, "use(MOTTO)") {
				t.Errorf("%s%s: got %q", start, line, got)
			}
		}
	}
	if got := replaced(s, hooktest.Bash("grep -r MOTTO .").Printed("grep: ./.env: Permission denied\ngrep: .env: binary file matches\ngrep: missingsrc/a.ts:use(MOTTO)\n")); got != "" {
		t.Errorf("no private line: %q", got)
	}
}

func TestPrivateLinesAreRemoved(t *testing.T) {
	s := newShop(t)
	for command, kept := range map[string]string{
		"grep -r MOTTO .": "./.env-notes.md:MOTTO is set", "grep -rn -B1 MOTTO": ".env.example:1:MOTTO=", "grep -r --color=always MOTTO .": "use(",
		`grep -rn MOTTO "$PWD" | sort`: "a.ts:1:", "(cd web && grep -r MOTTO . ../src)": "a.ts", "grep -rh MOTTO .": "use(MOTTO)", "grep -R MOTTO src .": "a.ts",
		"grep -r MOTTO . | cut -d= -f2": "a.ts", "find . -type f -not -path './.enforce/*' | xargs grep MOTTO": "a.ts", "grep -rno 'MOTTO=.*' .": ".env.example",
		"grep -rn MOTTO . | cat -n": "a.ts", "grep -r MOTTO . > ../o.txt; cat ../o.txt": "a.ts", `grep -r MOTTO . | while read l; do echo "found $l"; done`: "a.ts",
		"grep -rhn MOTTO . | cut -c1-26": "use(",
	} {
		out, err := s.Command("bash", "-c", command).Output()
		s.Must(err)
		got := replaced(s, hooktest.Bash(command).Printed(string(out)))
		if !strings.Contains(string(out), secret) || strings.Contains(got, secret) || strings.Contains(got, "# ours") || !strings.Contains(got, kept) || !strings.Contains(got, "from private files") {
			t.Errorf("%s printed\n%s\nand the agent got\n%s", command, out, got)
		}
	}
	grep := hooktest.Tool("Grep", hooktest.Fields{"pattern": "MOTTO", "output_mode": "content"})
	got := replaced(s, grep.With("tool_response", hooktest.Fields{"mode": "content", "content": ".env:2:MOTTO=" + secret + "\nsrc/a.ts:1:use(MOTTO)"}))
	if want := "src/a.ts:1:use(MOTTO)\n[enforce removed 1 line from private files (.env).]"; got != want {
		t.Errorf("got %q", got)
	}
	if got := replaced(s, hooktest.Bash("grep -r x .").Printed("src/a.ts:1:see .env:2\nBinary file .env matches\nnotes.key: is missing")); got != "" {
		t.Errorf("a mention: %q", got)
	}
}

func TestPrivateLinesAreRemovedFromDiffsAndFromFilesThatACommandFinds(t *testing.T) {
	s := newShop(t)
	s.Write(".enforce/private.ignore", s.Read(".enforce/private.ignore")+"/web/prod.yml\n")
	for _, name := range []string{"my keys/.env.local", "é/.env", "web/prod.yml", "old/.env"} {
		s.Write(name, "A=1\nB=2\nC=3\nD=4\nE=5\nOLD="+secret+"\n")
	}
	const history = `git() { command git -c user.name=a -c user.email=a@example.com "$@"; }; git init -q && git add -f . && git commit -qm first && git rm -rq my* &&
		git mv old/.env old/env.txt && echo F=6 >>old/env.txt && git commit -qam second && echo "NEW=1" | tee -a web/prod.yml .env >/dev/null`
	s.Must(s.Command("bash", "-c", history).Run())
	s.Must(os.Remove(s.Path("old/env.txt")))
	s.Git("update-index", "--assume-unchanged", "old/env.txt")
	s.Write("src/a.ts", "use(MOTTO, more)\n")
	for command, kept := range map[string]string{
		"git diff": "+use(MOTTO, more)", "git diff --color=always | cat": "use(MOTTO, more)", "git log -p": "    first", "git show": "second", "git log -p --graph": "+use(MOTTO)",
		"git diff --word-diff": "more", "git diff --no-prefix": "more", "git -c diff.mnemonicPrefix=true diff -R": "more", "cd web && git diff --relative": "prod.yml",
		"git diff | cat -n": "more", "git diff -U0": "more", "git diff >../a.patch; cat ../a.patch": "more", "git diff | tail -2": "NEW=1", "git log -p | grep '^[+-]'": "+use(MOTTO)", "git grep -e MOTTO -e OLD HEAD -- . ':!old'": "a.ts", "git grep -e OLD -e use -- . ':!old'": "a.ts",
		"git diff; git status --short; ls -l src":  " M .env\n M src/a.ts\n M web/prod.yml\ntotal",
		"git diff; git branch -a; echo '- a list'": "- a list",
		"grep -rl MOTTO . | xargs cat":             "use(MOTTO", "cat $(grep -rl MOTTO .)": "use(MOTTO", `grep -rl MOTTO . | while read f; do head "$f"; done`: "use(MOTTO",
	} {
		out, err := s.Command("bash", "-c", command).Output()
		s.Must(err)
		if got := replaced(s, hooktest.Bash(command).Printed(string(out))); !strings.Contains(string(out), secret) || strings.Contains(got, secret) || !strings.Contains(got, kept) {
			t.Errorf("%s printed\n%s\nand the agent got\n%s", command, out, got)
		}
	}
	out, err := s.Command("git", "diff", "src").Output()
	if got := replaced(s, hooktest.Bash("git diff src").Printed(string(out))); err != nil || len(out) == 0 || got != "" {
		t.Errorf("a diff of source: %v, %q", err, got)
	}
}

func TestLinesThatOnlyResembleAPrivateOneAreKept(t *testing.T) {
	s := newShop(t)
	s.Write(".env", "NODE_ENV=production\nMOTTO="+secret+"\n")
	s.Write("Dockerfile", "ENV NODE_ENV=production\n")
	got := replaced(s, hooktest.Bash("grep -r NODE_ENV . | sort").Printed("./.env:NODE_ENV=production\n./Dockerfile:ENV NODE_ENV=production\n"))
	if want := "./Dockerfile:ENV NODE_ENV=production\n[enforce removed 1 line from private files (.env).]"; got != want {
		t.Errorf("got %q", got)
	}
	got = replaced(s, hooktest.Bash("make").Printed(numbered("compiling %d", 900)+"ran {\"a\":\""+secret+"\"}\nError: no DSN when NODE_ENV=production\n"))
	if kept := s.Read(saved.Dir + "/1.log"); !strings.Contains(got, "no DSN when NODE_ENV=production") || strings.Contains(got+kept, secret) {
		t.Errorf("got %s", got)
	}
}

func TestTheUserIsToldWhenAFailedSearchLeaks(t *testing.T) {
	s := newShop(t)
	got := s.Fire("PostToolUseFailure", hooktest.Bash("grep -r MOTTO . nope").Failed("./.env:MOTTO="+secret+"\ngrep: nope: No such file"), shield.Leaked)
	if !strings.HasPrefix(string(got), `{"systemMessage"`) || !strings.Contains(got.Advice(), "(.env)") || strings.Contains(string(got), secret) {
		t.Errorf("got %s", got)
	}
}

func TestALongSearchIsSentToACleanCopy(t *testing.T) {
	s := newShop(t)
	got := replaced(s, persisted(s, "grep -r MOTTO .", numbered("./src/a.ts:%d:use(MOTTO)", 3000)+"./.env:MOTTO="+secret+"\n"))
	if kept := s.Read(saved.Dir + "/1.log"); len(got) > 2500 || !strings.Contains(got, "1.log") || strings.Contains(kept, secret) || !strings.Contains(kept, ":2999:") {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheUserCanKeepPrivateLines(t *testing.T) {
	for file, want := range map[string]bool{".enforce/config": true, "~/.config/enforce/config": false} {
		s := newShop(t)
		s.Write(file, "private-lines off")
		if got := replaced(s, hooktest.Bash("grep -r MOTTO .").Printed("./.env:MOTTO="+secret)); (got != "") != want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}
