package agents_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"enforce/internal/agents/claude"
	"enforce/internal/agents/codex"
	"enforce/internal/agents/cursor"
	"enforce/internal/agents/gemini"
	"enforce/internal/agents/opencode"
	"enforce/internal/agents/pi"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/transcript"
)

// recorded returns the last log that matches, which is the fork or the subagent if there is one.
func recorded(t testing.TB, pattern string) string {
	t.Helper()
	logs := logtest.Load(t, pattern)
	return logs[len(logs)-1]
}

// story reads a log into one line for each prompt, call and compaction.
func story(t testing.TB, reader transcript.Reader, log string) (lines []string, malformed int) {
	t.Helper()
	d := reader("", transcript.Everything, func(r *transcript.Record) bool {
		switch r.Kind {
		case transcript.Prompted:
			if r.Text != "" {
				lines = append(lines, "> "+r.Text)
			}
		case transcript.Compacted:
			lines = append(lines, "compacted")
		case transcript.Called:
			line := fmt.Sprint([]string{"ok", "failed", "rejected", "denied", "cancelled"}[r.Outcome], " ", r.Call.Tool, " ",
				r.Call.Command, r.Call.Path)
			if r.Result.Unfinished {
				line += " ..."
			}
			for _, c := range r.Changes {
				line += " +" + filepath.Base(c.Path)
			}
			if r.Thread != "" {
				line = r.Thread[:min(len(r.Thread), 4)] + " " + line
			}
			lines = append(lines, strings.ReplaceAll(line, logtest.RecordedRoot+"/", ""))
		default:
		}
		return true
	})
	if err := d.Read(strings.NewReader(log)); err != nil {
		t.Fatal(err)
	}
	return lines, d.Malformed
}

func expect(t *testing.T, reader transcript.Reader, log, want string) {
	t.Helper()
	got, malformed := story(t, reader, log)
	if strings.TrimSpace(strings.Join(got, "\n")) != strings.ReplaceAll(strings.TrimSpace(want), "\t", "") || malformed > 0 {
		t.Errorf("%d malformed:\n%s", malformed, strings.Join(got, "\n"))
	}
}

func TestClaude(t *testing.T) {
	expect(t, claude.NewDecoder, recorded(t, "claude-code/transcripts/1*.jsonl"), `
		> Fix the cart total.
		denied Read package-lock.json
		ok Read src/cart.py
		failed Bash make test
		failed Bash make test
		failed Bash make test
		rejected Edit src/cart.py
		ok Edit src/cart.py +cart.py
		ok Write NOTES.md +NOTES.md
		ok Bash seq 50
		denied Bash rm README.md
		denied Bash touch done
		ok Bash make test`)
}

func TestCodex(t *testing.T) {
	expect(t, codex.NewDecoder, recorded(t, "codex/logs/direct-tools/*"), `
		> Fix the cart total
		ok exec_command cat src/cart.go
		ok exec_command sed -n '1,3p' cart.go
		failed exec_command echo 'FAIL: TestTotal' >&2; exit 1
		failed exec_command echo 'FAIL: TestTotal' >&2; exit 1
		rejected apply_patch src/cart.go
		ok apply_patch src/cart.go +cart.go +NOTES.md
		denied exec_command cat big.log # M_ccdeny
		ok exec_command seq 1 30000
		ok exec_command rg -n Total src`)
	expect(t, codex.NewDecoder, recorded(t, "codex/logs/code-mode/*"), `
		> Fix the cart total
		ok exec_command cat src/cart.go
		ok exec_command cat README.md
		ok exec_command cat src/cart.go
		failed exec_command echo 'FAIL: TestTotal' >&2; exit 1
		rejected apply_patch src/cart.go
		ok apply_patch src/cart.go +cart.go +NOTES.md
		denied exec_command cat big.log # M_ccdeny
		ok exec_command echo ran M_postctx
		ok exec_command echo ran M_postblock
		ok exec_command echo ran M_poststop
		ok exec_command echo R_rewritten`)
	expect(t, codex.NewDecoder, recorded(t, "codex/logs/background-command/*"), `
		> long
		ok exec_command sleep 1.5; echo late; exit 3 ...
		failed exec_command sleep 1.5; echo late; exit 3
		ok exec_command sleep 2
		ok exec_command true`)
}

func TestCodexLeavesOutWhatWasCopiedFromAParent(t *testing.T) {
	expect(t, codex.NewDecoder, recorded(t, "codex/logs/legacy-0.118-fork/*"), "> Branch off\nok exec_command echo fork")
	expect(t, codex.NewDecoder, recorded(t, "codex/logs/mcp-direct/*"), "> Count the rows.\nok mcp__shop_db__query")
	expect(t, codex.NewDecoder, recorded(t, "codex/logs/mcp-code-mode/*"), "> Count the rows.\nok mcp__shop-db__query")
	expect(t, codex.NewDecoder, recorded(t, "codex/logs/subagent/*"), "01a2 ok exec_command cat src/cart.go")
}

func TestLinesAsTheyAreFound(t *testing.T) {
	log := recorded(t, "claude-code/transcripts/1*.jsonl")
	want, _ := story(t, claude.NewDecoder, log)
	first, rest, _ := strings.Cut(log, "\n")
	for name, c := range map[string]struct {
		log       string
		malformed int
	}{
		"a BOM, CRLF and blank lines": {"\ufeff" + strings.ReplaceAll(log, "\n", " \r\n\r\n"), 0},
		"no final newline":            {strings.TrimSpace(log), 0},
		"a half-written last line":    {log + `{"type":"assistant","message":{"id":"x"}`, 0},
		"garbage":                     {first + "\nnot JSON\n\x00\x00\n[1]\n{\"type\":\"user\",\"message\":{}\n" + rest, 4},
		"wrong types": {
			log + `{"type":"assistant","message":7}` + "\n" + `{"type":"user","message":{"content":[null,{"type":"tool_result"}]}}` + "\n",
			0,
		},
		"a 50 MB line": {first + "\n" + `{"type":"attachment","x":"` + strings.Repeat("y", 50<<20) + "\"}\n" + rest, 0},
		"deep nesting": {`{"a":` + strings.Repeat("[", 1<<20) + "}\n" + log, 1},
	} {
		if got, malformed := story(t, claude.NewDecoder, c.log); !slices.Equal(got, want) || malformed != c.malformed {
			t.Errorf("%s: %d malformed, %q", name, malformed, got)
		}
	}
}

func TestAResultThatIsLoggedBeforeItsCall(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a").Run("pwd", "here").Run("ls", "")
	lines := slices.Collect(strings.Lines(s.Text()))
	expect(t, claude.NewDecoder, lines[1]+lines[0]+lines[2]+lines[3], "ok Bash pwd\nok Bash ls")
}

func TestOlderVersionsNestASubagentAndNameDenialsInWords(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a").Fail("make", "no rule")
	var log string
	for line := range strings.Lines(s.Text()) {
		log += `{"type":"progress","data":{"type":"agent_progress","agentId":"a44e","message":` + strings.TrimSpace(line) + "}}\n"
	}
	s = logtest.New(s.Shop, "b")
	for _, message := range []string{
		"The user doesn't want to proceed with this tool use.", "<tool_use_error>Sibling tool call errored</tool_use_error>",
	} {
		s.Call("Bash", logtest.Fields{"command": "ls"}, message, logtest.Fields{"message.content.0.is_error": true})
	}
	expect(t, claude.NewDecoder, log+s.Text(), "a44e failed Bash make\ndenied Bash ls\ncancelled Bash ls")
}

func opencodeSession(_ string, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	return opencode.NewDecoder(transcript.Head{}, detail, yield)
}

func FuzzReaders(f *testing.F) {
	for _, pattern := range []string{
		"claude-code/transcripts/2*.jsonl", "codex/logs/code-mode/*", "codex/logs/legacy-0.118-fork/*",
		"gemini/logs/basic/tmp/*/chats/*", "pi/logs/*/*/*/*",
	} {
		lines := slices.Collect(strings.Lines(recorded(f, pattern)))
		for chunk := range slices.Chunk(lines, 6) {
			f.Add(strings.Join(chunk, ""))
		}
	}
	f.Fuzz(func(t *testing.T, log string) {
		for _, reader := range []transcript.Reader{
			claude.NewDecoder, codex.NewDecoder, gemini.NewDecoder, pi.NewDecoder, cursor.NewDecoder, opencodeSession,
		} {
			if _, malformed := story(t, reader, log); malformed > strings.Count(log, "\n") {
				t.Errorf("%d malformed lines", malformed)
			}
		}
	})
}
