package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"enforce/internal/redact"
	"enforce/internal/text"
)

// printf writes a result. What it quotes from files and logs cannot steer the terminal.
func (a *app) printf(format string, args ...any) {
	if _, err := fmt.Fprint(a.Stdout, text.Plain(fmt.Sprintf(format, args...))); err != nil {
		a.unwritten = err
	}
}

func (a *app) table(rows [][]string) error {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, text.Plain(strings.Join(row, "\t")))
	}
	err := w.Flush()
	var trimmed []byte // of the padding before an empty last cell
	for line := range strings.Lines(out.String()) {
		trimmed = append(append(trimmed, strings.TrimRight(line, " \n")...), '\n')
	}
	_, writeErr := a.Stdout.Write(trimmed)
	return errors.Join(err, writeErr)
}

func (a *app) json(report any) error {
	encoder := json.NewEncoder(a.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// warn tells of something that went wrong. What it quotes is made safe as a result is, and redacted.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.Stderr, "enforce:", redact.String(text.Plain(fmt.Sprintf(format, args...))))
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
