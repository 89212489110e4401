package cli

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"enforce/internal/text"
)

// shown makes a part of a result safe to print: it has no secret, and cannot steer the terminal.
func (a *app) shown(s string) string {
	if a.verbatim {
		return text.Plain(s)
	}
	return a.secrets().Scrub(s).String()
}

// printf writes a result.
func (a *app) printf(format string, args ...any) {
	if _, err := fmt.Fprint(a.Stdout, a.shown(fmt.Sprintf(format, args...))); err != nil {
		a.unwritten = err
	}
}

// cells makes a table's row of text, numbers and costs.
func cells(values ...any) []string {
	row := make([]string, len(values))
	for i, value := range values {
		row[i] = fmt.Sprint(value)
	}
	return row
}

func (a *app) table(rows [][]string) error {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		shown := make([]string, len(row))
		for i, cell := range row {
			shown[i] = a.shown(cell)
		}
		fmt.Fprintln(w, strings.Join(shown, "\t"))
	}
	err := w.Flush()
	var trimmed []byte // of the padding before an empty last cell
	for line := range strings.Lines(out.String()) {
		trimmed = append(append(trimmed, strings.TrimRight(line, " \n")...), '\n')
	}
	_, writeErr := a.Stdout.Write(trimmed)
	return errors.Join(err, writeErr)
}

// warn tells of something that went wrong. What it quotes is scrubbed.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.Stderr, "enforce:", a.secrets().Scrub(fmt.Sprintf(format, args...)))
}

// section prints rows under a title, if there are any.
func (a *app) section(title string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	a.printf("\n%s\n", title)
	for _, row := range rows {
		row[0] = "  " + row[0]
	}
	_ = a.table(rows) // output that is closed fails the printf above too
}

// alignRight pads the cells of some columns on the left.
func alignRight(rows [][]string, columns ...int) [][]string {
	for _, column := range columns {
		width := 0
		for _, row := range rows {
			width = max(width, len(row[column]))
		}
		for _, row := range rows {
			row[column] = fmt.Sprintf("%*s", width, row[column])
		}
	}
	return rows
}

func clock(t time.Time) string { return t.Local().Format(time.TimeOnly) }

// result prints a report as JSON, or else through show.
func result[T any](a *app, asJSON bool, made T, show func(T) error) error {
	if asJSON {
		return a.json(made)
	}
	return show(made)
}

// verdictCode makes a verb that has printed its result exit 1 if that is a no.
func verdictCode(err error, passed bool) error {
	if err == nil && !passed {
		return exitCode(1)
	}
	return err
}
