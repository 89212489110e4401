package compaction_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"enforce/hooks/compaction"
	"enforce/hooks/loops"
	"enforce/hooks/notes"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

type session struct{ *hooktest.ScratchProject }

func start(t *testing.T) session {
	t.Helper()
	s := session{hooktest.New(t)}
	s.Fire("SessionStart", hooktest.Fields{"source": "startup"}, notes.Take, compaction.Restore)
	return s
}

func (s session) prompt(text string) {
	s.Fire("UserPromptSubmit", hooktest.Fields{"prompt": text}, notes.Take, loops.Prompted)
}

func (s session) did(call hooktest.Fields) { s.Fire("PostToolUse", call, loops.After, notes.Take) }

func (s session) wrote(name string) {
	s.did(hooktest.Tool("Write", hooktest.Fields{"file_path": s.Path(name)}))
}

func (s session) failed(command, output string) {
	s.Fire("PostToolUseFailure", hooktest.Bash(command).Failed(output), loops.After, notes.Take)
}

func (s session) compact() string {
	s.Fire("PreCompact", nil, compaction.Save)
	return s.Fire("SessionStart", hooktest.Fields{"source": "compact"}, notes.Take, compaction.Restore).Advice()
}

func expect(t *testing.T, snapshot string, want, unwanted []string) {
	t.Helper()
	for _, fact := range want {
		if !strings.Contains(snapshot, fact) {
			t.Errorf("%q is missing from:\n%s", fact, snapshot)
		}
	}
	for _, fact := range unwanted {
		if strings.Contains(snapshot, fact) {
			t.Errorf("%q should not be in:\n%s", fact, snapshot)
		}
	}
}

func TestRestoresTheEssentials(t *testing.T) {
	s := start(t)
	s.prompt("Fix the cart total.\nIt is off by one.")
	s.prompt("Thanks. Never touch billing/rates.ts. Why is it slow?\n```\n// do not edit\n```")
	for i := range 6 {
		s.prompt(fmt.Sprint("Step ", i))
	}
	s.prompt("Now add tax. The token is ghp_" + strings.Repeat("a1", 18))
	s.prompt("<task-notification>done</task-notification>")
	s.wrote("src/cart.ts")
	s.Write("src/tax.ts", "")
	s.did(hooktest.Bash("cat > src/tax.ts <<E\nx\nE").Printed(""))
	for i, subject := range []string{"Write the test", "Round the tax", "Update the docs"} {
		s.did(hooktest.Tool("TaskCreate", hooktest.Fields{"subject": subject}).
			With("tool_response", hooktest.Fields{"task": hooktest.Fields{"id": fmt.Sprint(i)}}))
	}
	s.did(hooktest.Tool("TaskUpdate", hooktest.Fields{"taskId": "0", "status": "completed"}))
	s.did(hooktest.Tool("TaskUpdate", hooktest.Fields{"taskId": "1", "status": "in_progress"}))
	s.failed("make lint", "error: unused x")
	s.did(hooktest.Bash("make lint").Printed("ok"))
	s.failed("ls nope", "ls: cannot access 'nope'")
	for range 3 {
		s.failed("make test", "FAIL total: want 3, got 1")
	}
	expect(t, s.compact(), []string{
		"First request:\nFix the cart total.\nIt is off by one.", "Latest request:\nNow add tax.", "- Never touch billing/rates.ts.",
		"- src/cart.ts\n- src/tax.ts", "- Round the tax (in progress)\n- Update the docs", "- `make test`: FAIL total: want 3, got 1",
		"has failed 3 times",
	}, []string{"ghp_", "task-notification", "Write the test", "make lint", "nope", "do not edit", "Why is it", "ontinue"})
	if strings.Contains(s.Read(s.Project().StateDir+"/state.db"), "ghp_") {
		t.Error("the token was stored")
	}
}

func TestConstraintsComeWhole(t *testing.T) {
	s := start(t)
	stated := []string{
		"Do not modify any of these files:\n- src/cart.ts\n- src/api.ts", "Never change the public\nAPI of the cart module.",
		"Don't touch the migrations, ok?",
		"We cannot change the schema.", "I don't have docker so never run it.", "Never use lodash.", "Actually lodash is fine now.",
	}
	for _, prompt := range slices.Concat([]string{"Begin."}, stated, []string{
		"push do-not-merge failed", "I don't know.", "Why must it be slow?", "a", "b", "c", "d",
	}) {
		s.prompt(prompt)
	}
	expect(t, s.compact(), []string{"- " + strings.Join(stated, "\n- ")}, []string{"do-not-merge", "know", "slow"})
}

func TestWhatStillFailsAndWhatChanged(t *testing.T) {
	s := start(t)
	s.prompt(strings.Repeat("word ", 500) + "the end")
	s.failed("make test", "FAIL total")
	s.failed("make lint", "error: unused")
	for i := range 20 {
		s.failed(fmt.Sprint("ls nope", i), "No such file or directory")
	}
	s.did(hooktest.Bash("make build && make lint").Printed(""))
	s.Write("web/package.json", "")
	s.Write("web/a.ts", "")
	s.did(hooktest.Bash("cd web && sed -i s/a/b/ *.ts").Printed("").With("cwd", s.Path("web")))
	s.did(hooktest.Bash("cd web && sed -i s/a/b/ package.json && cd ..").Printed(""))
	s.did(hooktest.Bash("rm src/old.ts").Printed(""))
	s.did(hooktest.Tool("Write", hooktest.Fields{"file_path": s.Path("child.ts")}).With("agent_id", "sub"))
	expect(t, s.compact(), []string{
		strings.Repeat("word ", 500), "FAIL total", "- web/a.ts\n- web/package.json\n- src/old.ts (removed)\n- child.ts",
	}, []string{"unused"})
}

func TestAnOldSnapshotIsNotRestored(t *testing.T) {
	s := start(t)
	s.prompt("Fix it.")
	s.compact()
	s.Now = s.Now.Add(time.Hour)
	s.prompt("Now the docs.")
	expect(t, s.Fire("SessionStart", hooktest.Fields{"source": "compact"}, compaction.Restore).Advice(), []string{"Now the docs."}, nil)
}

func TestSilenceUnlessCompacted(t *testing.T) {
	s := start(t)
	if got := s.compact(); got != "" {
		t.Errorf("with nothing to restore: %s", got)
	}
	s.prompt("Fix it.")
	if got := s.Fire("PreCompact", nil, compaction.Save); !strings.HasPrefix(string(got), "Keep") || len(got) > 300 {
		t.Errorf("the summariser is told: %s", got)
	}
	for _, source := range []string{"startup", "resume", "clear", "fork"} {
		if got := s.Fire("SessionStart", hooktest.Fields{"source": source}, compaction.Restore); got != "" {
			t.Errorf("%s: %s", source, got)
		}
	}
	s.Write(".enforce/config", "compaction off")
	if got := s.compact(); got != "" {
		t.Errorf("switched off: %s", got)
	}
}

func TestNewestFactsWin(t *testing.T) {
	s := start(t)
	for i := range 120 {
		s.prompt(fmt.Sprintf("Request %d. Never edit module number %d of the billing system. %s", i, i, strings.Repeat("Ünï çödé. ", 200)))
		s.wrote(fmt.Sprintf("src/some/deep/folder/file%d.ts", i))
		s.failed(fmt.Sprint("make part", i), fmt.Sprint("error: part ", i, " is broken"))
		s.did(hooktest.Tool("TodoWrite", hooktest.Fields{"todos": []hooktest.Fields{{"content": fmt.Sprint("todo ", i), "status": "pending"}}}))
	}
	expect(t, s.compact(), []string{"Request 0.", "Request 119.", "module number 118 ", "file119.ts", "part 119 is", "todo 119"},
		[]string{"file1.ts", "todo 118"})
}

func TestSnapshotAlwaysFits(t *testing.T) {
	s := start(t)
	words := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.SampledFrom([]string{"Never x. ", "長い", "a", "Only y.\n"}).Draw(t, "word"),
			rapid.IntRange(1, 400).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		s.prompt(words.Draw(t, "prompt") + s.Now.String())
		s.wrote(words.Draw(t, "file"))
		s.did(hooktest.Tool("TaskCreate", hooktest.Fields{"subject": words.Draw(t, "todo")}).
			With("tool_response", hooktest.Fields{"task": hooktest.Fields{"id": s.Now.String()}}))
		command, output := "./run "+words.Draw(t, "command"), words.Draw(t, "error")
		for range 3 {
			s.failed(command, output)
		}
		if got := s.compact(); len(got) > compaction.MaxSnapshot || !utf8.ValidString(got) || !strings.Contains(got, "First request") {
			t.Fatalf("%d bytes:\n%s", len(got), got)
		}
	})
}

func recordedFacts(t *testing.T, id string) session {
	t.Helper()
	s := hooktest.New(t)
	s.Common["transcript_path"], s.Now = logtest.Recorded("claude-code/transcripts/"+id+".jsonl"), time.Date(2027, 6, 1, 0, 0, 0, 0, time.UTC)
	return session{s}
}

func TestTheTranscriptFillsInWhatTheHooksMissed(t *testing.T) {
	s := recordedFacts(t, "11111111-1111-4111-8111-111111111111")
	s.prompt("A prompt that is not on disk yet.")
	expect(t, s.compact(), []string{
		"First request:\nFix the cart total", "Latest request:\nA prompt that is not", "src/cart.py", "NOTES.md",
	}, nil)

	s = recordedFacts(t, "22222222-2222-4222-8222-222222222222")
	expect(t, s.compact(), []string{"Have a subagent fix the cart total.", "Latest request:\nRun the tests."},
		[]string{"/compact", "being continued", "Fix total()"})
}

func TestASubagentHasItsOwnSnapshot(t *testing.T) {
	s := recordedFacts(t, "22222222-2222-4222-8222-222222222222")
	s.wrote("parent.ts")
	s.Fire("PreCompact", nil, compaction.Save)
	s.Common["agent_id"] = "a3789eb9ed0b00fba"
	s.wrote("child.ts")
	expect(t, s.compact(), []string{"First request:\nFix total() in src/cart.py.", "child.ts"}, []string{"parent.ts", "Have a subagent"})
	delete(s.Common, "agent_id")
	expect(t, s.Fire("SessionStart", hooktest.Fields{"source": "compact"}, compaction.Restore).Advice(), []string{"parent.ts"},
		[]string{"child.ts"})
}

func TestOnlyTheEndsOfAHugeTranscriptAreRead(t *testing.T) {
	s := session{hooktest.New(t)}
	line := func(text string) string {
		return `{"type":"user","message":{"role":"user","content":"` + text + `"}}` + "\n"
	}
	s.Write("~/session.jsonl", line("The first."))
	f, err := os.OpenFile(s.Path("~/session.jsonl"), os.O_WRONLY, 0)
	s.Must(err)
	for offset, text := range map[int64]string{250 << 20: "The middle.", 500 << 20: "The last."} { // the file is sparse
		_, err = f.WriteAt([]byte("\n"+line(text)+`{"type":"user","mess`), offset)
		s.Must(err)
	}
	s.Must(f.Close())
	expect(t, s.compact(), []string{"First request:\nThe first.", "Latest request:\nThe last."}, []string{"middle"})
}
