package cli

import (
	"context"
	"strconv"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report"
	"enforce/internal/report/backtest"
	"enforce/internal/text"
)

func (a *app) backtest() *ffcli.Command {
	fs, r := reportFlags("")
	return &ffcli.Command{
		ShortUsage: "enforce backtest [flags]", FlagSet: fs,
		ShortHelp: "show what the hooks would have done to past sessions",
		LongHelp: "Plays your past sessions to the checks that the hooks run, under today's policy, or before you\n" +
			"install under the default one. It changes nothing.\n\nExample: enforce backtest --all --since 30d",
		Exec: withoutOperands(func(ctx context.Context) error {
			return runReport(a, r, func(q report.Query) (backtest.Report, error) { return backtest.Run(ctx, q), nil }, a.printBacktest)
		}),
	}
}

func (a *app) printBacktest(b backtest.Report) error {
	policy := "today's policy"
	if b.OnDefaults == b.Sessions {
		policy = "the default policy"
	} else if b.OnDefaults > 0 {
		policy += " (the default one for " + strconv.Itoa(b.OnDefaults) + ")"
	}
	a.printf("%s in %s, under %s\n", text.Count(b.Calls, "call"), text.Count(b.Sessions, "session"), policy)
	var verdicts, tallies, unjudged [][]string
	for _, v := range b.Decisions {
		what := (v.Call.Clip(80) + ": " + v.Detail.TrimPrefix("enforce: ")).TrimPrefix(": ")
		verdicts = append(verdicts, cells(report.Minute(v.Time), v.Short, v.Action, v.Check, what))
	}
	a.section("What the hooks would have done", verdicts)
	for _, t := range b.Tallies {
		tallies = append(tallies, cells(t.Name(), t.Count, text.Size(t.KeptOut)))
	}
	a.section("In all (how often, and the bytes kept out less the hooks' own text)", alignRight(tallies, 1, 2))
	if len(b.Decisions) == 0 && b.Calls > 0 {
		a.printf("\nThe hooks would have done nothing.\n")
	} else if b.Calls > 0 {
		a.printf("\nKept out: %s of %s of results.", text.Size(b.KeptOut), text.Size(b.Bytes))
		if b.EditedLater > 0 {
			a.printf(" %s of that is from files that were edited later.", text.Size(b.EditedLater))
		}
		a.printf("\n")
	}
	for _, u := range b.Unjudged {
		unjudged = append(unjudged, cells(text.Count(u.Calls, "call"), u.Reason))
	}
	a.section("Could not be judged in full", unjudged)
	return a.footer(b.Footer)
}
