package shield_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"enforce/hooks/masks"
	"enforce/hooks/shield"
	"enforce/internal/hooktest"
	"enforce/internal/privacy"
	"enforce/internal/saved"
	"enforce/policy"
)

const secret = "plum-Otter-7731-x"

func newShop(t *testing.T) *hooktest.ScratchProject {
	t.Helper()
	s := hooktest.New(t)
	for name, content := range map[string]string{
		".env": "# ours\nMOTTO=" + secret + "\n", "web/.env.local": "MOTTO=" + secret + "-web\n", ".env-notes.md": "MOTTO is set\n",
		".env.example": "MOTTO=\n", "src/a.ts": "use(MOTTO)\n",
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

func replaced(s *hooktest.ScratchProject, call hooktest.Fields) string {
	output := s.Fire("PostToolUse", call, shield.PrivateLines, masks.Check, shield.Check).Get("updatedToolOutput")
	return output.Get("stdout").Str + output.Get("content").Str
}

func TestALogIsSummarisedAndKept(t *testing.T) {
	s := newShop(t)
	progress := numbered("compiling module %d", 500)
	log := progress + "MOTTO=" + secret + "\n\x1b[31ma.c:3:5: error: no total\x1b[0m\nuses password=hunter2\n" +
		numbered("warning: old api %d", 90) + progress + "done\n"
	got := replaced(s, hooktest.Bash("make 2>&1 | tail -n 5000").Printed(log))
	for _, want := range []string{
		"FAILURE", "502| a.c:3:5: error: no total", "old api 0 (90 like it)", "1094| done", "left out", ": " + saved.Dir + "/1.log",
	} {
		if !strings.Contains(got, want) || len(got) > 3000 {
			t.Errorf("%q is missing from these %d bytes:\n%s", want, len(got), got)
		}
	}
	want := strings.NewReplacer(secret, privacy.MaskStart+"MOTTO]", "\x1b[31m", "", "\x1b[0m", "", "hunter2",
		privacy.MaskStart+"password]").Replace(log)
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
	s.Write("web/apps/admin/.env", "SLOGAN=plum-7-Orchard\n")
	got := replaced(s, hooktest.Bash("make").Printed(numbered("compiling %d", 2000)+"SLOGAN=plum-7-Orchard\n"))
	if !strings.Contains(got, "SLOGAN="+privacy.MaskStart) {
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
	for _, command := range []string{
		"cat src/a.ts", "git diff", "gh pr diff 1 | head -2000", "grep . " + saved.Dir + "/1.log", "enforce shield show 1",
	} {
		if got := replaced(s, hooktest.Bash(command).Printed(rows)); got != "" {
			t.Errorf("%s: %s", command, got)
		}
	}
	if got := replaced(s, hooktest.Bash("./list").Printed(rows[:16000])); got != "" {
		t.Errorf("under the limit: %s", got)
	}
	got = replaced(s, hooktest.Bash("grep -rn MOTTO .").Printed(rows+"./.env:2:MOTTO="+secret+"\n"))
	if strings.Contains(got+s.Read(saved.Dir+"/2.log"), secret) || !strings.Contains(got, "from private files") {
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

func persisted(s *hooktest.ScratchProject, command, whole string) hooktest.Fields {
	s.Write("~/whole.txt", whole)
	return hooktest.Bash(command).With("tool_response", hooktest.Fields{
		"stdout": whole[:30000], "isImage": false, "persistedOutputPath": s.Path("~/whole.txt"),
	})
}

func TestThePersistedFileIsUsed(t *testing.T) {
	s := newShop(t)
	output := s.Fire("PostToolUse", persisted(s, "cargo build", numbered("Compiling crate%d", 9000)+"Finished\n"), shield.Check).
		Get("updatedToolOutput")
	if !strings.Contains(output.Get("stdout").Str, "9001| Finished") || output.Get("persistedOutputPath").Exists() ||
		!output.Get("isImage").Exists() {
		t.Errorf("got %s", output.Raw)
	}
}

func TestNothingIsCutThatCannotBeKept(t *testing.T) {
	for name, spoil := range map[string]func(*hooktest.ScratchProject){
		"a link": func(s *hooktest.ScratchProject) {
			s.Write("~/there/keep", "")
			s.Link(".enforce/local", s.Path("~/there"))
		},
		"a file":    func(s *hooktest.ScratchProject) { s.Write(saved.Dir, "") },
		"only logs": func(s *hooktest.ScratchProject) { s.Must(s.Project().SaveMode(policy.Audit)) },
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
