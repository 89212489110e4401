package cli

import (
	"path"
	"slices"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report"
	"enforce/internal/report/spend"
)

func (a *app) sessions() *ffcli.Command {
	fs, r := reportFlags("")
	return &ffcli.Command{
		ShortUsage: "enforce sessions [flags]", FlagSet: fs,
		ShortHelp: "list the agents' sessions",
		LongHelp:  "Lists this project's sessions, the latest last, from the agents' own logs.\n\nExample: enforce sessions --all --since 7d",
		Exec: allSessionsReport(a, r, spend.ListSessions, func(list spend.SessionList) error {
			if len(list.Sessions) == 0 {
				a.printf("There are no sessions.\n")
				return a.footer(list.Footer)
			}
			rows := [][]string{{"ID", "AGENT", "STARTED", "CALLS", "FAILED", "COST", "PROJECT", "FIRST PROMPT"}}
			for _, s := range slices.Backward(list.Sessions) {
				project := path.Base(s.Project.String())
				row := cells(s.Short, s.Agent, report.Minute(s.Start), s.Calls, s.Failures, s.Cost, project, s.FirstPrompt.Clip(60))
				rows = append(rows, row)
				if s.LacksResults {
					row[4], row[5] = "?", "?"
				}
			}
			for i := range rows {
				if !r.all {
					rows[i] = slices.Delete(rows[i], 6, 7)
				}
			}
			if err := a.table(alignRight(rows, 3, 4, 5)); err != nil {
				return err
			}
			return a.footer(list.Footer)
		}),
	}
}
