// Package reporttest sets up a report's query as the command line would in a scratch project,
// and has what the reports' tests share.
package reporttest

import (
	"database/sql"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"enforce/internal/disk"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/prices"
	"enforce/internal/report"
	"enforce/internal/report/live"
	"enforce/internal/session"
	"enforce/policy"
)

// Query covers the project's sessions that have been saved so far.
func Query(shop *hooktest.ScratchProject) report.Query {
	shop.T.Helper()
	h, err := session.Open(&session.Scrubbers{Getenv: shop.Getenv})
	shop.Must(err)
	list, err := prices.Load(disk.OS{}, h.User.Config)
	shop.Must(err)
	return report.Query{History: h, Prices: list, Project: h.Tree(shop.Root)}
}

// QueryAll covers those of every project.
func QueryAll(shop *hooktest.ScratchProject) report.Query {
	shop.T.Helper()
	q := Query(shop)
	q.All = true
	return q
}

// SaveAndQuery saves a session, and returns it with a query that covers it.
func SaveAndQuery(s *logtest.Session) (report.Query, *session.Session) {
	s.Shop.T.Helper()
	s.Save()
	q := Query(s.Shop)
	found, err := q.Session(s.ID[:8])
	s.Shop.Must(err)
	return q, found
}

// Near reports whether two amounts differ only by rounding.
func Near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

// FailingTest is the output of a failed go test.
const FailingTest = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: want 3\nFAIL\n"

// Watch takes a snapshot of every project's sessions.
func Watch(w *live.Watcher, shop *hooktest.ScratchProject) live.Snapshot {
	return w.Look(QueryAll(shop), policy.DefaultConfig(), nil)
}

// Recorded returns a shop whose home folder has some recorded logs in their agent's place.
func Recorded(t *testing.T, logs string) *hooktest.ScratchProject {
	t.Helper()
	shop := hooktest.New(t)
	if agent, name, _ := strings.Cut(logs, "/"); agent == "opencode" {
		shop.Must(Database(shop, "~/.local/share/opencode/opencode.db", "PRAGMA journal_mode=WAL;"+
			shop.Read(logtest.Recorded("opencode/logs/opencode.sql"))).Close())
	} else {
		home := map[string]string{"gemini": ".gemini", "pi": ".pi/agent", "prism": ".prism/agent"}[agent]
		shop.Must(os.CopyFS(shop.Path("~/"+home), os.DirFS(logtest.Recorded(strings.Replace(agent, "prism", "pi", 1)+"/logs/"+name))))
	}
	return shop
}

// Database makes an SQLite file in the shop, and leaves it open.
func Database(shop *hooktest.ScratchProject, name, statements string) *sql.DB {
	shop.T.Helper()
	shop.Must(os.MkdirAll(filepath.Dir(shop.Path(name)), 0o755))
	db, err := sql.Open("sqlite", shop.Path(name))
	shop.Must(err)
	shop.T.Cleanup(func() { shop.Must(db.Close()) })
	_, err = db.ExecContext(shop.T.Context(), statements)
	shop.Must(err)
	return db
}
