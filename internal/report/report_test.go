package report_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"enforce/internal/disk"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/activity"
	"enforce/internal/report/backtest"
	"enforce/internal/report/blame"
	"enforce/internal/report/explain"
	"enforce/internal/report/hooklog"
	"enforce/internal/report/spend"
	"enforce/internal/reporttest"
	"enforce/internal/session"
	"enforce/state"
)

func TestAForkInAnotherProjectDoesNotCountWhatItCopied(t *testing.T) {
	shop := hooktest.New(t)
	parent := logtest.New(shop, "aaaa")
	parent.Dir = shop.Path("~/other")
	parent.Prompt("Go.").Run("ls", "a").Run("pwd", "b").Save()
	fork := logtest.New(shop, "bbbb")
	fork.Now = parent.Now.Add(time.Hour)
	first := fork.Prompt("Go on here.").Text()
	shop.Write(fork.Run("id", "c").Save(), first+parent.Text()+fork.Text()[len(first):])
	q := reporttest.Query(shop)
	s, err := q.Session("bbbb")
	shop.Must(err)
	got := [...]int{
		spend.NewUsage(q, "day").Totals.Requests, len(spend.ListSessions(q).Sessions),
		spend.ListSessions(q).Sessions[0].Calls, spend.NewReceipt(q, s, false).Totals.Requests,
	}
	if got != [...]int{1, 1, 1, 1} {
		t.Errorf("got %v", got)
	}
}

func TestAPiForkInAnotherFolderDoesNotCountTheCallsThatItCopied(t *testing.T) {
	calls := func(dir string) (n int) {
		shop := hooktest.New(t)
		for _, log := range logtest.Find(t, "pi/logs/*/sessions/*/*.jsonl") {
			head, rest, _ := strings.Cut(shop.Read(log), "\n")
			if strings.Contains(head, "parentSession") {
				head = strings.Replace(head, `"cwd":"/home/dev/shop"`, `"cwd":"`+dir+`"`, 1)
			}
			shop.Write("~/.pi/agent/sessions/shop/"+filepath.Base(log), head+"\n"+rest)
		}
		q := reporttest.QueryAll(shop)
		for _, s := range spend.ListSessions(q).Sessions {
			n += s.Calls
		}
		return n
	}
	moved := calls("/home/dev/other")
	stayed := calls("/home/dev/shop")
	if moved != stayed || stayed == 0 {
		t.Errorf("got %d calls, and %d where it stayed", moved, stayed)
	}
}

func TestRecordedTotals(t *testing.T) {
	for logs, want := range map[string][4]int{ // requests, input with the cache's, cached, output
		"claude-code/transcripts":        {23, 214176, 207000, 920},
		"codex/logs/direct-tools":        {10, 55000, 18000, 555},
		"codex/logs/code-mode":           {11, 66000, 22000, 616},
		"codex/logs/compact-resume-fork": {9, 79000, 4800, 471},
		"codex/logs/subagent":            {6, 21000, 6000, 321},
		"codex/logs/background-command":  {4, 10000, 2400, 210},
		"codex/logs/legacy-0.118-fork":   {9, 31000, 8800, 481},
	} {
		shop := hooktest.New(t)
		shop.Env["CLAUDE_CONFIG_DIR"], shop.Env["CODEX_HOME"] = shop.Path("~/claude-code"), shop.Path("~/codex")
		for _, folder := range map[string][]string{
			"claude-code": {"projects/a", "projects/a copy"}, "codex": {"sessions/2027", "archived_sessions"},
		}[strings.Split(logs, "/")[0]] {
			shop.Must(os.CopyFS(shop.Path("~/"+strings.Split(logs, "/")[0]+"/"+folder), os.DirFS(logtest.Recorded(logs))))
		}
		q := reporttest.QueryAll(shop)
		for range 2 { // the second comes from the cache
			if s := spend.NewUsage(q, "day").Totals; [4]int{s.Requests, s.Context(), s.CacheRead, s.Output} != want {
				t.Errorf("%s: got %+v", logs, s)
			}
		}
		for _, summary := range spend.ListSessions(q).Sessions {
			s, err := q.Session(summary.Short.String())
			shop.Must(err)
			receipt := spend.NewReceipt(q, s, false)
			sum := 0.0
			for _, c := range receipt.Causes {
				sum += c.Cost.USD
			}
			if !reporttest.Near(sum, summary.Cost.USD) || !reporttest.Near(receipt.Totals.Cost.USD, sum) {
				t.Errorf("%s: the causes of %s come to %v, not %v", logs, s.Short, sum, summary.Cost.USD)
			}
		}
	}
}

func TestAForkIsChargedOnlyForItsOwn(t *testing.T) {
	shop := hooktest.New(t)
	parent := logtest.New(shop, "b").Prompt("Fix it.").Fail("make", "no rule")
	fork := parent.Fork("a").Run("ls", "")
	parent.Save()
	q, s := reporttest.SaveAndQuery(fork)
	list := spend.ListSessions(q).Sessions
	receipt := spend.NewReceipt(q, s, false)
	got := fmt.Sprint(list[0].Short, list[0].Calls, list[0].Failures, list[1].Calls,
		list[1].Failures, receipt.Totals.Requests, len(receipt.Notes))
	if got != "a00000001 0 1 1 1 1" {
		t.Error(got)
	}
	if friction := explain.NewFriction(q); len(friction.Failures) > 0 || backtest.Run(t.Context(), q).Calls != 2 {
		t.Errorf("the copy counts again: %+v", friction)
	}
}

func TestAnUnknownModelIsUnpricedUntilTheUserPricesIt(t *testing.T) {
	shop := hooktest.New(t)
	s := logtest.New(shop, "a")
	s.Next = logtest.Fields{"message.model": "newer"}
	s.Run("ls", "").Save()
	usage := spend.NewUsage(reporttest.Query(shop), "model")
	text, _ := json.Marshal(usage)
	if !strings.Contains(string(text), `"cost_usd":null,"unpriced_requests":1`) ||
		usage.Totals.Cost.String() != "unpriced" || usage.Totals.Output != 100 {
		t.Error(string(text))
	}
	shop.Write("~/.config/enforce/prices.tsv", "model\tinput\toutput\nnewer\t1\t100\n")
	if got := spend.NewUsage(reporttest.Query(shop), "model").Totals.Cost; !reporttest.Near(got.USD, 0.02) {
		t.Error(got)
	}
}

func TestAProjectHasItsSubfoldersAndWorktrees(t *testing.T) {
	shop := hooktest.New(t)
	shop.Git("init", "-q")
	shop.Git("commit", "-q", "--allow-empty", "-m", "start")
	outside := filepath.Dir(shop.Root)
	shop.Git("worktree", "add", "-q", outside+"/beside")
	shop.Git("worktree", "add", "-q", outside+"/gone")
	shop.Must(os.RemoveAll(outside + "/gone"))
	for name, dir := range map[string]string{
		"a": shop.Root + "/web", "b": outside + "/beside", "c": outside + "/gone/src",
		"d": shop.Root + "/.claude/worktrees/old", "e": shop.Root + "-2", "f": outside,
	} {
		s := logtest.New(shop, name)
		s.Dir = dir
		s.Run("ls", "").Save()
	}
	for _, from := range []string{shop.Root, outside + "/beside"} {
		q := reporttest.Query(shop)
		got := ""
		q.Project = q.History.Tree(from)
		for _, row := range spend.NewUsage(q, "session").Rows {
			got += row.Key[:1].String()
		}
		if got != "abcd" {
			t.Errorf("from %s: %s", from, got)
		}
	}
}

func TestTheCacheFollowsTheLogsAndSurvivesDamage(t *testing.T) {
	shop := hooktest.New(t)
	s := logtest.New(shop, "a").Run("ls", "")
	expect := func(requests, malformed int) {
		t.Helper()
		for range 2 {
			if u := spend.NewUsage(reporttest.Query(shop), "day"); u.Totals.Requests != requests || u.Malformed != malformed {
				t.Errorf("got %d requests and %d malformed lines", u.Totals.Requests, u.Malformed)
			}
		}
	}
	s.Save()
	expect(1, 0)
	log := s.Run("pwd", "").Save()
	shop.Write(log, shop.Read(log)+"not JSON\n")
	expect(2, 1)
	cache := shop.Read("~/.cache/enforce/usage.gob")
	shop.Write("~/.cache/enforce/usage.gob", cache[:len(cache)-20]+strings.Repeat("\x01", 20))
	expect(2, 1)
	shop.Must(os.RemoveAll(shop.Path("~/.cache")))
	shop.Write("~/.cache", "a file, so that nothing can be stored")
	expect(2, 1)
}

func TestNoReportShowsASecretOrAnEscape(t *testing.T) {
	shop := hooktest.New(t)
	token := "ghp_" + strings.Repeat("aB3", 12)
	bad := "\x1b]0;title\a\x1b[31m" + token
	odd := logtest.New(shop, "c")
	odd.ID = bad
	shop.Write("~/.claude/projects/-shop/odd.jsonl", odd.Prompt("Go.").Text())
	var q report.Query
	var found *session.Session
	for _, name := range []string{"a", "b"} {
		s := logtest.New(shop, name).Prompt("Use "+bad).Create("src/a.go", "x := \""+bad+"\"\n").
			Create(".env", "COLOUR=plainwords\n").Run("echo SHAPE=plainwords >> .env", "")
		s.Next = logtest.Fields{"message.model": bad}
		for range 4 {
			s.Fail("go test -run '"+bad+"'", "--- FAIL: "+bad).
				Call(bad, logtest.Fields{"x": bad}, bad, logtest.Fields{"message.content.0.is_error": true})
		}
		q, found = reporttest.SaveAndQuery(s)
	}
	shop.Write("src/a.go", "x := \""+bad+"\"\n")
	shop.Write(".env", "COLOUR=plainwords\n")
	ctx := t.Context()
	source, err := blame.New(ctx, q, shop.Path("src/a.go"), 1)
	shop.Must(err)
	private, err := blame.New(ctx, q, shop.Path(".env"), 1)
	shop.Must(err)
	all, err := json.Marshal([]any{
		spend.ListSessions(q), spend.NewUsage(q, "model"), explain.NewRCA(q, found), explain.NewChanges(q, found),
		spend.NewReceipt(q, found, true), explain.NewFriction(q), backtest.Run(ctx, q), hooklog.NewDigest(q, nil, time.Now()), source, private,
	})
	shop.Must(err)
	all = []byte(strings.ReplaceAll(strings.ReplaceAll(string(all), `\\u001b`, "spelled out"), `\u001b`, "\x1b"))
	caches, _ := filepath.Glob(shop.Path("~/.cache/enforce/*"))
	for _, cache := range caches {
		all = append(all, shop.Read(cache)...)
	}
	for _, leak := range []string{token, "\x1b]0;", "\x1b[31m", "plainwords"} {
		if i := strings.Index(string(all), leak); i >= 0 || len(caches) < 5 {
			t.Errorf("with %d caches: %q", len(caches), all[max(i-80, 0):i+40])
		}
	}
}

func TestDigestTakesOffWhatWasFetchedAnyway(t *testing.T) {
	shop := hooktest.New(t)
	s := logtest.New(shop, "a").Prompt("Look.").Read("big.go", strings.Repeat("x", 12_000))
	cut := s.Now.Add(-time.Second) // between the call and its result
	s.Run("sed -n 300,400p big.go", strings.Repeat("x", 3000)).Run("cat other.go", strings.Repeat("x", 5000)).Save()
	q := reporttest.Query(shop)
	q.Since = time.Now().AddDate(0, 0, -7)
	d := hooklog.NewDigest(q, []state.LogEntry{
		{Time: cut, Session: s.ID, Check: "reads", Action: "cut", Spared: 44_000, Added: 1000, Source: privacy.Text(shop.Path("big.go"))},
		{Time: cut, Session: s.ID, Check: "firewall", Action: "deny"},
		{Time: cut, Session: s.ID, Check: "shield", Action: "replace", Spared: 9000, Audit: true},
		{Time: cut, Session: "gone", Check: "shield", Action: "replace", Spared: 9000},
		{Time: cut.AddDate(0, 0, -8), Session: s.ID, Check: "shield", Action: "replace", Spared: 9000},
	}, time.Now())
	// 10,000 tokens, written to the cache once at $5 a million and read from it once at $0.20.
	got := d.Savings
	if got.Net != 40_000 || got.Fetched != 3000 || !reporttest.Near(got.Estimate.USD, 0.052) {
		t.Errorf("%+v", got)
	}
	if got.Unmeasured != 1 || got.Unlogged != 1 || d.Audited != 1 {
		t.Errorf("%+v, and %d audited", got, d.Audited)
	}
	if !strings.Contains(d.Markdown.String(), "Estimate of what that saved: about $0.05") {
		t.Error(d.Markdown)
	}
}

func TestASpanGoesByWhatHappenedNotByTheFiles(t *testing.T) {
	shop := hooktest.New(t)
	parent := logtest.New(shop, "a")
	copied := logtest.New(shop, "c")
	parent.Now = parent.Now.AddDate(0, 0, -30)
	copied.Now = copied.Now.AddDate(0, 0, -60)
	parent.Prompt("Fix it.").Fail("make", "no rule").Run("ls", "").Save()
	shop.Must(os.Chtimes(copied.Run("ls", "").Save(), time.Now(), time.Now()))
	fork := parent.Fork("b")
	fork.Now = time.Now().Add(-time.Hour)
	fork.Run("pwd", "").Save()
	q := reporttest.Query(shop)
	q.Since = time.Now().AddDate(0, 0, -7)
	list := spend.ListSessions(q).Sessions
	if len(list) != 1 || list[0].Calls != 1 || list[0].Failures != 0 ||
		!reporttest.Near(list[0].Cost.USD, spend.NewUsage(q, "day").Totals.Cost.USD) {
		t.Errorf("%+v", list)
	}
	if n := explain.NewFriction(q).Sessions; n != 1 {
		t.Errorf("friction counts %d sessions", n)
	}
}

func TestALogThatCannotBeReadIsNamed(t *testing.T) {
	shop := hooktest.New(t)
	logtest.New(shop, "a").Run("ls", "").Save()
	shop.Write("~/.claude/projects/-shop/damaged.jsonl", "not JSON\n")
	for range 2 {
		got := fmt.Sprint(reporttest.Query(shop).History.Problems())
		if !strings.Contains(got, "damaged.jsonl") || !strings.Contains(got, "1 line malformed") {
			t.Error(got)
		}
	}
}

func TestNoReportShowsAValueOfAPrivateFile(t *testing.T) {
	shop := hooktest.New(t)
	const value = "plum-7-orchard"
	shop.Write("a.go", "start(`"+value+"`)\n")
	for _, name := range []string{"aaaa", "bbbb"} {
		s := logtest.New(shop, name).Prompt("Start it in "+value).Create("a.go", shop.Read("a.go"))
		for range 4 {
			s.Fail("./start "+value, "error: "+value+" is full")
		}
		s.Save()
	}
	q := reporttest.Query(shop)
	ctx := t.Context()
	s := q.History.Sessions[0]
	explain.NewFriction(q)
	if len(blame.ListWritten(q).Files) != 1 ||
		!strings.Contains(spend.ListSessions(q).Sessions[0].FirstPrompt.String(), value) { // so it is in the cache
		t.Fatal("it is not private yet")
	}
	shop.Write(".env", "DB_PASSWORD="+value+"\n")
	q.History.Secrets.Forget()
	blame, err := blame.New(ctx, q, shop.Path("a.go"), 1)
	shop.Must(err)
	for _, made := range []any{
		blame, spend.ListSessions(q), explain.NewRCA(q, s), explain.NewChanges(q, s),
		spend.NewReceipt(q, s, true), explain.NewFriction(q), backtest.Run(ctx, q),
	} {
		if all, err := json.Marshal(made); err != nil || strings.Contains(string(all), "plum") || !strings.Contains(string(all), "[redacted]") {
			t.Errorf("%T: got %s", made, all)
		}
	}
}

func TestCountingLooksThroughNoOtherProject(t *testing.T) {
	shop := hooktest.New(t)
	shop.Write("~/other/.env", "DB_PASSWORD=heron8linen2quartz\n")
	s := logtest.New(shop, "aaaa")
	s.Dir = shop.Path("~/other")
	s.Next = logtest.Fields{"message.model": "claude-sonnet-4-5-20250929"}
	s.Prompt("Go.").Run("ls", "").Save()
	q := reporttest.QueryAll(shop)
	learnt := func() bool { return disk.Exists(disk.OS{}, shop.Project().User.State) }
	for _, by := range strings.Fields(spend.Groupings) {
		spend.NewUsage(q, spend.Grouping(by))
	}
	activity.NewStats(q, time.Minute)
	if learnt() {
		t.Error("usage or stats opened the other project's scrubber")
	}
	spend.ListSessions(q)
	if !learnt() {
		t.Error("sessions did not")
	}
}
