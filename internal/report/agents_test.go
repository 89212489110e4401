package report_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report"
	"enforce/internal/report/backtest"
	"enforce/internal/report/blame"
	"enforce/internal/report/explain"
	"enforce/internal/report/hooklog"
	"enforce/internal/report/live"
	"enforce/internal/report/spend"
	"enforce/internal/reporttest"
)

// brief returns the totals, and a line for each session, oldest first.
func brief(q report.Query) string {
	s := spend.NewUsage(q, "day").Totals
	got := fmt.Sprint(s.Requests, s.Context(), s.CacheRead, s.Output)
	list := spend.ListSessions(q).Sessions
	for i := range list {
		s := list[len(list)-1-i]
		got += fmt.Sprintf("; %s %q %d/%d/%d", filepath.Base(s.Project.String()), s.FirstPrompt, s.Calls, s.Failures, s.Denials)
	}
	return got
}

func TestEachAgentsRecordedLogs(t *testing.T) {
	const pi = `16 282000 28800 888; shop "Fix the cart total" 11/3/2; shop "Fix the cart total" 2/0/0`
	for logs, want := range map[string]string{ // requests, input with the cache's, cached, output; calls/failures/denials
		"gemini/basic":             `11 66000 22000 726; shop "Fix the cart total" 12/4/1`,
		"gemini/resume-compress":   `6 915000 4400 377; shop "Count" 4/0/0`,
		"gemini/subagent":          `4 10000 2400 250; shop "Use a subagent" 3/0/0`,
		"opencode":                 `18 339000 54800 1055; shop "Fix the cart total" 13/3/1; shop "Branch off" 1/0/0`,
		"pi/basic-fork-compact":    pi,
		"prism/basic-fork-compact": pi,
	} {
		if q := reporttest.QueryAll(reporttest.Recorded(t, logs)); brief(q) != want {
			t.Errorf("%s:\n got %s\nwant %s", logs, brief(q), want)
		}
	}
}

// The same scripted work was recorded in each client, and reads the same.
func TestEachAgentTellsTheSameStory(t *testing.T) {
	for _, logs := range []string{"gemini/basic", "opencode", "pi/basic-fork-compact"} {
		q := reporttest.QueryAll(reporttest.Recorded(t, logs))
		s := q.History.Sessions[0]
		got := ""
		for _, f := range explain.NewChanges(q, s).Files {
			_, hunks, _ := strings.Cut(f.Diff.String(), "@@")
			got += f.Path.String() + " @@" + hunks
		}
		first := explain.NewRCA(q, s).FirstFailure
		want := "NOTES.md @@ -0,0 +1,1 @@\n+Fixed Total.\nsrc/cart.go @@ -1,3 +1,3 @@\n package shop\n \n-func Total(a, " +
			"b int) int { return a - b }\n+func Total(a, b int) int { return a + b }\n"
		if backtest.Run(t.Context(), q).Calls == 0 || spend.NewReceipt(q, s, true).Totals.Requests == 0 {
			t.Errorf("%s: no calls or no requests", logs)
		}
		if got != want || first.Label != "read missing.go" && first.Label != "read_file missing.go" {
			t.Errorf("%s: %+v\n%s", logs, first, got)
		}
	}
}

func TestGeminisCompressionAndItsOlderForm(t *testing.T) {
	q := reporttest.QueryAll(reporttest.Recorded(t, "gemini/resume-compress"))
	prompts := ""
	for _, m := range spend.NewReceipt(q, q.History.Sessions[0], true).Timeline {
		if m.Kind == "prompt" || m.Kind == "compaction" {
			prompts += string(m.Kind + " " + m.Text + ";")
		}
	}
	if prompts != "prompt Count;prompt Read the cart;compaction ;" {
		t.Error(prompts)
	}
	// One document has the last state of each message. Resuming leaves it beside its copy.
	shop := reporttest.Recorded(t, "gemini/basic")
	q = reporttest.QueryAll(shop)
	log := q.History.Sessions[0].Logs[0].Path
	want := brief(q)
	head, rest, _ := strings.Cut(shop.Read(log), "\n")
	var messages []json.RawMessage
	for line := range strings.Lines(rest) {
		if id := gjson.Get(line, "id").Str; id != "" && len(messages) > 0 && gjson.GetBytes(messages[len(messages)-1], "id").Str == id {
			messages[len(messages)-1] = json.RawMessage(line)
		} else if id != "" {
			messages = append(messages, json.RawMessage(line))
		}
	}
	list, err := json.MarshalIndent(messages, "", "  ")
	shop.Must(err)
	shop.Write(strings.TrimSuffix(log, "l"), strings.TrimSuffix(head, "}")+",\n\"messages\": "+string(list)+"\n}")
	shop.Must(os.Remove(shop.Path("~/.gemini/tmp/shop/.project_root"))) // projects.json says as much
	for range 2 {
		q = reporttest.QueryAll(shop)
		if brief(q) != want {
			t.Errorf("%d logs: %s", len(q.History.Sessions[0].Logs), brief(q))
		}
		shop.Must(os.RemoveAll(log))
	}
}

func TestOpencodesDatabaseIsOnlyRead(t *testing.T) {
	shop := reporttest.Recorded(t, "opencode")
	const folder = "~/.local/share/opencode/"
	before := shop.Read(folder + "opencode.db")
	q := reporttest.QueryAll(shop)
	want := brief(q)
	if entries, _ := os.ReadDir(shop.Path(folder)); len(entries) != 1 || shop.Read(folder+"opencode.db") != before {
		t.Errorf("the folder now has %v", entries)
	}
	// While opencode runs, what is new is in the write-ahead log.
	reporttest.Database(shop, folder+"opencode.db", `INSERT INTO message SELECT 'msg_z', id, 1898893742787, 1898893742787,
		'{"role":"assistant","time":{"created":1898893742787},"tokens":{"input":1000}}' FROM session WHERE parent_id IS NULL LIMIT 1`)
	shop.Write(folder+"opencode-dev.db", "not a database, but long enough to be looked at as one")
	q = reporttest.QueryAll(shop)
	if brief(q) != strings.Replace(want, "18 339000", "19 340000", 1) || len(q.History.Problems()) != 1 {
		t.Error(brief(q), q.History.Problems())
	}
}

func TestACompressedCodexLog(t *testing.T) {
	shop := hooktest.New(t)
	encoder, err := zstd.NewWriter(nil)
	shop.Must(err)
	plain := logtest.Load(t, "codex/logs/direct-tools/*")[0]
	shop.Write("~/.codex/archived_sessions/a.jsonl.zst", string(encoder.EncodeAll([]byte(plain), nil)))
	for _, want := range []int{10, 1} {
		q := reporttest.QueryAll(shop)
		if spend.NewUsage(q, "day").Totals.Requests != want {
			t.Error(brief(q))
		}
		start, _, _ := strings.Cut(plain, "function_call_output")
		shop.Write("~/.codex/archived_sessions/a.jsonl", start) // which comes first
	}
}

// These logs were not recorded. They follow the shapes that are documented for Cursor.
func TestCursor(t *testing.T) {
	shop := hooktest.New(t)
	folder := "~/.cursor/projects/" + strings.NewReplacer("/", "-", " ", "-").Replace(shop.Root[1:]) + "/agent-transcripts/"
	shop.Write(folder+"aaaa/aaaa.jsonl", `{"role":"user","message":{"content":[{"type":"text","text":"<timestamp>Tuesday, May 12, `+
		`2026, 2:57 PM (UTC+5:30)</timestamp>\n<user_query>\nFix the cart total\n</user_query>"}]}}
{"role":"assistant","message":{"content":[{"type":"text","text":"Looking."},{"type":"tool_use","name":"Read",`+
		`"input":{"path":"yarn.lock"}},{"type":"tool_use","name":"Shell","input":{"command":"npm test"}}]}}
{"type":"turn_ended","status":"success"}
`)
	shop.Write(folder+"aaaa/subagents/cccc.jsonl", `{"role":"assistant","message":{"content":[{"type":"tool_use","name":"StrReplace",`+
		`"input":{"path":"cart.ts","old_string":"a - b","new_string":"price + shipping"}}]}}`)
	shop.Write(folder+"bbbb.txt", "user:\r\n<user_query>\r\nAdd notes\r\n</user_query>\r\n\r\nassistant:\r\n[Tool call] Write\r\n"+
		"  path: NOTES.md\r\n  contents: one\r\n  note: two\r\n\r\n[Tool result] Write\r\n")
	shop.Write("cart.ts", "return price + shipping\n")
	q := reporttest.Query(shop)
	s := q.History.Sessions[0]
	got := brief(q)
	if got != `0 0 0 0; my shop "Fix the cart total" 3/0/0; my shop "Add notes" 1/0/0` ||
		s.Start.UTC().Format(time.DateTime) != "2026-05-12 09:27:00" {
		t.Fatal(got, s.Start)
	}
	view := reporttest.Watch(&live.Watcher{}, shop)
	if len(view.Sessions) != 2 || view.Sessions[0].Call == nil || view.Sessions[1].Call == nil || view.Sessions[0].Cost.Known() {
		t.Errorf("%+v", view)
	}
	blame, err := blame.New(t.Context(), q, shop.Path("cart.ts"), 1)
	shop.Must(err)
	rca := explain.NewRCA(q, s)
	changes := explain.NewChanges(q, s)
	backtest := backtest.Run(t.Context(), q)
	if rca.Incident != "unknown" || !strings.Contains(changes.Description.String(), "does not say how it ended") {
		t.Errorf("%+v\n%+v", rca, changes)
	}
	if len(blame.Authors) != 1 || !blame.Authors[0].Subagent {
		t.Errorf("%+v", blame)
	}
	if len(backtest.Decisions) != 1 || backtest.Unjudged[0].Calls != 3 {
		t.Errorf("%+v", backtest)
	}
	notes := explain.NewChanges(q, q.History.Sessions[1]).Files[0].Diff
	if !notes.HasSuffix("+one\n+  note: two\n\\ No newline at end of file\n") {
		t.Errorf("%s", notes)
	}
	for _, f := range []report.Footer{
		rca.Footer, changes.Footer, blame.Footer, backtest.Footer, spend.NewUsage(q, "day").Footer,
		spend.ListSessions(q).Footer, explain.NewFriction(q).Footer,
		spend.NewReceipt(q, s, false).Footer, hooklog.NewDigest(q, nil, time.Now()).Footer,
	} {
		if !strings.Contains(fmt.Sprint(f.Notes), "no results and no tokens") {
			t.Errorf("%+v does not say what the log lacks", f)
		}
	}
}

// pi dates a fork from when it was made, which is after its parent's last line.
func TestAForkOfAFinishedSessionIsChargedOnlyForItsOwn(t *testing.T) {
	shop := reporttest.Recorded(t, "pi/basic-fork-compact")
	q := reporttest.QueryAll(shop)
	list := spend.ListSessions(q).Sessions
	fork := list[0]
	parent, err := q.Session(list[1].ID.String())
	shop.Must(err)
	shop.Must(os.Chtimes(parent.Logs[0].Path, fork.Start, fork.Start.Add(-time.Millisecond)))
	q = reporttest.Query(shop)
	s, err := q.Session(fork.ID.String())
	shop.Must(err)
	if got := spend.NewReceipt(q, s, false).Totals.Requests; got != fork.Requests {
		t.Errorf("%d requests are charged, not %d", got, fork.Requests)
	}
}
