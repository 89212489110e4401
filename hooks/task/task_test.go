package task_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"enforce/hooks/event"
	"enforce/hooks/task"
	"enforce/internal/hooktest"
	"enforce/policy"
)

func set(s *hooktest.ScratchProject, text string) {
	encoded, err := json.Marshal(policy.Task{
		Format: policy.TaskFormat, Text: text, ReadFirst: []string{"src/cart.ts", "web/api"}, NeedsReason: []string{"/web/", "/docs/", "*.sql"},
	})
	s.Must(err)
	s.Must(s.Project().SaveTask(encoded, s.Now.Add(time.Hour)))
}

// verdicts gives "D" for each call that is denied and "." for each that passes.
func verdicts(s *hooktest.ScratchProject, want string, calls ...hooktest.Fields) {
	s.T.Helper()
	got := ""
	for _, call := range calls {
		reply := s.Fire("PreToolUse", call, task.Check)
		got += map[string]string{"deny": "D", "pass": "."}[reply.Verdict()]
		if len(reply.Reason()) > event.MaxReason {
			s.T.Errorf("too long: %s", reply.Reason())
		}
	}
	if got != want {
		s.T.Errorf("got %s, want %s", got, want)
	}
}

var bash = hooktest.Bash

func TestEachPlaceNeedsAReasonOnce(t *testing.T) {
	s := hooktest.New(t)
	set(s, strings.Repeat("fix the total ", 50))
	file := func(tool, name string) hooktest.Fields {
		return hooktest.Tool(tool, hooktest.Fields{"file_path": s.Path(name)})
	}
	verdicts(s, "......", file("Read", "src/tax.ts"), file("Edit", "web/api/a.ts"), bash("grep -r x web; grep x web/a.ts; ls -R docs"),
		bash("npm test --prefix web"), file("Read", "~/a.sql"), bash("git commit -m 'cat web/a.ts'"))
	long := file("Read", "web/"+strings.Repeat("a", 200))
	verdicts(s, "D...", long, long, file("Edit", "web/b.ts"), file("Read", "web/c.ts").With("agent_id", "child"))
	both := bash("cd docs && cat a.md && sed -i s/a/b/ ../db/a.sql")
	verdicts(s, "D.", both, both)

	s.Common["session_id"] = "two"
	verdicts(s, "D..D", file("Write", "web/a.ts"), bash("cat docs/a.md # reason: it has the formula"), bash("cat docs/b.md"),
		bash("cat a.sql # reason:"))
	set(s, "another task")
	verdicts(s, "D", bash("cat docs/a.md"))
	s.Now = s.Now.Add(time.Hour)
	verdicts(s, ".", bash("cat web/a.ts"))
}

func TestAWorktreeHasItsOwnTask(t *testing.T) {
	s := hooktest.New(t)
	s.Git("init", "-q")
	s.Git("commit", "-q", "--allow-empty", "-m", "first")
	s.Git("worktree", "add", "-q", s.Path("~/fix"))
	set(s, "fix the total")
	main := s.Root
	s.Root, s.Env["CLAUDE_PROJECT_DIR"] = s.Path("~/fix"), s.Path("~/fix")
	verdicts(s, ".", bash("cat web/a.ts"))
	s.Must(s.Project().ClearTask())
	s.Root, s.Env["CLAUDE_PROJECT_DIR"] = main, main
	verdicts(s, "D", bash("cat web/a.ts"))
}

func TestItFailsOpen(t *testing.T) {
	for fault, damage := range map[string]func(*hooktest.ScratchProject){
		"is damaged":   func(s *hooktest.ScratchProject) { s.Write(s.Project().TaskFile(), `{"format":1,`) },
		"newer":        func(s *hooktest.ScratchProject) { s.Write(s.Project().TaskFile(), `{"format":2}`) },
		"no such file": func(s *hooktest.ScratchProject) { s.Must(os.Remove(s.Project().TaskFile())) },
		// Without the state, the repeat could never pass.
		"state.db": func(s *hooktest.ScratchProject) { s.Must(os.Mkdir(s.Project().StateDir+"/state.db", 0o700)) },
	} {
		s := hooktest.New(t)
		set(s, "fix the total")
		damage(s)
		verdicts(s, ".", bash("cat web/a.ts"))
		if faults := s.Faults(); len(faults) != 1 || !strings.Contains(faults[0].Detail.String(), fault) {
			t.Errorf("want %q in %v", fault, faults)
		}
	}
}
