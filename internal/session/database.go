package session

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"enforce/internal/disk"
	"enforce/internal/transcript"
)

// queryDatabase gives each row of a query on another program's database, which it opens
// read-only. Such a database holds login tokens too, so a query names what it needs.
func queryDatabase(path, statement string, each func(*sql.Rows) (more bool, err error), args ...any) error {
	// A reader would leave two files beside a database that is not in use, unless told that nothing will change it.
	options := "mode=ro&_pragma=busy_timeout(2000)"
	if !disk.Exists(disk.OS{}, path+"-wal") && !disk.Exists(disk.OS{}, path+"-journal") {
		options += "&immutable=1"
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/"), RawQuery: options}).String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(context.Background(), statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for more := true; more && err == nil && rows.Next(); {
		more, err = each(rows)
	}
	return errors.Join(err, rows.Err())
}

// databaseSource is the [Source] for an agent that keeps all sessions in one database.
// A log's Path is the database's path, "#" and the session's id.
type databaseSource struct{ agentLocation }

// messageSize is a guess at the size of a message, since adding up the true sizes is slow.
const messageSize = 8 << 10

func (s *databaseSource) Logs(unreadable func(path string, err error)) []Log {
	var logs []Log
	owner := agentOf(s.agent)
	layout := s.agent.Logs.Database
	for _, db := range layout.Files(s.getenv, s.home, unreadable) {
		err := queryDatabase(db, layout.SessionsQuery, func(row *sql.Rows) (bool, error) {
			log, err := scanSession(db, row)
			log.Agent = owner
			if log.Size > 0 {
				logs = append(logs, log)
			}
			return true, err
		})
		if err != nil {
			unreadable(db, err)
		}
	}
	return logs
}

func scanSession(db string, row *sql.Rows) (Log, error) {
	var head transcript.Head
	var created, updated, messages int64
	err := row.Scan(&head.ID, &head.Parent, &head.Dir, &created, &messages, &updated)
	head.Dir = disk.Clean(head.Dir)
	head.Subagent = head.Parent != ""
	head.Start = time.UnixMilli(created)
	return Log{Head: head, Path: db + "#" + head.ID, Size: messages * messageSize, Updated: time.UnixMilli(updated)}, err
}

func (*databaseSource) Head(log Log) (transcript.Head, error) { return log.Head, nil }

func (s *databaseSource) Read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error) {
	layout := s.agent.Logs.Database
	d := layout.NewDecoder(log.Head, detail, yield)
	at := strings.LastIndexByte(log.Path, '#')
	err := queryDatabase(log.Path[:at], layout.LinesQuery(detail), func(row *sql.Rows) (bool, error) {
		var data string
		err := row.Scan(&data)
		return d.Line(data + "\n"), err
	}, log.Path[at+1:])
	return d.Malformed, err
}
