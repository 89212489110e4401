package agents_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/agents"
	"enforce/internal/agents/codex"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

const codexLog = "../../testdata/codex/payloads/rollout.jsonl"

// loggedHere has the recorded log in place of every transcript.
type loggedHere struct{ disk.OS }

func (loggedHere) Stat(string) (os.FileInfo, error) { return os.Stat(codexLog) }

func (f loggedHere) Open(string) (*io.SectionReader, io.Closer, error) { return f.OS.Open(codexLog) }

func TestDecodeWhatTheOtherClientsSent(t *testing.T) {
	const failing = `tool-failed echo 'FAIL: TestTotal' >&2; exit 1: exit 1 "FAIL: TestTotal"`
	host := agent.Host{
		Getenv: func(string) string { return "" }, Getwd: func() (string, error) { return "/home/dev/shop", nil },
		Files: loggedHere{},
	}
	for name, want := range map[string]string{
		"codex/PreToolUse-Bash":                    "before-tool cat src/cart.go",
		"codex/PreToolUse-Bash-in-subagent":        "before-tool cat src/cart.go in a subagent",
		"codex/PreToolUse-apply_patch":             "before-tool src/cart.go and NOTES.md",
		"codex/PreToolUse-collaborationwait_agent": "before-tool wait",
		"codex/PostToolUse-Bash":                   `after-tool cat src/cart.go "package shop"`,
		"codex/PostToolUse-Bash-failing":           failing,
		"codex/codemode-PostToolUse-Bash-failing":  failing,
		"codex/PostToolUse-apply_patch":            `after-tool src/cart.go and NOTES.md "Exit code: 0"`,
		"codex/UserPromptSubmit":                   "prompt Fix the cart total",
		"codex/PreCompact":                         "before-compact",
		"codex/SessionStart-compact":               "session-start compacted",
		"codex/SessionStart-fork":                  "session-start",

		"gemini/BeforeAgent":                         "prompt Fix the cart total",
		"gemini/BeforeTool-read_file-range":          "before-tool src/cart.go limit 2",
		"gemini/BeforeTool-replace":                  "before-tool src/cart.go",
		"gemini/AfterTool-run_shell_command-failing": failing,
		"gemini/AfterTool-read_file-failing":         `tool-failed missing.go "File not found: /home/dev/shop/missing.go"`,
		"gemini/AfterTool-grep_search":               `after-tool . "/home/dev/shop/NOTES.md:L1: Fixed Total."`,

		"opencode/tool.execute.before-read-range":  "before-tool src/cart.go limit 2",
		"opencode/tool.execute.after-bash":         `after-tool echo fork "fork"`,
		"opencode/tool.execute.after-bash-failing": failing,
		"opencode/tool.execute.after-edit":         `after-tool src/cart.go "Edit applied successfully."`,
		"opencode/experimental.session.compacting": "before-compact",

		"pi/tool_call-edit":           "before-tool src/cart.go",
		"pi/tool_call-read-range":     "before-tool src/cart.go limit 2",
		"pi/tool_result-bash":         `after-tool echo one "one"`,
		"pi/tool_result-bash-failing": failing,
		"pi/tool_result-read-failing": `tool-failed missing.go "ENOENT: no such file or directory, access '/home/dev/shop/missing.go'"`,
		"pi/session_compact":          "session-start compacted",
	} {
		client, file := filepath.Split(name)
		data, err := os.ReadFile("../../testdata/" + client + "payloads/" + file + ".json")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, hook := range agents.For(strings.TrimSuffix(client, "/")).Hooks() { // all but one must turn it away
			if _, e, err := agents.Decode(hook.Agent, string(data), hook.Kind, host); err == nil {
				got = append(got, describe(e))
			}
		}
		if len(got) != 1 || got[0] != want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func describe(e *event.Event) string {
	short := func(path string) string { return strings.TrimPrefix(path, e.Dir+"/") }
	s := strings.TrimSpace(string(e.Kind) + " " + e.Text + e.Call.Command + short(e.Call.Path))
	add := func(holds bool, text ...any) {
		if holds {
			s += fmt.Sprint(text...)
		}
	}
	for _, f := range e.Call.Patch {
		add(f.Path != e.Call.Path, " and ", short(f.Path))
	}
	add(e.Call.Action == tool.Wait, " wait")
	add(e.Call.Limit > 0, " limit ", e.Call.Limit)
	add(e.Thread.Agent != "", " in a subagent")
	add(e.Start == event.Compacted, " compacted")
	add(e.Result.Unfinished, " unfinished")
	add(e.Result.ExitCode != 0, ": exit ", e.Result.ExitCode)
	_, output, isSearch := strings.Cut(e.Result.Output, "---\n")
	if !isSearch {
		output = e.Result.Output
	}
	first, _, _ := strings.Cut(output, "\n")
	add(first != "", fmt.Sprintf(" %q", first))
	return s
}

func TestCodexCountsEachRequestOnce(t *testing.T) {
	e := &event.Event{Transcript: codexLog}
	var marks []state.LogPosition
	total := 0
	for range 2 {
		codex.Adapter{}.NewRequests(disk.OS{}, e, &marks, func(now, before transcript.Request) { total += now.Total() - before.Total() })
	}
	last, ok := (codex.Adapter{}).LastRequest(disk.OS{}, e)
	if !ok || last.Context != 11061 || last.Model != "gpt-6.2-sol" || total != last.Context {
		t.Errorf("got %+v, and %d tokens", last, total)
	}
}
