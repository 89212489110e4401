package cli

import (
	"os"

	"golang.org/x/term"

	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"enforce/internal/text"
)

// printable makes a part of a result safe to print: it has no secret, and cannot steer the terminal.
func (a *app) printable(s string) string {
	if a.verbatim {
		return text.Plain(s)
	}
	return a.secrets().Scrub(s).String()
}

// printf writes a result.
func (a *app) printf(format string, args ...any) {
	if _, err := fmt.Fprint(a.Stdout, a.printable(fmt.Sprintf(format, args...))); err != nil {
		a.writeErr = err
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
		safe := make([]string, len(row))
		for i, cell := range row {
			safe[i] = a.printable(cell)
		}
		fmt.Fprintln(w, strings.Join(safe, "\t"))
	}
	err := w.Flush()
	var trimmed []byte // of the padding before an empty last cell
	for line := range strings.Lines(out.String()) {
		trimmed = append(trimmed, strings.TrimRight(line, " \n")...)
		trimmed = append(trimmed, '\n')
	}
	_, writeErr := a.Stdout.Write(trimmed)
	return errors.Join(err, writeErr)
}

// warn prints a problem to stderr. What it quotes is scrubbed.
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

func timeOfDay(t time.Time) string { return t.Local().Format(time.TimeOnly) }

// printResult prints a report as JSON, or else through show.
func printResult[T any](a *app, asJSON bool, made T, show func(T) error) error {
	if asJSON {
		return a.json(made)
	}
	return show(made)
}

// exitUnlessPassed takes the error of printing a result, and makes the verb exit 1 if its test was not passed.
func exitUnlessPassed(err error, passed bool) error {
	if err == nil && !passed {
		return exitCode(1)
	}
	return err
}

// asTerminal returns a stream as a file if it is a terminal, or else nil.
func asTerminal(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}
