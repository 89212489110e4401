package history

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/transcript"
)

// opencodeStore is the source for opencode, which keeps all sessions in one database. A log's Path is that's, "#" and the id.
type opencodeStore struct{}

// messageSize stands for the size of a message with its parts, which is not worth adding up.
const messageSize = 8 << 10

func (opencodeStore) find(getenv func(string) string, home string, complain func(Log, error)) []Log {
	folder := transcript.Folder(getenv("XDG_DATA_HOME"), home, ".local/share") + "/opencode"
	entries, _ := os.ReadDir(folder) // it may never have been run
	var databases []string
	for _, entry := range entries {
		if matched, _ := filepath.Match("opencode*.db", entry.Name()); matched {
			databases = append(databases, folder+"/"+entry.Name())
		}
	}
	if named := disk.Abs(folder, getenv("OPENCODE_DB")); !disk.IsDir(disk.OS{}, named) && disk.Exists(disk.OS{}, named) && !slices.Contains(databases, named) {
		databases = append(databases, named)
	}
	if old := folder + "/storage/message"; databases == nil && disk.IsDir(disk.OS{}, old) {
		complain(Log{Path: old}, errors.New("it is from a version of opencode that had no database yet"))
	}
	var logs []Log
	for _, db := range databases {
		complain(Log{Path: db}, query(db, `
			SELECT id, coalesce(parent_id, ''), directory, time_created, (SELECT count(*) FROM message WHERE session_id = s.id),
				max(time_updated, coalesce((SELECT max(m.time_updated, coalesce((SELECT max(time_updated) FROM part WHERE message_id = m.id), 0))
					FROM message m WHERE session_id = s.id ORDER BY time_created DESC LIMIT 1), 0))
			FROM session s`, func(row *sql.Rows) (bool, error) {
			var log Log
			var created, updated int64
			err := row.Scan(&log.ID, &log.Parent, &log.Dir, &created, &log.Size, &updated)
			log.Path, log.Dir, log.Subagent = db+"#"+log.ID, disk.Clean(log.Dir), log.Parent != ""
			log.Start, log.Updated, log.Size = time.UnixMilli(created), time.UnixMilli(updated), log.Size*messageSize
			if log.Size > 0 {
				logs = append(logs, log)
			}
			return true, err
		}))
	}
	return logs
}

func (opencodeStore) head(log Log) (transcript.Head, error) { return log.Head, nil }

func (opencodeStore) read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error) {
	statement := `SELECT data FROM message WHERE session_id = ?1 ORDER BY time_created, id`
	if detail > transcript.Usage {
		statement = `SELECT coalesce(p.data, m.data) FROM (
				SELECT time_created, id, '' AS part FROM message WHERE session_id = ?1
				UNION ALL SELECT m.time_created, m.id, p.id FROM message m JOIN part p ON p.message_id = m.id WHERE m.session_id = ?1
				ORDER BY 1, 2, 3 LIMIT -1
			) o LEFT JOIN part p ON p.id = o.part LEFT JOIN message m ON m.id = o.id AND o.part = ''`
	}
	d := transcript.Opencode(log.Head, detail, yield)
	at := strings.LastIndexByte(log.Path, '#')
	err := query(log.Path[:at], statement, func(row *sql.Rows) (bool, error) {
		var data string
		err := row.Scan(&data)
		return d.Line(data + "\n"), err
	}, log.Path[at+1:])
	return d.Malformed, err
}
