package dashboard_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"enforce/internal/dashboard"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/hooklog"
	"enforce/internal/report/spend"
	"enforce/internal/reporttest"
	"enforce/internal/text"
	"enforce/state"
)

// pages has each exported page by its name, without the style sheet.
type pages map[string]string

// export also checks that every link leads to a page, and to one place on it.
func export(shop *hooktest.ScratchProject, logged ...hooklog.StoredEntry) pages {
	shop.T.Helper()
	dir := shop.T.TempDir()
	_, err := dashboard.Export(shop.T.Context(), reporttest.QueryAll(shop), func() (hooklog.StoredLog, error) {
		return hooklog.StoredLog{Entries: logged}, nil
	}, dir)
	shop.Must(err)
	entries, err := os.ReadDir(dir)
	shop.Must(err)
	all := pages{}
	links := regexp.MustCompile(`<a href="([^"#]*)#?([^"]*)"`)
	for _, entry := range entries {
		_, all[entry.Name()], _ = strings.Cut(shop.Read(filepath.Join(dir, entry.Name())), "</style>")
	}
	for name, page := range all {
		for _, link := range links.FindAllStringSubmatch(page, -1) {
			if target := all[cmp.Or(link[1], name)]; target == "" || link[2] != "" && strings.Count(target, ` id="`+link[2]+`"`) != 1 {
				shop.T.Errorf("%s has %s, which leads nowhere", name, link[0])
			}
		}
		if strings.Contains(page, "NaN") || strings.Contains(page, "Inf%") || strings.Contains(page, "ZgotmplZ") {
			shop.T.Errorf("%s has a value that was not drawn:\n%s", name, page)
		}
	}
	return all
}

// named joins the pages whose names start with a prefix, and counts them.
func (p pages) named(prefix string) (joined string, n int) {
	var out strings.Builder
	for name, page := range p {
		if strings.HasPrefix(name, prefix) {
			out.WriteString(html.UnescapeString(page))
			n++
		}
	}
	return out.String(), n
}

func (p pages) file(t *testing.T, name string) string {
	t.Helper()
	link := regexp.MustCompile(`href="(file-\w+.html)">` + regexp.QuoteMeta(name) + "<").FindStringSubmatch(p["files.html"])
	if link == nil {
		t.Fatalf("the tree lacks %s:\n%s", name, p["files.html"])
	}
	return html.UnescapeString(p[link[1]])
}

func TestFilesThatAreNotShown(t *testing.T) {
	shop := hooktest.New(t)
	shop.Write(".enforce/private.ignore", ".env\n/payroll/\n")
	s := logtest.New(shop, "a1").Prompt("Set the project up.")
	for _, name := range []string{
		".env", "payroll/may.txt", "payroll/june.txt", "link.txt", "big.txt", "image.png", "gone.txt", "../outside.txt", "linked/far.txt",
	} {
		s.Create(name, "start\n")
	}
	s.Run("mv payroll/june.txt moved.txt", "").Save()
	const unseen = "not for any page"
	for name, content := range map[string]string{
		".env": "", "payroll/may.txt": "", "moved.txt": "", "~/target.txt": "", "../outside.txt": "", "~/far/far.txt": "", "unlisted.txt": "",
		"big.txt": strings.Repeat("x\n", 2<<20), "image.png": "\x00",
	} {
		shop.Write(name, unseen+"\n"+content)
	}
	shop.Link("link.txt", shop.Path("~/target.txt"))
	shop.Link("linked", shop.Path("~/far"))
	all := export(shop)
	for name, why := range map[string]string{
		".env": "is private", "may.txt": "is private", "moved.txt": "is private", "link.txt": "is a link", "outside.txt": "outside any project",
		"far.txt": "outside any project", "big.txt": "over the limit", "image.png": "not text", "gone.txt": "not there today",
	} {
		if page := all.file(t, name); !strings.Contains(page, why) || !strings.Contains(page, "Set the project up.") {
			t.Errorf("the page of %s lacks %q or its author:\n%s", name, why, page)
		}
	}
	if everything, _ := all.named(""); strings.Contains(everything, unseen) || strings.Contains(everything, "unlisted.txt") {
		t.Error("a page shows what it must not")
	}
}

func TestEveryPageIsRedacted(t *testing.T) {
	shop := hooktest.New(t)
	token := "ghp_" + strings.Repeat("a1B2", 9)
	body := strings.Repeat("MIIEvQIBADANBgkq", 4)
	content := "const a = \"" + token + "\"\n-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\nconst last = 1\n"
	shop.Write(".env", "DB_PASSWORD=correct-horse-9\nOWNER=plainword\n")
	shop.Write("id_rsa", "-----BEGIN PRIVATE KEY-----\nanother key\n-----END PRIVATE KEY-----\n")
	shop.Write("keys.ts", content+"login('correct-horse-9')\nOWNER=plainword")
	for _, id := range []string{"a1", "b2"} {
		logtest.New(shop, id).Prompt("Use "+token).Create("keys.ts", content).Run("cat keys.ts", content).
			Create(token+".txt", "x\n").Fail("deploy "+token, "error: bad "+token).Save()
	}
	all := export(shop, hooklog.StoredEntry{
		LogEntry: state.LogEntry{Time: time.Now(), Action: "error", Subject: privacy.Text(token), Detail: privacy.Text(token)},
	})
	for name, page := range all {
		if text.ContainsAny(page, token, body, "correct-horse-9") {
			t.Errorf("%s shows a secret", name)
		}
	}
	page := all.file(t, "keys.ts")
	if !strings.Contains(page, `data-n="5">const last = 1<`) {
		t.Errorf("the lines after a key have moved:\n%s", page)
	}
	if !strings.Contains(page, "OWNER=plainword") {
		t.Errorf("a line is gone only because a private file has it too:\n%s", page)
	}
}

func TestLongThingsAreSplitAndLoseNothing(t *testing.T) {
	shop := hooktest.New(t)
	var long strings.Builder
	for i := range 4500 {
		fmt.Fprintf(&long, "line %d.\n", i)
	}
	long.WriteString(strings.Repeat("wide ", 200_000) + "\n")
	shop.Write("long.txt", long.String())
	s := logtest.New(shop, "aa").Prompt(strings.Repeat("Do it. ", 200_000)).Create("long.txt", long.String())
	for i := range 650 {
		s.Fail(fmt.Sprintf("make part%d", i%50), "error: it broke")
	}
	s.Run("cat build.log", strings.Repeat("noise\n", 300_000)).Save()
	for i := range 120 {
		logtest.New(shop, fmt.Sprintf("b%03d", i)).Prompt("Say hello.").Save()
	}
	logged := make([]hooklog.StoredEntry, 450)
	for i := range logged {
		logged[i].LogEntry = state.LogEntry{Time: time.Now(), Check: "firewall", Action: "deny", Detail: "a decision"}
	}
	all := export(shop, logged...)
	for name, page := range all {
		if len(page) > 300<<10 {
			t.Errorf("%s has %d bytes", name, len(page))
		}
	}
	for _, c := range []struct {
		prefix, item string
		pages, items int
	}{
		{"file-", ">line ", 3, 4500}, {"diffs-", `"add">line `, 3 + 120, 4500}, {"timeline-", `id="call-`, 3 + 120, 652},
		{"sessions.", ">Say hello.<", 2, 120}, {"decisions", ">a decision<", 3, 450},
	} {
		if joined, n := all.named(c.prefix); n != c.pages || strings.Count(joined, c.item) != c.items {
			t.Errorf("%s: %d items on %d pages, want %d on %d", c.prefix, strings.Count(joined, c.item), n, c.items, c.pages)
		}
	}
}

func TestTheChartFitsItsSpan(t *testing.T) {
	for days, want := range map[int]struct {
		unit    string
		columns int
	}{0: {"day", 7}, 30: {"day", 31}, 140: {"week", 21}, 730: {"month", 25}, 20_000: {"month", 2}} {
		shop := hooktest.New(t)
		for i, id := range []string{"a1", "b2"} {
			s := logtest.New(shop, id)
			s.Now = time.Date(2026, 6, 15, 12, 0, 0, 0, time.Local).AddDate(0, 0, -i*days)
			s.Prompt("List it.").Run("ls", "cart.ts").Save()
		}
		page := export(shop)["index.html"]
		got := strings.Count(page, `class="column"`)
		if !strings.Contains(page, "By "+want.unit) || got != want.columns || strings.Count(page, `class="block`) != min(days+1, 2) {
			t.Errorf("over %d days there are %d columns, want %v:\n%s", days, got, want, page)
		}
	}
}

func TestUnpricedSpendIsDrawnInTokens(t *testing.T) {
	shop := hooktest.New(t)
	s := logtest.New(shop, "a1").Prompt("List it.")
	s.Next = logtest.Fields{"message.model": "home-grown"}
	s.Run("ls", "cart.ts").Save()
	page := export(shop)["index.html"]
	for _, want := range []string{"Tokens by day", "<dd>unpriced</dd>", `class="block`, "1 request to home-grown"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
}

func TestRecordedLogsOfEveryKind(t *testing.T) {
	shop := hooktest.New(t)
	for from, to := range map[string]string{
		"claude-code/transcripts": "~/.claude/projects/shop", "codex/logs": "~/.codex/sessions",
		"gemini/logs/subagent": "~/.gemini", "pi/logs/basic-fork-compact": "~/.pi/agent",
	} {
		shop.Must(os.CopyFS(shop.Path(to), os.DirFS(logtest.Recorded(from))))
	}
	all := export(shop)
	for _, agent := range []string{"claude", "codex", "gemini", "pi"} {
		if !strings.Contains(all["index.html"], ">"+agent+"</li>") || !strings.Contains(all["index.html"], ">"+agent+"</th>") {
			t.Errorf("the chart's legend or table lacks %s", agent)
		}
	}
	overviews, _ := all.named("session-")
	timelines, _ := all.named("timeline-")
	if !strings.Contains(overviews, `class="mark"`) || !strings.Contains(overviews, ">compaction</span></td>") ||
		!strings.Contains(timelines, `class="compaction"`) || !strings.Contains(timelines, "to subagent") {
		t.Error("no page shows a compaction or a subagent")
	}
}

func TestGrowthIsAlsoATable(t *testing.T) {
	shop := hooktest.New(t)
	s := logtest.New(shop, "a1").Prompt("Count.")
	for i := range 3 {
		s.Run(fmt.Sprint("echo ", i), strings.Repeat("row\n", 500))
	}
	s.Save()
	q := reporttest.QueryAll(shop)
	page, _ := export(shop).named("session-")
	growth := spend.NewReceipt(q, q.History.Sessions[0], false).Growth
	for i, size := range growth {
		if want := fmt.Sprintf(`<tr><td>%d</td><td class="n">%d</td>`, i+1, size); !strings.Contains(strings.ReplaceAll(page, ",", ""), want) {
			t.Errorf("the page lacks %s:\n%s", want, page)
		}
	}
	if len(growth) != 3 {
		t.Errorf("the growth is %v", growth)
	}
}

func TestARootCauseLeadsToItsCall(t *testing.T) {
	shop := hooktest.New(t)
	s := logtest.New(shop, "a1").Prompt("Build it.")
	for i := range 400 {
		s.Run(fmt.Sprint("echo ", i), "")
	}
	s.Fail("make "+strings.Repeat("part ", 60)+"last-part", "error: it broke").Save()
	all := export(shop)
	overview, _ := all.named("session-")
	link := regexp.MustCompile(`href="(timeline-\w+\.2\.html)#call-401"`).FindStringSubmatch(overview)
	if link == nil || !strings.Contains(all[link[1]], "last-part") {
		t.Errorf("the overview does not lead to all of the command:\n%s", overview)
	}
}

func TestOddNamesEachHaveAPage(t *testing.T) {
	shop := hooktest.New(t)
	names := []string{
		"a b.txt", "#1.txt", "100%.txt", "%2e%2e.txt", "what?.txt", "Cart.ts", "cart.ts", "买.go", "שלום/עולם.md", "index.html",
		strings.Repeat("n", 250), strings.Repeat(strings.Repeat("d", 100)+"/", 6) + "deep.txt",
	}
	s := logtest.New(shop, "a1").Prompt("Name them.")
	for i, name := range names {
		s.Create(name, fmt.Sprintf("content %d.\n", i))
		shop.Write(name, fmt.Sprintf("content %d.\n", i))
	}
	s.Create("a  b.txt", "x\n").Create(" ", "x\n").Save()
	all := export(shop)
	all.file(t, "&#34;a  b.txt&#34;")
	all.file(t, "&#34; &#34;")
	for i, name := range names {
		// Where case does not count, the two carts are one file.
		page := all.file(t, path.Base(name))
		if !strings.Contains(page, ">"+name+"</h1>") || shop.Read(name) == fmt.Sprintf("content %d.\n", i) &&
			!strings.Contains(page, fmt.Sprintf(">content %d.<", i)) {
			t.Errorf("the page of %s is another's:\n%s", name, page)
		}
	}
}

func TestAnExportThatFailsChangesNothing(t *testing.T) {
	shop := hooktest.New(t)
	logtest.New(shop, "a1").Prompt("Start.").Run("ls", "cart.ts").Save()
	dir := shop.Path("site")
	run := func(ctx context.Context, log error) error {
		_, err := dashboard.Export(ctx, reporttest.QueryAll(shop), func() (hooklog.StoredLog, error) { return hooklog.StoredLog{}, log }, dir)
		return err
	}
	look := func() map[string]string {
		entries, err := os.ReadDir(dir)
		shop.Must(err)
		found := map[string]string{}
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // a folder has none
			found[entry.Name()] = string(content)
		}
		return found
	}
	shop.Write("site/.enforce-export-1/index.html", "left by one that was killed")
	shop.Must(run(t.Context(), nil))
	if _, left := look()[".enforce-export-1"]; left {
		t.Error("the pages of a killed export are still there")
	}
	logtest.New(shop, "b2").Prompt("Go on.").Run("ls", "cart.ts").Save()
	ended, end := context.WithCancel(t.Context())
	end()
	fails := func(ctx context.Context, why string, log error) {
		before := look()
		if err := run(ctx, log); err == nil || !strings.Contains(err.Error(), why) || !maps.Equal(before, look()) {
			t.Errorf("%s: got %v, and the folder is the same: %t", why, err, maps.Equal(before, look()))
		}
	}
	fails(ended, "canceled", nil)
	fails(t.Context(), "no log", errors.New("no log"))
	shop.Write("site/friction.html", "Mine.")
	fails(t.Context(), "not written by enforce", nil)
}

func TestAPageWaitsOnlyForItsOwnReading(t *testing.T) {
	shop := hooktest.New(t)
	logtest.New(shop, "a1").Prompt("Start.").Create("cart.ts", "export {}\n").Save()
	server, err := dashboard.Listen(t.Context(), dashboard.Source{
		Query: func() (report.Query, error) { return reporttest.QueryAll(shop), nil },
	}, 0)
	shop.Must(err)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() { _ = server.Serve(t.Context()) })

	// The first reading, which is the spend's, stops as it tells of its progress.
	q := reporttest.QueryAll(shop)
	stopped := make(chan struct{})
	resume := make(chan struct{})
	defer close(resume)
	stop := sync.OnceFunc(func() { close(stopped); <-resume })
	q.History.Progress = func(_, _ int64) { stop() }
	running.Go(func() { server.Prepare(q) })
	<-stopped
	for page, want := range map[string]string{"sessions.html": "Start.", "files.html": "cart.ts"} {
		if _, _, body := shop.Fetch(server.URL() + page); !strings.Contains(body, want) {
			t.Errorf("%s lacks %q", page, want)
		}
	}
}

func TestALogWithNoTimesLeavesNoBrokenLink(t *testing.T) {
	shop := hooktest.New(t)
	log := logtest.New(shop, "a1").Prompt("Start.").Create("cart.ts", "export {}\n").Save()
	shop.Must(os.WriteFile(log, []byte(strings.ReplaceAll(shop.Read(log), `"timestamp"`, `"other"`)), 0o600))
	if page := export(shop)["index.html"]; !strings.Contains(page, ">Start.</th>") {
		t.Errorf("the session is not among the costliest:\n%s", page)
	}
}

func TestSavingsSayWhatTheyLeaveOut(t *testing.T) {
	denial := hooklog.StoredEntry{LogEntry: state.LogEntry{Time: time.Now(), Session: "gone", Check: "firewall", Action: "deny", Spared: 9000}}
	if page := export(hooktest.New(t), denial)["decisions.html"]; !strings.Contains(page, "1 decision in sessions whose log was not found") {
		t.Errorf("got:\n%s", page)
	}
}
