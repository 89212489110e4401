package opencode

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"enforce/internal/disk"
	"enforce/internal/transcript"
)

func listDatabases(getenv func(string) string, home string, report func(path string, err error)) []string {
	folder := transcript.Folder(getenv("XDG_DATA_HOME"), home, ".local/share") + "/opencode"
	entries, _ := os.ReadDir(folder) // it may never have been run
	var databases []string
	for _, entry := range entries {
		if matched, _ := filepath.Match("opencode*.db", entry.Name()); matched {
			databases = append(databases, folder+"/"+entry.Name())
		}
	}
	named := disk.Abs(folder, getenv("OPENCODE_DB"))
	if disk.Exists(disk.OS{}, named) && !disk.IsDir(disk.OS{}, named) && !slices.Contains(databases, named) {
		databases = append(databases, named)
	}
	old := folder + "/storage/message"
	if databases == nil && disk.IsDir(disk.OS{}, old) {
		report(old, errors.New("it is from a version of opencode that had no database yet"))
	}
	return databases
}

const sessionsQuery = `
	SELECT id, coalesce(parent_id, ''), directory, time_created, (SELECT count(*) FROM message WHERE session_id = s.id),
		max(time_updated, coalesce((SELECT max(m.time_updated, coalesce((SELECT max(time_updated) FROM part WHERE message_id = m.id), 0))
			FROM message m WHERE session_id = s.id ORDER BY time_created DESC LIMIT 1), 0))
	FROM session s`

// linesQuery selects the data of each message, followed by that of its parts unless only the usage is wanted.
func linesQuery(detail transcript.Detail) string {
	if detail == transcript.Usage {
		return `SELECT data FROM message WHERE session_id = ?1 ORDER BY time_created, id`
	}
	return `SELECT coalesce(p.data, m.data) FROM (
			SELECT time_created, id, '' AS part FROM message WHERE session_id = ?1
			UNION ALL SELECT m.time_created, m.id, p.id FROM message m JOIN part p ON p.message_id = m.id WHERE m.session_id = ?1
			ORDER BY 1, 2, 3 LIMIT -1
		) o LEFT JOIN part p ON p.id = o.part LEFT JOIN message m ON m.id = o.id AND o.part = ''`
}
