package history

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"enforce/internal/disk"
)

// query gives each row of a query on another program's database, which it opens
// read-only. Such a database holds login tokens too, so a query names what it needs.
func query(path, statement string, each func(*sql.Rows) (more bool, err error), args ...any) error {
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
