package cli

import (
	"context"
	"flag"
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/doctor"
	"enforce/internal/report"
	"enforce/internal/text"
)

// maxFindings is how many are printed. JSON has them all.
const maxFindings = 20

type doctorFlags struct {
	reportOptions
	targetFlags
	fix, ci  bool
	minScore int
}

func (a *app) doctor() *ffcli.Command {
	fs := flags()
	f := &doctorFlags{reportOptions: reportOptions{readOnly: true}}
	fs.BoolVar(&f.fix, "fix", false, "install the hooks, add the missing rules and write the agents' ignore files")
	fs.BoolVar(&f.dryRun, "dry-run", false, "print the diff of --fix and change nothing")
	fs.BoolVar(&f.followLinks, "follow-links", false, "let --fix change a file that is a link to somewhere outside the project")
	fs.BoolVar(&f.ci, "ci", false, "judge the repository alone, and exit 1 if it scores too low or its settings lack the hooks")
	fs.IntVar(&f.minScore, "min-score", 80, "the lowest `SCORE` that passes --ci (default 80)")
	hookAgentFlag(fs, &f.targetFlags.agents, "the `NAME` of the agent in use, if not those that are found")
	sinceFlag(fs, &f.from, "30d")
	jsonFlag(fs, &f.asJSON)
	return &ffcli.Command{
		ShortUsage: "enforce doctor [--fix [--dry-run]] [--ci [--min-score N]] [flags]", FlagSet: fs,
		ShortHelp: "score this project, and say what to mend first",
		LongHelp: "Reads the repository and its recent sessions, and lists what wastes context or exposes secrets,\n" +
			"the most tokens first. Without --fix it changes nothing.\n\nExample: enforce doctor --fix --dry-run",
		Exec: withoutOperands(func(ctx context.Context) error {
			if f.minScore < 0 || f.minScore > 100 {
				return usageError("--min-score wants a number from 0 to 100")
			}
			fs.Visit(func(given *flag.Flag) { f.ci = f.ci || given.Name == "min-score" })
			f.fix = f.fix || f.dryRun
			return a.runDoctor(ctx, f)
		}),
	}
}

func (a *app) runDoctor(ctx context.Context, f *doctorFlags) error {
	if !f.ci {
		examine := func(q report.Query) (doctor.Report, error) { return a.examineAndFix(ctx, f, &q) }
		return runOnLogs(a, &f.reportOptions, examine, a.printDoctor)
	}
	c, err := a.examineAndFix(ctx, f, nil)
	if err != nil {
		return err
	}
	return exitUnlessPassed(printResult(a, f.asJSON, c, a.printDoctor), c.CI.Passed)
}

func (a *app) examineAndFix(ctx context.Context, f *doctorFlags, logs *report.Query) (doctor.Report, error) {
	request := doctor.Request{
		Dir: a.dir, Getenv: a.Getenv, Secrets: a.secrets(), Logs: logs,
		Agents: f.targetFlags.agents, FollowLinks: f.followLinks, MinScore: f.minScore, DryRun: f.dryRun,
	}
	if f.fix {
		request.Apply = func(plan doctor.FixPlan) error { return a.changeReporter(f.asJSON).applyFix(plan, f.dryRun) }
	}
	return doctor.Run(ctx, request)
}

func (a *app) applyFix(plan doctor.FixPlan, dryRun bool) error {
	apply := a.apply
	if plan.InstallsHooks {
		apply = a.applyWithPrograms
	}
	changed, err := apply(plan.Target, dryRun, plan.Changes...)
	if !changed && !plan.InstallsHooks {
		a.printf("There is nothing that --fix can mend.\n")
	}
	a.printf("\n")
	return err
}

func (a *app) printDoctor(c doctor.Report) error {
	var lost []string
	for _, loss := range c.Lost {
		lost = append(lost, fmt.Sprintf("%s -%d", loss.Kind, loss.Points))
	}
	a.printf("Score: %d/100", c.Score)
	if lost != nil {
		a.printf("  (%s)", strings.Join(lost, ", "))
	}
	basis := text.Count(c.Sessions, "recent session")
	if c.CI != nil {
		basis = "the repository alone"
	}
	a.printf("\n%s, for %s; %s\n", c.Project, strings.Join(c.Agents, ", "), basis)
	var rows [][]string
	for _, f := range c.Findings[:min(len(c.Findings), maxFindings)] {
		tokens, how := text.Tokens(f.Tokens), "measured"
		if f.Tokens == 0 {
			tokens, how = "-", ""
		} else if !f.Measured {
			tokens, how = "~"+tokens, "exposed"
		}
		rows = append(rows, []string{tokens, how, string(f.Kind), f.Summary})
	}
	a.section("Findings, by tokens", alignRight(rows, 0))
	if more := len(c.Findings) - maxFindings; more > 0 {
		a.printf("  and %d more, which --json lists\n", more)
	}
	if c.Bottleneck != "" {
		a.printf("\nBottleneck: %s\n", c.Bottleneck)
	}
	switch {
	case c.Fix != nil && c.Fix.DryRun:
		a.printf("Score now: %d. After --fix it would be: %d\n", c.Fix.Before, c.Fix.After)
	case c.Fix != nil:
		a.printf("Score before: %d. After: %d\n", c.Fix.Before, c.Fix.After)
	}
	if c.CI != nil && c.CI.Passed {
		a.printf("CI: passed; the minimum is %d\n", c.CI.MinScore)
	} else if c.CI != nil {
		a.printf("CI: FAILED: %s\n", strings.Join(c.CI.Failures, "; "))
	}
	return a.footer(c.Footer)
}
