package cli

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/spend"
	"enforce/internal/text"
)

func (a *app) usage() *ffcli.Command {
	fs, r := reportFlags("")
	by := spend.ByDay
	fs.Func("by", "add up by `KEY`: "+strings.ReplaceAll(spend.Groupings, " ", ", ")+" (default day)", func(value string) error {
		by = spend.Grouping(strings.ToLower(value))
		if !text.Listed(spend.Groupings, string(by)) {
			return fmt.Errorf("want one of %s", strings.ReplaceAll(spend.Groupings, " ", ", "))
		}
		return nil
	})
	asCSV := fs.Bool("csv", false, "print CSV")
	build := func(q report.Query) spend.Usage { return spend.NewUsage(q, by) }
	return &ffcli.Command{
		ShortUsage: "enforce usage [--by day|session|model|project|agent] [flags]", FlagSet: fs,
		ShortHelp: "add up tokens and dollars",
		LongHelp: "Counts each request once, with those of subagents and compaction. Dollars are at the API's list\n" +
			"prices, whatever your plan.\n\nExample: enforce usage --all --by model --since 30d",
		Exec: exclusiveWithJSON(r, asCSV, "csv", allSessionsReport(a, r, build, func(u spend.Usage) error {
			if *asCSV {
				return a.usageCSV(u)
			}
			return a.printUsage(u)
		})),
	}
}

func (a *app) printUsage(u spend.Usage) error {
	if len(u.Rows) == 0 {
		a.printf("No request was made.\n")
		return a.footer(u.Footer)
	}
	u.Totals.Key = "Total"
	rows := [][]string{{strings.ToUpper(string(u.By)), "REQUESTS", "INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT", "COST", "CACHING SAVED"}}
	for _, s := range append(u.Rows, u.Totals) {
		rows = append(rows, cells(
			s.Key, s.Requests, text.Tokens(s.Input), text.Tokens(s.CacheRead), text.Tokens(s.CacheWrite), text.Tokens(s.Output), s.Cost, s.Saved,
		))
	}
	if err := a.table(alignRight(rows, 1, 2, 3, 4, 5, 6, 7)); err != nil {
		return err
	}
	return a.footer(u.Footer)
}

func (a *app) usageCSV(u spend.Usage) error {
	rows := [][]string{{
		string(u.By), "requests", "input", "cache_read", "cache_write", "output", "cost_usd", "cache_saved_usd", "unpriced_requests",
	}}
	for _, s := range u.Rows {
		row := cells(csvText(s.Key))
		for _, n := range [...]int{s.Requests, s.Input, s.CacheRead, s.CacheWrite, s.Output} {
			row = append(row, strconv.Itoa(n))
		}
		rows = append(rows, append(row, s.Cost.Number(), s.Saved.Number(), strconv.Itoa(s.Unpriced)))
	}
	a.footerToStderr(u.Footer)
	return csv.NewWriter(a.Stdout).WriteAll(rows)
}

// csvText keeps a spreadsheet from taking text for a formula.
func csvText(s privacy.Text) privacy.Text {
	if text.HasAnyPrefix(s.String(), "=", "+", "-", "@") {
		return "'" + s
	}
	return s
}
