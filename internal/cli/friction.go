package cli

import (
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report"
	"enforce/internal/report/explain"
	"enforce/internal/text"
)

// maxSnags is how many lines of each kind are worth an instruction file's room.
const maxSnags = 15

func (a *app) friction() *ffcli.Command {
	fs, r := reportFlags("14d")
	return &ffcli.Command{
		ShortUsage: "enforce friction [flags]", FlagSet: fs,
		ShortHelp: "turn failures that recur into lines for AGENTS.md",
		LongHelp: "Finds the failures and the waste that recur in two or more sessions, each with the command that\n" +
			"then worked where the log shows one.\n\nExample: enforce friction --since 30d",
		Exec: wholeReport(a, r, explain.NewFriction, a.printFriction),
	}
}

func (a *app) printFriction(f explain.Friction) error {
	a.printf("%s since %s\n", text.Count(f.Sessions, "session"), report.Minute(f.Since))
	if len(f.Failures)+len(f.Waste)+len(f.Varying) == 0 {
		a.printf("Nothing recurs in two or more.\n")
	}
	a.snags("Failures that recur", f.Failures)
	a.snags("Waste that recurs", f.Waste)
	var varying []string
	for _, s := range f.Varying[:min(len(f.Varying), maxSnags)] {
		varying = append(varying, fmt.Sprintf("%s (%s)", s.Subject, text.Count(len(s.Sessions), "session")))
	}
	if len(varying) > 0 {
		a.printf("\nAlso failing in several sessions, but each time with another error: %s\n", strings.Join(varying, ", "))
	}
	return a.footer(f.Footer)
}

func (a *app) snags(title string, snags []explain.RecurringIssue) {
	if len(snags) > 0 {
		a.printf("\n## %s\n\n", title)
	}
	for _, s := range snags[:min(len(snags), maxSnags)] {
		a.printf("%s\n", s.Line)
	}
	if len(snags) > maxSnags {
		a.printf("\n(%d more with --json)\n", len(snags)-maxSnags)
	}
}
