package session

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/disk"
)

// Authorship reads the database in which an agent has recorded who wrote what, and returns that agent too.
func (h *History) Authorship() (agent.Authorship, agent.Descriptor, error) {
	for _, a := range agents.All() {
		tracking := a.Logs.Authorship
		if tracking == nil {
			continue
		}
		db := h.User.Home + "/" + tracking.File
		if !disk.Exists(disk.OS{}, db) {
			const missing = "there is no %s; %s writes it, and for other agents there is `enforce blame`"
			return agent.Authorship{}, a, fmt.Errorf(missing, h.User.Short(db), a.Title)
		}
		recorded, err := tracking.Read(func(table, columns string, each func([]string)) error { return eachRow(db, table, columns, each) })
		if err != nil {
			err = fmt.Errorf("read %s: %w", h.User.Short(db), err)
		}
		return recorded, a, err
	}
	return agent.Authorship{}, agent.Descriptor{}, errors.New("no agent records who wrote what; there is `enforce blame`")
}

// eachRow gives some columns of a table as text. Versions of a client differ in which they have, so one that is missing is "".
func eachRow(db, table, columns string, each func([]string)) error {
	var present []string
	err := queryDatabase(db, "SELECT name FROM pragma_table_info(?)", func(row *sql.Rows) (bool, error) {
		present = append(present, "")
		return true, row.Scan(&present[len(present)-1])
	}, table)
	if err != nil || present == nil {
		return err
	}
	names := strings.Fields(columns)
	values := make([]string, len(names))
	targets := make([]any, len(names))
	for i, name := range names {
		names[i] = "''"
		targets[i] = &values[i]
		if slices.Contains(present, name) {
			names[i] = "coalesce(CAST(" + name + " AS TEXT), '')"
		}
	}
	return queryDatabase(db, "SELECT "+strings.Join(names, ", ")+" FROM "+table, func(row *sql.Rows) (bool, error) {
		err := row.Scan(targets...)
		each(values)
		return true, err
	})
}
