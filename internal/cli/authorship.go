package cli

import (
	"context"
	"fmt"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/hooks/agent"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/blame"
)

func (a *app) authorship() *ffcli.Command {
	fs, r := reportFlagsWithoutAgent("")
	return &ffcli.Command{
		ShortUsage: "enforce authorship [flags]", FlagSet: fs,
		ShortHelp: "split commits into agent, tab and human lines, by Cursor's record",
		LongHelp: "Shows who wrote the lines of each commit, and the files that the agent wrote and deleted, from\n" +
			"Cursor's tracking database.\n\nExample: enforce authorship --since 30d",
		Exec: withoutOperands(func(ctx context.Context) error {
			return runReport(a, r, func(q report.Query) (blame.Authorship, error) { return blame.NewAuthorship(ctx, q) }, a.printAuthorship)
		}),
	}
}

func (a *app) printAuthorship(r blame.Authorship) error {
	row := func(name, when privacy.Text, s blame.LinesByAuthor, subject privacy.Text) []string {
		row := cells(name, when)
		for _, lines := range [...]agent.LineCounts{s.Agent, s.Tab, s.Human} {
			row = append(row, fmt.Sprintf("+%d -%d", lines.Added, lines.Deleted))
		}
		share := ""
		if added := s.Agent.Added + s.Tab.Added + s.Human.Added; added > 0 {
			share = fmt.Sprintf("%.0f%%", 100*float64(s.Agent.Added+s.Tab.Added)/float64(added))
		}
		return append(row, share, subject.String())
	}
	rows := [][]string{{"COMMIT", "DATE", "AGENT", "TAB", "HUMAN", "ADDED BY AI", "SUBJECT"}}
	for _, c := range r.Commits {
		rows = append(rows, row(c.Hash[:min(len(c.Hash), 10)], report.Minute(c.Time), c.LinesByAuthor, c.Subject.Clip(60)))
	}
	if len(r.Commits) == 0 {
		a.printf("Cursor has scored no commit.\n")
	} else {
		rows = append(rows, row("Total", "", r.Totals, ""))
		if err := a.table(alignRight(rows, 2, 3, 4, 5)); err != nil {
			return err
		}
	}
	files := func(touched []blame.AgentFile) (rows [][]string) {
		for _, f := range touched {
			rows = append(rows, cells(report.Minute(f.Time), f.Path, f.Model))
		}
		return rows
	}
	a.section("Files that the agent wrote", files(r.Written))
	a.section("Files that it deleted", files(r.Deleted))
	return a.footer(r.Footer)
}
