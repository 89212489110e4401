package recall_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/pattern"
	"enforce/internal/privacy"
	"enforce/internal/report/blame"
	"enforce/internal/report/explain"
	"enforce/internal/report/recall"
	"enforce/internal/reporttest"
)

func lines(entries []recall.Entry) string {
	var all []string
	for _, e := range entries {
		all = append(all, fmt.Sprint(e.Turn, " ", e.Who(), ": ", e.Text))
	}
	return strings.Join(all, "\n")
}

func grep(shop *hooktest.ScratchProject, search recall.GrepOptions, expression string) (found []string, more bool) {
	var err error
	search.Pattern, err = pattern.Compile([]string{expression}, false, false)
	shop.Must(err)
	hits := recall.Grep(reporttest.Query(shop), search)
	for _, hit := range hits.Hits {
		found = append(found, fmt.Sprint(hit.Session.ID[:4], " ", hit.Turn, " ", hit.In, ": ",
			privacy.Join(slices.Concat(hit.Before, []privacy.Text{hit.Text}, hit.After), "|")))
	}
	return found, hits.More
}

func TestAConversationIsCutByTurns(t *testing.T) {
	q, s := reporttest.SaveAndQuery(logtest.New(hooktest.New(t), "aaaa").Prompt("one").Run("ls", "a").
		Prompt("two").Fail("make", "no").Say("It failed.").Prompt("three"))
	for want, showing := range map[string]recall.ConversationOptions{
		"2 user: two\n2 call: make\n2 agent: It failed.\n3 user: three": {Turns: 2},
		"1 user: one\n1 call: ls": {From: 1, To: 1},
		"":                        {From: 4, To: 4},
	} {
		if c := recall.NewConversation(q, s, showing); lines(c.Entries) != want || c.Turns != 3 {
			t.Errorf("%+v: got %d turns and\n%s", showing, c.Turns, lines(c.Entries))
		}
	}
	call := recall.NewConversation(q, s, recall.ConversationOptions{From: 2, Tools: true}).Entries[1]
	if call.Number != 2 || call.Outcome != "failed" || call.Output != "no" {
		t.Errorf("got %+v", call)
	}
}

// None of these has a secret's shape, so only knowing where it came from keeps it out.
func TestRecallShowsNothingFromPrivateFiles(t *testing.T) {
	shop := hooktest.New(t)
	shop.Write(".env", "DB_PASSWORD=plum-7-orchard\n")
	s := logtest.New(shop, "aaaa").Prompt("Look around. password=plum2pie").
		Read("old/.env", "A=plum one").Run("cat yarn.lock old/.env", "A=plum two").Fail("cat old/.env nothing", "A=plum three").
		Run("cd old && grep -rn -A1 A= .", "./.env:1:A=plum four\n./.env-2-B=plum:five\n./a.go:1:A=kept").
		Call("Grep", logtest.Fields{"pattern": "A=", "output_mode": "content"}, "old/.env:A=plum six", nil).
		Create("old/.env", "A=plum seven").Edit("old/.env", "plum eight", "plum nine").Run("echo A=plum-ten >> old/.env", "").
		Call("mcp__files__read_file", logtest.Fields{"path": "old/.env"}, "A=plum eleven", nil).
		Run("cat old/.env*", "A=plum twelve").
		Run("git diff", "diff --git a/old/.env b/old/.env\n--- a/old/.env\n+++ b/old/.env\n"+
			"@@ -1 +1 @@\n-A=plum old\ndiff --git a/a.go b/a.go\n+B=kept").
		Run("./start "+strings.Repeat("x", 100)+" plum-7-orchard", "").
		Run("./start --region plum-7-orchard", "DB_PASSWORD=plum-7-orchard\nup in plum-7-orchard").Say("It runs in plum-7-orchard.")
	q, found := reporttest.SaveAndQuery(s)
	all, err := json.Marshal([]any{
		recall.NewConversation(q, found, recall.ConversationOptions{Tools: true}),
		recall.Snap(q, recall.ConversationEndOptions{Bytes: 4000}).Within(4000),
	})
	if err != nil || strings.Contains(string(all), "plum") || strings.Count(string(all), "=kept") != 2 ||
		!strings.Contains(string(all), "It runs in [redacted].") {
		t.Errorf("got %s", all)
	}
	if hits, _ := grep(shop, recall.GrepOptions{Tools: true}, "plum"); hits != nil {
		t.Errorf("got %q", hits)
	}
}

func TestAFileThatOnlyItsContentMakesPrivateIsWithheld(t *testing.T) {
	shop := hooktest.New(t)
	const content = "registry=https://registry.example.com/\n//registry.example.com/:_authToken=heron8linen2quartz\n"
	shop.Write(".npmrc", content)
	logtest.New(shop, "aaaa").Prompt("Look.").Read(".npmrc", content).Create(".npmrc", content).Save()
	q := reporttest.Query(shop)
	s := q.History.Sessions[0]
	written := blame.ListWritten(q)
	shown := recall.NewConversation(q, s, recall.ConversationOptions{Tools: true})
	for _, made := range []any{shown, explain.NewChanges(q, s), blame.Annotate(t.Context(), q, written, written.Files[0])} {
		if all, err := json.Marshal(made); err != nil || strings.Contains(string(all), "registry") {
			t.Errorf("%T: got %s", made, all)
		}
	}
}

func TestGrep(t *testing.T) {
	shop := hooktest.New(t)
	parent := logtest.New(shop, "aaaa").Prompt("Is the \"tax\" <b> right?").
		Run("grep tax src", "a: \x1b[31m\x1b[Ktax\x1b[m\x1b[Krate = 2").Say("a\nb\ntax 1\nc\ntax 2\nd\ne")
	parent.Save()
	parent.Fork("bbbb").Prompt("Drop the tax.").Say(strings.Repeat("é", 400) + " needle " + strings.Repeat("é", 400)).Save()
	for _, c := range []struct {
		search           recall.GrepOptions
		expression, want string
	}{
		{recall.GrepOptions{}, `"tax" <b>`, `aaaa 1 user: Is the "tax" <b> right?`},
		{recall.GrepOptions{Context: 1}, `^tax \d$`, "aaaa 1 agent: b|tax 1|c; aaaa 1 agent: tax 2|d"},
		{recall.GrepOptions{}, "taxrate", ""},
		{recall.GrepOptions{Tools: true}, "taxrate", "aaaa 1 result: a: taxrate = 2"},
		{recall.GrepOptions{Tools: true}, "tax(rate| src)", "aaaa 1 call: grep tax src; aaaa 1 result: a: taxrate = 2"},
		{recall.GrepOptions{Limit: 1}, "the.*tax", "bbbb 2 user: Drop the tax.; more"},
		{recall.GrepOptions{Limit: 2}, "the.*tax", `aaaa 1 user: Is the "tax" <b> right?; bbbb 2 user: Drop the tax.`},
		{recall.GrepOptions{}, "needle", "bbbb 2 agent: …" + strings.Repeat("é", 39) + " needle " + strings.Repeat("é", 74) + "…"},
	} {
		hits, more := grep(shop, c.search, c.expression)
		if more {
			hits = append(hits, "more")
		}
		if got := strings.Join(hits, "; "); got != c.want {
			t.Errorf("%s: got %s", c.expression, got)
		}
	}
}

func TestGrepKeepsTheLatestHitsOfAResumedSession(t *testing.T) {
	shop := hooktest.New(t)
	old := logtest.New(shop, "aaaa").Prompt("deploy 1")
	later := logtest.New(shop, "bbbb")
	later.Now = old.Now.Add(time.Hour)
	old.Now = old.Now.Add(2 * time.Hour)
	later.Prompt("deploy 2").Prompt("deploy 3").Save()
	old.Prompt("deploy 4").Save()
	hits, more := grep(shop, recall.GrepOptions{Limit: 2}, "deploy")
	if !more || strings.Join(hits, "; ") != "bbbb 2 user: deploy 3; aaaa 2 user: deploy 4" {
		t.Errorf("got %q", hits)
	}
}

func TestWhatTheUserSaysWithinATurnIsKept(t *testing.T) {
	shop := hooktest.New(t)
	log := logtest.New(shop, "aaaa").Prompt("Plan it.\n\nIf you need specific details from before exiting plan mode, read on.").
		Call("Bash", logtest.Fields{"command": "rm a"}, "The user doesn't want to proceed. To tell you how to proceed, "+
			"the user said:\nkeep a", logtest.Fields{"message.content.0.is_error": true}).
		Call("AskUserQuestion", nil, "Answered.", logtest.Fields{
			"toolUseResult": logtest.Fields{"questions": []string{}, "answers": logtest.Fields{"Which?": "Both"}},
		}).
		Call("Bash", logtest.Fields{"command": "ls"}, "a", logtest.Fields{"message.content.1": logtest.Fields{"type": "text", "text": "and b"}})
	queue := func(operation, content string) string {
		return `{"type":"queue-operation","operation":"` + operation + `","content":"` + content + `"}` + "\n"
	}
	shop.Write(log.Save(), log.Text()+queue("enqueue", "never sent")+queue("popAll", "")+queue("enqueue", `{\"task_id\":1}`)+
		queue("enqueue", "also c")+queue("enqueue", "also d")+queue("remove", "")+queue("remove", "")+
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"also d"}}`+"\n")
	q := reporttest.Query(shop)
	said := slices.DeleteFunc(recall.NewConversation(q, q.History.Sessions[0], recall.ConversationOptions{}).Entries,
		func(e recall.Entry) bool {
			return e.Role != recall.User
		})
	want := "1 user: Plan it.\n1 user: keep a\n1 user: (Asked: Which?) Both\n1 user: and b\n1 user: also c\n1 user: also d"
	if lines(said) != want {
		t.Errorf("got\n%s", lines(said))
	}
}

func TestGrepFindsAWordWhereverTheLogIsCut(t *testing.T) {
	shop := hooktest.New(t)
	at := strings.Index(logtest.New(shop, "aaaa").Prompt("zebrafish").Text(), "zebrafish")
	logtest.New(shop, "aaaa").Prompt(strings.Repeat("x", 128<<10-at-5) + "\nzebrafish").Save()
	if hits, _ := grep(shop, recall.GrepOptions{}, "zebrafish"); len(hits) != 1 {
		t.Errorf("got %q", hits)
	}
}

func TestSnapChoosesItsSession(t *testing.T) {
	shop := hooktest.New(t)
	shop.Write(".git/HEAD", "")
	shop.Write(shop.Root+"-fix/.git/HEAD", "")
	for i, dir := range []string{"/src", "/.claude/worktrees/a", "-fix", "ping"} {
		s := logtest.New(shop, strings.Repeat(fmt.Sprint(i), 4))
		s.Dir = shop.Root + dir
		s.Now = s.Now.Add(time.Duration(i) * time.Hour)
		s.Prompt("In " + dir).Say("Yes.").Save()
	}
	running := logtest.New(shop, "9999")
	running.Now = time.Now().Add(-20 * time.Second)
	running.Prompt("Carry on.").Say("Let me look.").Save()
	for _, c := range []struct {
		want recall.ConversationEndOptions
		id   string
	}{
		{recall.ConversationEndOptions{}, "9999"},
		{recall.ConversationEndOptions{Caller: &recall.CallingSession{ID: running.ID}}, "0000"},
		{recall.ConversationEndOptions{Caller: &recall.CallingSession{ID: "not logged yet"}}, "9999"},
		{recall.ConversationEndOptions{Caller: &recall.CallingSession{Agent: "gemini"}}, "9999"},
		{recall.ConversationEndOptions{Caller: &recall.CallingSession{}, Family: true}, "2222"},
	} {
		if got := recall.Snap(reporttest.Query(shop), c.want).Session; got == nil || got.ID[:4].String() != c.id {
			t.Errorf("%+v: got %+v", c.want, got)
		}
	}
}

func TestASnapKeepsTheLastPromptAndTheEndWithinItsBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var whole recall.ConversationEnd
		for i, n := range rapid.SliceOfN(rapid.IntRange(1, 400), 1, 12).Draw(t, "sizes") {
			role := recall.Agent
			if i == 0 || n%3 == 0 {
				role = recall.User
			}
			whole.Entries = append(whole.Entries, recall.Entry{Turn: i, Role: role, Text: privacy.Text(strings.Repeat("é", n) + ".")})
		}
		limit := rapid.IntRange(100, 5000).Draw(t, "bytes")
		cut := whole.Within(limit)
		size := 0
		asked := false
		for _, e := range cut.Entries {
			size += len(e.Text)
			asked = asked || e.Role == recall.User
		}
		last := cut.Entries[len(cut.Entries)-1]
		if size > limit || cut.Earlier+cut.Skipped+len(cut.Entries) != len(whole.Entries) {
			t.Fatalf("got %d bytes: %+v", size, cut)
		}
		if !asked || last.Turn != len(whole.Entries)-1 || !strings.HasSuffix(last.Text.String(), "é.") {
			t.Fatalf("the last prompt or the end is missing: %+v", cut)
		}
	})
}

func TestAReaderGivesEachEntryOnce(t *testing.T) {
	log := logtest.New(hooktest.New(t), "aaaa").Prompt("one").Prompt("two").Run("ls", "a")
	q, s := reporttest.SaveAndQuery(log)
	reader := recall.NewFollower(q, s, recall.ConversationOptions{Turns: 1})
	expect := func(want string) {
		t.Helper()
		var got []recall.Entry
		reader.More(s, func(e recall.Entry) { got = append(got, e) })
		if lines(got) != want {
			t.Errorf("got\n%s\nwant\n%s", lines(got), want)
		}
	}
	expect("2 user: two\n2 call: ls")
	expect("")
	file := log.Save()
	whole := log.Say("Done.").Text()
	log.Shop.Write(file, whole[:len(whole)-9]) // it is still being written
	expect("")
	log.Save()
	expect("2 agent: Done.")
	log.Shop.Write(file, whole[:strings.Index(whole, "\n")+1])
	expect("")
	log.Prompt("three").Save()
	expect("3 user: three")
}
