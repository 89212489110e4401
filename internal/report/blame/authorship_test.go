package blame_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/report/blame"
	"enforce/internal/reporttest"
)

func TestAuthorship(t *testing.T) {
	shop := hooktest.New(t)
	_, err := blame.NewAuthorship(t.Context(), reporttest.Query(shop))
	if err == nil || !strings.Contains(err.Error(), "there is no ~/.cursor/ai-tracking") {
		t.Error(err)
	}
	shop.Write("old.ts", "")
	shop.Write("cart.ts", "")
	shop.Git("init", "-q")
	shop.Git("add", ".")
	shop.Git("commit", "-qm", "start")
	shop.Git("rm", "-q", "old.ts")
	shop.Git("commit", "-qm", "remove")
	reporttest.Database(shop, "~/.cursor/ai-tracking/ai-code-tracking.db", strings.ReplaceAll(`
		CREATE TABLE scored_commits (commitHash TEXT, branchName TEXT, scoredAt INTEGER, `+
		`linesAdded INTEGER, tabLinesAdded INTEGER, composerLinesAdded INTEGER,
			composerLinesDeleted INTEGER, humanLinesAdded INTEGER, commitMessage TEXT, commitDate TEXT);
		INSERT INTO scored_commits VALUES ('HEAD', 'main', 1, 20, 2, 10, 3, 5, 'remove', 'Wed Mar 4 14:52:36 2026 +0530'), `+
		`('HEAD', 'next', 1, 20, 2, 10, 3, 5, 'remove', 'Wed Mar 4 14:52:36 2026 +0530'),
			('abc123', 'main', 1775000000000, 7, 0, 7, 0, 0, 'elsewhere', NULL), ('def456', 'main', `+
		`1775000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
		CREATE TABLE ai_code_hashes (hash TEXT, source TEXT, fileName TEXT, conversationId TEXT, model TEXT, createdAt INTEGER);
		INSERT INTO ai_code_hashes VALUES ('1', 'composer', 'cart.ts', 'x', 'auto', 5), ('2', 'tab', '.enforce', `+
		`NULL, NULL, 6), ('3', 'composer', '/elsewhere/a.ts', 'y', 'auto', 7);
		CREATE TABLE ai_deleted_files (gitPath TEXT, conversationId TEXT, deletedAt INTEGER);
		INSERT INTO ai_deleted_files VALUES ('old.ts', 'x', 8), ('other.ts', 'y', 9);`, "HEAD", strings.TrimSpace(shop.Git("rev-parse", "HEAD"))))
	for all, want := range map[bool]string{
		false: "1 {{10 3} {2 0} {5 0} {20 0}} 1 1 cart.ts old.ts 2026-03-04",
		true:  "2 {{17 3} {2 0} {5 0} {27 0}} 2 2 /elsewhere/a.ts other.ts 2026-03-31",
	} {
		q := reporttest.Query(shop)
		q.All = all
		a, err := blame.NewAuthorship(t.Context(), q)
		shop.Must(err)
		got := fmt.Sprintln(len(a.Commits), a.Totals, len(a.Written), len(a.Deleted), a.Written[0].Path,
			a.Deleted[0].Path, a.Commits[0].Time.UTC().Format(time.DateOnly))
		if got != want+"\n" {
			t.Errorf("\n got %swant %s", got, want)
		}
	}
}
