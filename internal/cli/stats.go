package cli

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/activity"
)

func (a *app) stats() *ffcli.Command {
	fs, r := reportFlags("30d")
	idle := 10 * time.Minute
	fs.Func("idle", "a pause longer than `SPAN` is not work (default 10m)", func(value string) (err error) {
		idle, err = parseSpan(value)
		return err
	})
	asCSV := fs.Bool("csv", false, "print CSV")
	build := func(q report.Query) activity.Stats { return activity.NewStats(q, idle) }
	return &ffcli.Command{
		ShortUsage: "enforce stats [--idle SPAN] [--csv] [flags]", FlagSet: fs,
		ShortHelp: "add up the hours worked, by day and project",
		LongHelp: "Active time is when you or an agent did something, and human time the part in which you were\n" +
			"prompting. Sessions that ran side by side count once.\n\nExample: enforce stats --all --since 2027-01-01 --csv",
		Exec: exclusiveWithJSON(r, asCSV, "csv", allSessionsReport(a, r, build, func(s activity.Stats) error {
			if *asCSV {
				return a.statsCSV(s)
			}
			return a.printStats(s, r.from.Time)
		})),
	}
}

func (a *app) printStats(s activity.Stats, since time.Time) error {
	if len(s.Rows) == 0 {
		a.printf("No work was logged since %s.\n", report.Minute(since))
		return a.footer(s.Footer)
	}
	rows := [][]string{{"DAY", "ACTIVE", "HUMAN", "PROMPTS", "SESSIONS", "PROJECT"}}
	add := func(day privacy.Text, w activity.WorkTime, project privacy.Text) {
		rows = append(rows, cells(day, hours(w.Active), hours(w.Human), w.Prompts, w.Sessions, project))
	}
	left := s.Rows
	for _, day := range s.Days {
		projects := 0
		for len(left) > 0 && left[0].Day == day.Day {
			add(day.Day, left[0], left[0].Project)
			left = left[1:]
			projects++
		}
		if projects > 1 {
			add(day.Day, day, "(all, overlaps once)")
		}
	}
	for _, project := range s.Projects {
		add("Total", project, project.Project)
	}
	if len(s.Projects) > 1 {
		add("Total", s.Totals, "(all, overlaps once)")
	}
	if err := a.table(alignRight(rows, 1, 2, 3, 4)); err != nil {
		return err
	}
	return a.footer(s.Footer)
}

func hours(h activity.Hours) string {
	minutes := int(time.Duration(h).Round(time.Minute).Minutes())
	return fmt.Sprintf("%dh%02dm", minutes/60, minutes%60)
}

func (a *app) statsCSV(s activity.Stats) error {
	rows := [][]string{{"day", "project", "active_hours", "human_hours", "prompts", "sessions"}}
	for _, w := range s.Rows {
		active := strconv.FormatFloat(w.Active.Number(), 'f', -1, 64)
		human := strconv.FormatFloat(w.Human.Number(), 'f', -1, 64)
		rows = append(rows, cells(w.Day, csvText(w.Project), active, human, w.Prompts, w.Sessions))
	}
	a.footerToStderr(s.Footer)
	return csv.NewWriter(a.Stdout).WriteAll(rows)
}
