package reads_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"enforce/hooks/reads"
	"enforce/internal/hooktest"
)

type readSession struct{ *hooktest.ScratchProject }

// source has 60 functions of 20 lines, 1,200 lines and about 50 KB in all.
func source() string {
	var b strings.Builder
	for i := range 60 {
		fmt.Fprintf(&b, "func Step%d() {\n%s}\n", i, strings.Repeat("\t_ = 1 // a line that fills the body of the step\n", 18))
	}
	return b.String()
}

func newReadSession(t *testing.T) readSession {
	t.Helper()
	s := readSession{hooktest.New(t)}
	s.Write("big.go", source())
	return s
}

func (s readSession) call(tool, name string, input hooktest.Fields) hooktest.Fields {
	if input == nil {
		input = hooktest.Fields{}
	}
	return hooktest.Tool(tool, input.With("file_path", s.Path(name)))
}

func (s readSession) before(tool, name string, input hooktest.Fields) hooktest.Reply {
	return s.Fire("PreToolUse", s.call(tool, name, input), reads.Check)
}

func (s readSession) got(start, count int) {
	file := fmt.Sprintf(`{"type":"text","file":{"content":"x","numLines":%d,"startLine":%d,"totalLines":1201}}`, count, start)
	s.Fire("PostToolUse", s.call("Read", "big.go", nil).With("tool_response", json.RawMessage(file)), reads.Track)
}

func TestTheFirstReadIsCut(t *testing.T) {
	s := newReadSession(t)
	reply := s.before("Read", "big.go", nil)
	limit := int(reply.Get("updatedInput.limit").Int())
	head := strings.Join(strings.SplitAfter(source(), "\n")[:limit], "")
	if len(head) < 12000 || len(head) > 12<<10 || reply.Get("updatedInput.file_path").Str != s.Path("big.go") ||
		reply.Get("permissionDecision").Exists() {
		t.Errorf("%d bytes by %s", len(head), reply)
	}
	if advice := reply.Advice(); len(advice) > 3000 || !strings.Contains(advice, fmt.Sprintf("lines 1-%d of 1200", limit)) ||
		!strings.HasSuffix(advice, "\n1181 func Step59()") || strings.Contains(advice, "Step1()") {
		t.Errorf("got %s", advice)
	}
	if again := s.before("Read", "big.go", nil); again != "" {
		t.Errorf("asking again: %s", again)
	}
	s.Common["agent_id"] = "sub"
	if s.before("Read", "big.go", nil) == "" {
		t.Error("a subagent's first read was not cut")
	}
}

func TestWhatIsNeverCut(t *testing.T) {
	s := newReadSession(t)
	files := map[string]string{
		"small.go": source()[:32<<10], "blob.dat": "\x00" + source(), "oneline.json": strings.Repeat("x", 50_000) + "\n{}",
	}
	for _, name := range []string{
		"CLAUDE.md", "a/AGENTS.md", "x/SKILL.md", ".claude/skills/a/reference.md", "~/.claude/plans/a.md", "docs/migration-plan.md", "a.png",
		"a.pdf", "a.ipynb",
	} {
		files[name] = source()
	}
	for name, content := range files {
		s.Write(name, content)
		if s.before("Read", name, nil) != "" {
			t.Errorf("%s was cut", name)
		}
	}
	for _, input := range []hooktest.Fields{{"limit": 5000}, {"offset": 1}, {"allow_large": true}} {
		if s.before("Read", "big.go", input) != "" {
			t.Errorf("%v was cut", input)
		}
	}
	for _, config := range []string{"cut-reads off", "cut-reads 100k"} {
		s.Write(".enforce/config", config)
		if s.before("Read", "big.go", nil) != "" {
			t.Errorf("cut under %q", config)
		}
	}
}

// Asking again could not then be told from asking for the first time.
func TestNothingIsCutWithoutState(t *testing.T) {
	s := newReadSession(t)
	s.Write("~/.local", "a file, so nothing can be made under it")
	if got := s.before("Read", "big.go", nil); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestOverwriteGuard(t *testing.T) {
	shell := func(command string) func(readSession) {
		return func(s readSession) { s.Fire("PostToolUse", hooktest.Bash(command).Printed(""), reads.Track) }
	}
	for name, c := range map[string]struct {
		between func(readSession)
		unseen  string
	}{
		"nothing more":        {func(readSession) {}, "-1200"},
		"a part":              {func(s readSession) { s.got(900, 302) }, "-899"},
		"cut by the client":   {func(s readSession) { s.got(1, 700) }, "lines 701-1200"},
		"a search":            {shell("grep Step big.go"), "-1200"},
		"all of it":           {func(s readSession) { s.got(1, 1201) }, ""},
		"the rest, in pieces": {func(s readSession) { s.got(700, 502); s.got(250, 450) }, ""},
		"through the shell":   {shell("sed -n '200,$p' big.go"), ""},
		"emptied":             {func(s readSession) { s.Write("big.go", "package big\n") }, ""},
		"switched off":        {func(s readSession) { s.Write(".enforce/config", "overwrite-guard off") }, ""},
	} {
		s := newReadSession(t)
		s.before("Read", "big.go", nil)
		c.between(s)
		edit, first, second := s.before("Edit", "big.go", nil), s.before("Write", "big.go", nil), s.before("Write", "big.go", nil)
		if (first.Verdict() == "deny") != (c.unseen != "") || !strings.Contains(first.Reason(), c.unseen) || edit != "" || second != "" {
			t.Errorf("%s: got %q, %q, %q", name, edit, first, second)
		}
	}
	if got := newReadSession(t).before("Write", "big.go", nil); got != "" {
		t.Errorf("a file that was never cut: %s", got)
	}
}
