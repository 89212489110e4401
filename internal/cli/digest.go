package cli

import (
	"context"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/repair"
	"enforce/internal/report"
	"enforce/internal/report/hooklog"
	"enforce/state"
)

func (a *app) digest() *ffcli.Command {
	fs, r := reportFlags("7d")
	return &ffcli.Command{
		ShortUsage: "enforce digest [flags]", FlagSet: fs,
		ShortHelp: "sum up the week, ready to paste",
		LongHelp:  "Prints the spend, what the hooks did, and what that kept out of the context, in Markdown.\n\nExample: enforce digest --all",
		Exec: withoutOperands(func(context.Context) error {
			return runOnLogs(a, r, func(q report.Query) (digestWithRepairs, error) {
				decisions, err := a.decisions(r.all)
				verdicts, unreadable := repair.CurrentVerdicts(q, a.project(), time.Now())
				if unreadable != nil {
					a.warn("%v", unreadable)
				}
				w := digestWithRepairs{hooklog.NewDigest(q, decisions, time.Now()), verdicts}
				if len(w.Repairs) > 0 {
					w.Markdown += "\n### Repairs in this project, as measured\n\n"
				}
				for _, v := range w.Repairs {
					w.Markdown += "- " + q.Secrets().Scrub(v.String()) + "\n"
				}
				return w, err
			}, func(w digestWithRepairs) error {
				a.printf("%s", w.Markdown)
				return a.footer(w.Footer)
			})
		}),
	}
}

// digestWithRepairs is the digest with the verdicts on this project's repairs.
type digestWithRepairs struct {
	hooklog.Digest
	Repairs []repair.Verdict `json:"repairs"`
}

// decisions returns what the hooks logged in this project, or in all.
func (a *app) decisions(all bool) ([]state.LogEntry, error) {
	logged, err := a.readLog(all)
	decisions := make([]state.LogEntry, len(logged))
	for i, e := range logged {
		decisions[i] = e.LogEntry
	}
	return decisions, err
}
