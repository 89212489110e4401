package claude

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/tool"
)

func recorded(t *testing.T, name string) *event.Event {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/claude-code/payloads/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	for _, hook := range hooks {
		if strings.HasPrefix(name+".", hook.Name+".") {
			e, err := Adapter{}.Decode(string(data), hook.Kind, agent.Host{Getenv: func(string) string { return "" }})
			if err != nil {
				t.Fatal(err)
			}
			return e
		}
	}
	t.Fatalf("no hook takes %s", name)
	return nil
}

func TestDecodeCalls(t *testing.T) {
	const shop = "/home/dev/shop"
	for name, want := range map[string]tool.Call{
		"PreToolUse.Bash":         {Action: tool.Shell, Command: "ls src"},
		"PreToolUse.Read":         {Action: tool.Read, Path: shop + "/src/cart.py"},
		"PreToolUse.Read.range":   {Action: tool.Read, Path: shop + "/README.md", Limit: 1, Ranged: true},
		"PreToolUse.Grep":         {Action: tool.Search, Path: shop + "/src", Pattern: "total", Capped: true, LimitName: "head_limit"},
		"PreToolUse.Glob":         {Action: tool.List, Path: shop + "/.", Globs: []string{"**/*.py"}, Capped: true},
		"PreToolUse.Edit":         {Action: tool.Write, Path: shop + "/src/cart.py", Reveals: tool.RevealsLaterChanges},
		"PreToolUse.Write":        {Action: tool.Write, Path: shop + "/NOTES.md", Overwrites: true, Reveals: tool.RevealsLaterChanges},
		"PreToolUse.NotebookEdit": {Action: tool.Write, Path: shop + "/n.ipynb", Reveals: tool.RevealsLaterChanges},
		"PreToolUse.Monitor":      {Action: tool.Wait, Runs: "cat .env; pwd"},
		"PreSkillShellCommand":    {Action: tool.Wait, Runs: "cat .env"},
		"PreToolUse.mcp":          {Action: tool.Unknown},
		"PreToolUse.Agent":        {Harmless: true},
	} {
		got := recorded(t, name).Call
		got.Tool = ""
		got.Input = ""
		got.Edits = nil
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestDecodeEdits(t *testing.T) {
	for name, want := range map[string]tool.Edit{"Edit": {Old: "i.price", New: "i.price * i.qty"}, "Write": {New: "one\ntwo\n", Whole: true}} {
		if got := recorded(t, "PreToolUse."+name).Call.Edits(); len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestDecodeResults(t *testing.T) {
	const ms = time.Millisecond
	for name, want := range map[string]tool.Result{
		"PostToolUse.Bash":                      {Output: "cart.py", Duration: 24 * ms},
		"PostToolUse.Bash.timeout-backgrounded": {Unfinished: true, Duration: 2008 * ms},
		"PostToolUse.Grep":                      {Output: "src/cart.py:1:def total(items):", Duration: 11 * ms},
		"PostToolUseFailure.Bash": {
			Output: "FAIL test_total: want 30, got 10\nmake: *** [Makefile:2: test] Error 1", ExitCode: 2, Duration: 15 * ms,
		},
		"PostToolUseFailure.mcp": {Output: "no such table: nope", Duration: 4 * ms},
	} {
		if got := recorded(t, name).Result; got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
	if r := recorded(t, "PostToolUseFailure.Bash.truncated").Result; !r.Cut || !r.EndLost {
		t.Error("the cut was not noticed")
	}
	if r := recorded(t, "PostToolUse.Bash.persisted").Result; !strings.HasSuffix(r.File, "/tool-results/bi9fam9gc.txt") {
		t.Errorf("the whole output is in %q", r.File)
	}
	if r := recorded(t, "PostToolUse.Read").Result; r.Skip != 0 || r.Lines != 3 || r.TotalLines != 3 {
		t.Errorf("read %+v", r)
	}
}

func TestDecodeSessions(t *testing.T) {
	for name, want := range map[string]event.StartReason{
		"startup": event.Fresh, "clear": event.Fresh, "resume": event.Resumed, "compact": event.Compacted,
	} {
		if got := recorded(t, "SessionStart."+name).Start; got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if e := recorded(t, "PreCompact.subagent"); e.Thread.Agent != "a37370f9ffe5d9fa7" || e.Thread.Session == "" {
		t.Errorf("got %+v", e.Thread)
	}
	typed, generated := recorded(t, "UserPromptSubmit").Text, recorded(t, "UserPromptSubmit.task-notification").Text
	if typed != "Fix the cart total." || generated != "" {
		t.Errorf("got %q and %q", typed, generated)
	}
}

// getprismo's uninstaller deletes any handler with these words.
func TestCommandsSurviveGetprismo(t *testing.T) {
	for _, hook := range hooks {
		if c := hook.Command(); strings.Contains(c, "hook p") || !agent.IsOurs(c) {
			t.Errorf("got %s", c)
		}
	}
}
