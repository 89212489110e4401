package report_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report"
	"enforce/policy"
)

func look(w *report.Watcher, shop *hooktest.Shop) report.Watch {
	q := ask(shop)
	q.All = true
	return w.Look(shop.T.Context(), q, policy.DefaultConfig(), nil)
}

func TestWatchSaysWhatToDoNow(t *testing.T) {
	shop := hooktest.New(t)
	var w report.Watcher
	s := logtest.New(shop, "a").Prompt("Fix it.")
	expect := func(advice string) report.Watch {
		t.Helper()
		s.Save()
		view := look(&w, shop)
		if !strings.Contains(view.Next, advice) {
			t.Fatalf("want %q, got %+v", advice, view)
		}
		return view
	}
	s.Fail("make", "a.c:1: error: no total").Fail("make", "a.c:1: error: no total")
	expect("carry on")
	s.Fail("make", "a.c:1: error: no total")
	expect("interrupt a0000000, which has hit one error 3 times")
	s.Edit("a.c", "x", "y").Run("make", "").Run("./list", strings.Repeat("row\n", 5000))
	expect("`./list` added 20 KB")
	s.Next = logtest.Fields{"message.usage.input_tokens": 150_000}
	s.Run("ls", "a")
	if l := expect("/compact a0000000").Sessions[0]; l.Context != s.Context+150_000 || l.Requests != 7 || !near(l.Cost.USD, ask(shop).Usage("day").Totals.Cost.USD) {
		t.Errorf("%+v", l)
	}
}

func TestWatchTellsAClashFromTakingOver(t *testing.T) {
	shop := hooktest.New(t)
	first := logtest.New(shop, "a").Prompt("One.").Edit("cart.go", "a", "b").Edit("tax.go", "a", "b")
	later := logtest.New(shop, "b")
	later.Now = first.Now.Add(time.Minute)
	later.Prompt("Two.").Edit("cart.go", "b", "c").Run("ls", "a").Save()
	first.Save()
	fork := later.Fork("c").Run("ls", "a").Run("ls", "b").Run("ls", "c")
	later.Run("pwd", "/").Run("pwd", "/").Save()
	fork.Save()
	var w report.Watcher
	if view := look(&w, shop); len(view.Clashes) != 0 {
		t.Fatalf("%+v", view.Clashes)
	}
	first.Now = later.Now.Add(-time.Second)
	first.Run("ls", "a").Save()
	if view := look(&w, shop); len(view.Clashes) != 1 || !strings.Contains(view.Next, "check cart.go, which a0000000 and b0000000 have each edited") {
		t.Errorf("%+v", view)
	}
}

// Each recorded log is written in pieces that end anywhere, and what was read is then overwritten.
func TestWatchReadsOnlyWhatWasAppended(t *testing.T) {
	for recorded, folder := range map[string]string{
		"claude-code/transcripts/1111*.jsonl": "~/.claude/projects/shop/", "codex/logs/direct-tools/*.jsonl": "~/.codex/sessions/", "pi/logs/*/sessions/*/*.jsonl": "~/.pi/agent/sessions/shop/",
	} {
		found, err := filepath.Glob(logtest.Recorded(recorded))
		if err != nil || len(found) == 0 {
			t.Fatal(recorded, err)
		}
		shop := hooktest.New(t)
		content, name := shop.Read(found[0]), folder+filepath.Base(found[0])
		shop.Write(name, content)
		want, _ := json.Marshal(look(&report.Watcher{}, shop).Sessions)

		shop.Write(name, "")
		file, err := os.OpenFile(shop.Path(name), os.O_WRONLY, 0)
		shop.Must(err)
		var w report.Watcher
		for at, step := 0, len(content)/23; at < len(content); at += step {
			_, err := file.WriteString(content[at:min(at+step, len(content))])
			shop.Must(err)
			if look(&w, shop); at > len(content)*3/4 {
				_, err = file.WriteAt([]byte(strings.Repeat("x", len(content)/5)), int64(len(content)/2))
				shop.Must(err)
			}
		}
		shop.Must(file.Close())
		view := look(&w, shop)
		if got, _ := json.Marshal(view.Sessions); string(got) != string(want) || view.Sessions[0].Requests < 2 || view.Malformed > 0 {
			t.Errorf("%s: got\n%s\nwant\n%s", recorded, got, want)
		}
		shop.Write(name, content[:len(content)*3/4])
		if again := look(&w, shop); again.Sessions[0].Requests >= view.Sessions[0].Requests {
			t.Errorf("%s: a shortened log was not read again", recorded)
		}
	}
}
