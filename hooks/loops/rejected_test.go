package loops_test

import (
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

const mainLog = "~/session.jsonl"

func (a *scriptedAgent) missingEdit() hooktest.Fields {
	return hooktest.Tool("Edit", hooktest.Fields{"file_path": a.Path("a.ts"), "old_string": "a", "new_string": "b"})
}

func (a *scriptedAgent) reject(log string, times int) {
	for range times {
		a.LogRejected(log, a.missingEdit())
	}
}

// readAnother makes a call that changes nothing and is like no other.
func (a *scriptedAgent) readAnother() { a.call(a.Reading("file"+a.trace), "PostToolUse") }

func TestRejectedEditsDrawAdviceAtTheNextCall(t *testing.T) {
	for name, c := range map[string]struct {
		want string
		play func(*scriptedAgent)
	}{
		"in a row, and once": {"A.", func(a *scriptedAgent) {
			a.reject(mainLog, 4)
			a.readAnother()
			a.readAnother()
		}},
		"with reads between": {"..A", func(a *scriptedAgent) {
			for range 3 {
				a.reject(mainLog, 1)
				a.readAnother()
			}
		}},
		"with a call that fails": {"A", func(a *scriptedAgent) {
			a.reject(mainLog, 3)
			a.test(1)
		}},
		"never a denial, nor advice once an edit works": {"..", func(a *scriptedAgent) {
			a.reject(mainLog, 5)
			a.call(a.missingEdit(), "PostToolUse")
			a.readAnother()
		}},
		"logged only after the edit that worked": {"..", func(a *scriptedAgent) {
			a.reject("~/held", 3)
			a.call(a.missingEdit(), "PostToolUse")
			a.Append(mainLog, a.Read("~/held"))
			a.readAnother()
		}},
		"before the last prompt": {".", func(a *scriptedAgent) {
			a.reject(mainLog, 3)
			a.Append(mainLog, a.TranscriptLine("user", hooktest.Fields{"type": "text", "text": "Try again."}))
			a.readAnother()
		}},
		"in a subagent": {".A", func(a *scriptedAgent) {
			a.reject("~/session/subagents/agent-7.jsonl", 3)
			a.readAnother()
			a.Common["agent_id"] = "7"
			a.readAnother()
		}},
		"after a long past": {"A", func(a *scriptedAgent) {
			a.Write(mainLog, strings.Repeat("{}\n", 1<<20))
			a.reject(mainLog, 3)
			a.readAnother()
		}},
		"switched off": {".", func(a *scriptedAgent) {
			a.Write(".enforce/config", "failed-edits off")
			a.reject(mainLog, 3)
			a.readAnother()
		}},
	} {
		a := &scriptedAgent{ScratchProject: hooktest.New(t)}
		c.play(a)
		if a.trace != c.want || a.said != "" && !strings.Contains(a.said, "`Edit a.ts` has failed 3 times") {
			t.Errorf("%s: got %s, want %s; last said: %s", name, a.trace, c.want, a.said)
		}
	}
}

func TestARejectionCountsOnceWhereverTheTranscriptIsCutShort(t *testing.T) {
	a := &scriptedAgent{ScratchProject: hooktest.New(t)}
	a.reject(mainLog, 2)
	use, result := a.RejectedLines(a.missingEdit())
	a.Append(mainLog, use)
	for i := range result {
		a.Append(mainLog, result[i:i+1])
		a.readAnother()
	}
	if want := strings.Repeat(".", len(result)-1) + "A"; a.trace != want {
		t.Errorf("got %s", a.trace)
	}
}
