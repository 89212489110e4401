package live_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/privacy"
	"enforce/internal/report/live"
	"enforce/internal/report/recall"
	"enforce/internal/report/spend"
	"enforce/internal/reporttest"
)

func TestWatchSaysWhatToDoNow(t *testing.T) {
	shop := hooktest.New(t)
	var w live.Watcher
	s := logtest.New(shop, "a").Prompt("Fix it.")
	expect := func(advice string) live.Snapshot {
		t.Helper()
		s.Save()
		view := reporttest.Watch(&w, shop)
		if !strings.Contains(view.Next.String(), advice) {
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
	status := expect("/compact a0000000").Sessions[0]
	if status.Context != s.Context+150_000 || status.Requests != 7 ||
		!reporttest.Near(status.Cost.USD, spend.NewUsage(reporttest.Query(shop), "day").Totals.Cost.USD) {
		t.Errorf("%+v", status)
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
	var w live.Watcher
	if view := reporttest.Watch(&w, shop); len(view.Conflicts) != 0 {
		t.Fatalf("%+v", view.Conflicts)
	}
	first.Now = later.Now.Add(-time.Second)
	first.Run("ls", "a").Save()
	view := reporttest.Watch(&w, shop)
	if len(view.Conflicts) != 1 || !strings.Contains(view.Next.String(), "check cart.go, which a0000000 and b0000000 have each edited") {
		t.Errorf("%+v", view)
	}
}

func TestWatchDropsAdviceThatIsOutOfDate(t *testing.T) {
	shop := hooktest.New(t)
	var w live.Watcher
	s := logtest.New(shop, "a").Prompt("Fix it.")
	expect := func(advice string) {
		t.Helper()
		s.Save()
		if !strings.Contains(reporttest.Watch(&w, shop).Next.String(), advice) {
			t.Fatalf("want %q, got %+v", advice, reporttest.Watch(&w, shop))
		}
	}
	for range 3 {
		s.Fail("make", "a.c:1: error: no total")
	}
	expect("interrupt")
	for range 21 {
		s.Run("ls", "a")
	}
	expect("carry on")
	s.Context = 200_000
	s.Run("ls", "a")
	expect("/compact a0000000")
	fresh := logtest.New(shop, "b")
	fresh.Now = s.Now
	fresh.Prompt("Go on.").Run("ls", "a").Save()
	expect("carry on")
	s.Run("ls", "a")
	expect("/compact a0000000")
}

func TestWatchWarnsOfTheProjectsFilesUnderAnyName(t *testing.T) {
	shop := hooktest.New(t)
	shop.Write("AGENTS.md", "a")
	shop.Must(os.Symlink("AGENTS.md", shop.Path("CLAUDE.md")))
	for name, file := range map[string]string{"a": "AGENTS.md", "b": "CLAUDE.md"} {
		logtest.New(shop, name).Prompt("Go.").Run("echo a >"+shop.Path("~/message.txt"), "").Edit(file, "a", "b").Save()
	}
	if found := reporttest.Watch(&live.Watcher{}, shop).Conflicts; len(found) != 1 || found[0].File != "AGENTS.md" {
		t.Errorf("%+v", found)
	}
}

func TestWatchWarnsOfAParentThatWritesWhileItsSubagentRuns(t *testing.T) {
	shop := hooktest.New(t)
	parent := logtest.New(shop, "a").Prompt("Go.").Edit("before.go", "a", "b")
	child := logtest.New(shop, "b")
	child.Now = parent.Now
	child.Edit("before.go", "b", "c").Edit("during.go", "a", "b").Edit("after.go", "a", "b")
	path := parent.Edit("during.go", "b", "c").Run("ls", "a").Run("ls", "a").Edit("after.go", "b", "c").Save()
	shop.Write(strings.TrimSuffix(path, ".jsonl")+"/subagents/agent-x.jsonl",
		strings.NewReplacer(child.ID, parent.ID, `"isSidechain":false`, `"isSidechain":true,"agentId":"x"`).Replace(child.Text()))
	found := reporttest.Watch(&live.Watcher{}, shop).Conflicts
	if len(found) != 1 || found[0].File != "during.go" || privacy.Join(found[0].Agents, " ") != "a0000000 a0000000/x" {
		t.Errorf("%+v", found)
	}
}

func TestWatchCountsWhatUsageDoes(t *testing.T) {
	agree := func(name string, w *live.Watcher, shop *hooktest.ScratchProject) {
		t.Helper()
		q := reporttest.QueryAll(shop)
		requests := 0
		usd := 0.0
		for _, status := range reporttest.Watch(w, shop).Sessions {
			requests += status.Requests
			usd += status.Cost.USD
		}
		if want := spend.NewUsage(q, "day").Totals; requests == 0 || requests != want.Requests || !reporttest.Near(usd, want.Cost.USD) {
			t.Errorf("%s: got %d requests and $%v, want %+v", name, requests, usd, want)
		}
	}
	for _, logs := range []string{"gemini/basic", "gemini/resume-compress", "gemini/subagent", "opencode", "pi/basic-fork-compact"} {
		agree(logs, &live.Watcher{}, reporttest.Recorded(t, logs))
	}
	shop := hooktest.New(t)
	var w live.Watcher
	s := logtest.New(shop, "a").Prompt("Go.").Run("ls", "a").Run("ls", "a")
	path := s.Save()
	all := s.Text()
	shop.Write(path, all[:strings.LastIndex(all[:len(all)-1], "\n")])
	agree("a last line with no end", &w, shop)
	s.Run("ls", "a").Save()
	agree("after its end has come", &w, shop)
}

// Each recorded log is written in pieces that end anywhere, and what was read is then overwritten.
func TestWatchReadsOnlyWhatWasAppended(t *testing.T) {
	for recorded, folder := range map[string]string{
		"claude-code/transcripts/1111*.jsonl": "~/.claude/projects/shop/", "codex/logs/direct-tools/*.jsonl": "~/.codex/sessions/",
		"pi/logs/*/sessions/*/*.jsonl": "~/.pi/agent/sessions/shop/",
	} {
		found := logtest.Find(t, recorded)
		shop := hooktest.New(t)
		content := shop.Read(found[0])
		name := folder + filepath.Base(found[0])
		shop.Write(name, content)
		want, _ := json.Marshal(reporttest.Watch(&live.Watcher{}, shop).Sessions)

		shop.Write(name, "")
		file, err := os.OpenFile(shop.Path(name), os.O_WRONLY, 0)
		shop.Must(err)
		var w live.Watcher
		for at, step := 0, len(content)/23; at < len(content); at += step {
			_, err := file.WriteString(content[at:min(at+step, len(content))])
			shop.Must(err)
			reporttest.Watch(&w, shop)
			if at > len(content)*3/4 {
				_, err = file.WriteAt([]byte(strings.Repeat("x", len(content)/5)), int64(len(content)/2))
				shop.Must(err)
			}
		}
		shop.Must(file.Close())
		view := reporttest.Watch(&w, shop)
		if got, _ := json.Marshal(view.Sessions); string(got) != string(want) || view.Sessions[0].Requests < 2 || view.Malformed > 0 {
			t.Errorf("%s: got\n%s\nwant\n%s", recorded, got, want)
		}
		shop.Write(name, content[:len(content)*3/4])
		if again := reporttest.Watch(&w, shop); again.Sessions[0].Requests >= view.Sessions[0].Requests {
			t.Errorf("%s: a shortened log was not read again", recorded)
		}
	}
}

func TestWatchAndTailLearnAValueThatIsAddedWhileTheyRun(t *testing.T) {
	shop := hooktest.New(t)
	s := logtest.New(shop, "aaaa").Prompt("Begin.").Run("ls", "")
	s.Save()
	var watcher live.Watcher
	q := reporttest.Query(shop)
	reader := recall.NewFollower(q, q.History.Sessions[0], recall.ConversationOptions{Turns: 1})
	var shown privacy.Text
	for value, catchUp := range map[string]func(){
		"heron8linen2quartz":  func() { shown = watcher.Look(q, shop.Project().Config, nil).Sessions[0].Call.Label },
		"bison3cedar7harbour": func() { reader.More(q.History.Sessions[0], func(e recall.Entry) { shown = e.Text }) },
	} {
		catchUp()
		shop.Write(".env", "DB_PASSWORD="+value+"\n")
		s.Run("greet "+value, "").Save()
		catchUp()
		if shown != "greet [redacted]" {
			t.Errorf("got %q", shown)
		}
	}
}
