package history

import (
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"enforce/internal/disk"
)

// Lines counts those that were added and deleted.
type Lines struct {
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
}

// ScoredCommit is a commit whose lines Cursor has shared out.
type ScoredCommit struct {
	Hash, Branch, Message  string
	Time                   time.Time
	All, Agent, Tab, Human Lines
}

// TrackedFile is a file that Cursor's agent wrote or deleted. Its Path may be relative to a repository that is not named.
type TrackedFile struct {
	Path, Session, Model string
	Time                 time.Time
	Deleted              bool
}

// Tracking is what Cursor has recorded of who wrote what.
type Tracking struct {
	Commits []ScoredCommit
	Files   []TrackedFile
}

// Tracking reads Cursor's tracking database.
func (h *History) Tracking() (t Tracking, err error) {
	db := h.User.Home + "/.cursor/ai-tracking/ai-code-tracking.db"
	if !disk.Exists(disk.OS{}, db) {
		return t, fmt.Errorf("there is no %s; Cursor writes it, and for other agents there is `enforce blame`", h.User.Short(db))
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("read %s: %w", h.User.Short(db), err)
		}
	}()
	const counts = "linesAdded linesDeleted composerLinesAdded composerLinesDeleted tabLinesAdded tabLinesDeleted humanLinesAdded humanLinesDeleted"
	if err := eachRow(db, "scored_commits", "commitHash branchName commitMessage commitDate scoredAt "+counts, func(row []string) {
		c := ScoredCommit{Hash: row[0], Branch: row[1], Message: row[2], Time: firstTime(row[3], row[4])}
		for i, lines := range [...]*Lines{&c.All, &c.Agent, &c.Tab, &c.Human} {
			lines.Added, _ = strconv.Atoi(row[5+2*i]) // none, in a commit that is not scored yet
			lines.Deleted, _ = strconv.Atoi(row[6+2*i])
		}
		if strings.Join(row[5:], "") != "" {
			t.Commits = append(t.Commits, c)
		}
	}); err != nil {
		return t, err
	}
	for _, table := range [...]struct {
		name, file, when string
	}{{"tracked_file_content", "gitPath", "createdAt"}, {"ai_code_hashes", "fileName", "createdAt"}, {"ai_deleted_files", "gitPath", "deletedAt"}} {
		if err := eachRow(db, table.name, table.file+" conversationId model source "+table.when, func(row []string) {
			if row[0] != "" && row[3] != "tab" && row[3] != "human" {
				t.Files = append(t.Files, TrackedFile{row[0], row[1], row[2], firstTime(row[4]), table.when == "deletedAt"})
			}
		}); err != nil {
			return t, err
		}
	}
	return t, nil
}

// eachRow gives some columns of a table as text. Versions of Cursor differ in which they have, so one that is missing is "".
func eachRow(db, table, columns string, each func([]string)) error {
	var present []string
	if err := query(db, "SELECT name FROM pragma_table_info(?)", func(row *sql.Rows) (bool, error) {
		present = append(present, "")
		return true, row.Scan(&present[len(present)-1])
	}, table); err != nil || present == nil {
		return err
	}
	names := strings.Fields(columns)
	values, targets := make([]string, len(names)), make([]any, len(names))
	for i, name := range names {
		names[i], targets[i] = "''", &values[i]
		if slices.Contains(present, name) {
			names[i] = "coalesce(CAST(" + name + " AS TEXT), '')"
		}
	}
	return query(db, "SELECT "+strings.Join(names, ", ")+" FROM "+table, func(row *sql.Rows) (bool, error) {
		err := row.Scan(targets...)
		each(values)
		return true, err
	})
}

// firstTime reads the first of the values that is a time: as git prints one, as RFC 3339, or in milliseconds.
func firstTime(values ...string) time.Time {
	for _, value := range values {
		if n, err := strconv.ParseInt(value, 10, 48); err == nil {
			return time.UnixMilli(n)
		}
		for _, layout := range [...]string{"Mon Jan 2 15:04:05 2006 -0700", time.RFC3339} {
			if t, err := time.Parse(layout, value); err == nil {
				return t
			}
		}
	}
	return time.Time{}
}
