package cli

import (
	"context"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report"
	"enforce/state"
)

func (a *app) digest() *ffcli.Command {
	fs, r := reportFlags("7d")
	return &ffcli.Command{
		Name: "digest", ShortUsage: "enforce digest [flags]", FlagSet: fs,
		ShortHelp: "sum up the week, ready to paste",
		LongHelp:  "Prints the spend, what the hooks did, and what that kept out of the context, in Markdown.\n\nExample: enforce digest --all",
		Exec: func(_ context.Context, args []string) error {
			if err := noOperands(args); err != nil {
				return err
			}
			return runReport(a, r, func(q report.Query) (report.Digest, error) {
				logged, err := a.readLog(r.all)
				decisions := make([]state.Entry, len(logged))
				for i, e := range logged {
					decisions[i] = e.Entry
				}
				return q.Digest(decisions, time.Now()), err
			}, func(d report.Digest) error {
				a.printf("%s", d.Markdown)
				return a.footer(d.Footer)
			})
		},
	}
}
