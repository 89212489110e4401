package cli

import (
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report"
	"enforce/internal/report/explain"
	"enforce/internal/text"
)

// maxIssues is how many of each kind are printed. More would crowd an instruction file.
const maxIssues = 15

func (a *app) friction() *ffcli.Command {
	fs, r := reportFlags("14d")
	return &ffcli.Command{
		ShortUsage: "enforce friction [flags]", FlagSet: fs,
		ShortHelp: "turn failures that recur into lines for AGENTS.md",
		LongHelp: "Finds the failures and the waste that recur in two or more sessions, each with the command that\n" +
			"then worked where the log shows one.\n\nExample: enforce friction --since 30d",
		Exec: allSessionsReport(a, r, explain.NewFriction, a.printFriction),
	}
}

func (a *app) printFriction(f explain.Friction) error {
	a.printf("%s since %s\n", text.Count(f.Sessions, "session"), report.Minute(f.Since))
	if len(f.Failures)+len(f.Waste)+len(f.Varying) == 0 {
		a.printf("Nothing recurs in two or more.\n")
	}
	a.printIssues("Failures that recur", f.Failures)
	a.printIssues("Waste that recurs", f.Waste)
	var varying []string
	for _, s := range f.Varying[:min(len(f.Varying), maxIssues)] {
		varying = append(varying, fmt.Sprintf("%s (%s)", s.Subject, text.Count(len(s.Sessions), "session")))
	}
	if len(varying) > 0 {
		a.printf("\nAlso failing in several sessions, but each time with another error: %s\n", strings.Join(varying, ", "))
	}
	return a.footer(f.Footer)
}

func (a *app) printIssues(title string, issues []explain.RecurringIssue) {
	if len(issues) > 0 {
		a.printf("\n## %s\n\n", title)
	}
	for _, s := range issues[:min(len(issues), maxIssues)] {
		a.printf("%s\n", s.Line)
	}
	if len(issues) > maxIssues {
		a.printf("\n(%d more with --json)\n", len(issues)-maxIssues)
	}
}
