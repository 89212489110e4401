package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/doctor"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/activity"
	"enforce/internal/text"
	"enforce/policy"
)

// maxFindings is how many are printed. JSON has them all.
const maxFindings = 20

type doctorFlags struct {
	reporting
	scope
	fix, ci  bool
	minScore int
}

// checkup is the doctor's report, with what --fix and --ci add.
type checkup struct {
	doctor.Report
	Fix *fixed `json:"fix,omitempty"`
	CI  *gate  `json:"ci,omitempty"`
}

type fixed struct {
	DryRun bool     `json:"dry_run"`
	Before int      `json:"score_before"`
	After  int      `json:"score_after"`
	Files  []string `json:"files"`
}

type gate struct {
	Passed   bool     `json:"passed"`
	MinScore int      `json:"min_score"`
	Failures []string `json:"failures"`
}

func (a *app) doctor() *ffcli.Command {
	fs, f := flags(), &doctorFlags{reporting: reporting{readOnly: true}}
	fs.BoolVar(&f.fix, "fix", false, "install the hooks, add the missing rules and write the agents' ignore files")
	fs.BoolVar(&f.dryRun, "dry-run", false, "print the diff of --fix and change nothing")
	fs.BoolVar(&f.followLinks, "follow-links", false, "let --fix change a file that is a link to somewhere outside the project")
	fs.BoolVar(&f.ci, "ci", false, "judge the repository alone, and exit 1 if it scores too low or its settings lack the hooks")
	fs.IntVar(&f.minScore, "min-score", 80, "the lowest `SCORE` that passes --ci (default 80)")
	fs.StringVar(&f.scope.agents, "agent", "", "the `NAME` of the agent in use, if not those that are found: "+agentUsage())
	sinceFlag(fs, &f.from, "30d")
	jsonFlag(fs, &f.asJSON)
	return &ffcli.Command{
		Name: "doctor", ShortUsage: "enforce doctor [--fix [--dry-run]] [--ci [--min-score N]] [flags]", FlagSet: fs,
		ShortHelp: "score this project, and say what to mend first",
		LongHelp: "Reads the repository and its recent sessions, and lists what wastes context or exposes secrets,\n" +
			"the most tokens first. Without --fix it changes nothing.\n\nExample: enforce doctor --fix --dry-run",
		Exec: bare(func(ctx context.Context) error {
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
		return runOnLogs(a, &f.reporting, func(q report.Query) (checkup, error) { return a.checkUp(ctx, f, &q) }, a.printCheckup)
	}
	c, err := a.checkUp(ctx, f, nil)
	if err != nil {
		return err
	}
	return verdictCode(result(a, f.asJSON, c, a.printCheckup), c.CI.Passed)
}

func (a *app) checkUp(ctx context.Context, f *doctorFlags, logs *report.Query) (checkup, error) {
	exam, err := a.prepareExam(ctx, f, logs)
	if err != nil {
		return checkup{}, err
	}
	c := checkup{Report: exam.Run(ctx)}
	if f.fix {
		c.Fix = &fixed{DryRun: f.dryRun, Before: c.Score, After: c.Foreseen().Score}
		notes, err := a.cure(ctx, f, exam, c.Fix)
		if err != nil {
			return c, err
		}
		if !f.dryRun {
			exam, err = a.prepareExam(ctx, f, logs)
			if err != nil {
				return c, err
			}
			c.Report = exam.Run(ctx)
			c.Fix.After = c.Score
		}
		c.Notes = append(c.Notes, notes...)
	}
	if f.ci {
		c.CI = &gate{MinScore: f.minScore, Failures: unguarded(exam.Agents, f.scope.agents != "")}
		if c.Score < f.minScore {
			c.CI.Failures = append(c.CI.Failures, fmt.Sprintf("the score is below %d", f.minScore))
		}
		c.CI.Passed = len(c.CI.Failures) == 0
	}
	// Plain --fix would look at this machine too, and leave hooks where the user has them.
	if c.Next == doctor.Fix && f.ci {
		c.Next += " --ci"
	}
	if c.Next.HasPrefix(doctor.Fix) && f.scope.agents != "" {
		c.Next += " --agent " + exam.Secrets.Scrub(strings.Join(c.Agents, ","))
	}
	return c, nil
}

// prepareExam finds the project and tests the hooks of the agents in use. Without logs, nothing of the user's counts.
func (a *app) prepareExam(ctx context.Context, f *doctorFlags, logs *report.Query) (doctor.Exam, error) {
	exam, getenv := doctor.Exam{Project: a.project(), Logs: logs, Secrets: a.secrets()}, a.Getenv
	// A CI machine may have its home folder in the checkout.
	if home := exam.Project.User.Home; (logs != nil || f.fix) && home != "" && exam.Project.Root == disk.Real(disk.OS{}, home) {
		return exam, errors.New("this is your home folder, not a project; run it in one")
	}
	user, sessions := exam.Project.User, map[string]int{}
	if logs != nil {
		sessions = activity.SessionsByAgent(*logs)
	} else {
		getenv = func(string) string { return "" }
		tree := exam.Project.Worktree
		exam.Project = policy.Open(disk.OS{}, tree.Root, getenv)
		exam.Project.Worktree = tree // without a home folder to stop at, the search for the root can go too far
	}
	t := installer.Target{Root: exam.Project.Root, User: user, FollowLinks: f.followLinks, Getenv: getenv}
	targets := doctor.InUse(t, sessions)
	var err error
	if f.scope.agents != "" {
		targets, err = forAgents(t, f.scope.agents)
		if err != nil {
			return exam, err
		}
	}
	exam.Agents, err = a.testHooks(ctx, targets, logs == nil, f.scope.agents != "")
	return exam, err
}

// cure plans all of --fix, so that a refusal leaves no trace, and then applies or shows it. It returns what is left for the user to do.
func (a *app) cure(ctx context.Context, f *doctorFlags, exam doctor.Exam, result *fixed) (notes []privacy.Text, err error) {
	t := installer.Target{Root: exam.Project.Root, User: policy.FindUser(a.Getenv), FollowLinks: f.followLinks, Getenv: a.Getenv}
	changes, err := exam.Plan(ctx, t)
	if err != nil {
		return nil, err
	}
	out := a.besideJSON(f.asJSON)
	var settings []*installer.Change
	for _, agent := range exam.Agents {
		if !agent.Fixable {
			continue
		}
		plan, err := agent.PlanInstall(ctx)
		if err != nil {
			return nil, err
		}
		settings = append(settings, plan.Changes...)
		for _, note := range plan.Notes {
			notes = append(notes, exam.Secrets.Scrub(note)+".")
		}
		if !plan.Settings.Empty() && agent.Approval() != "" {
			notes = append(notes, exam.Secrets.Scrub(agent.Approval())+".")
		}
	}
	apply := out.apply
	if settings != nil {
		apply = out.applyWithPrograms
	}
	changes, result.Files = slices.DeleteFunc(append(changes, settings...), (*installer.Change).Empty), []string{}
	for _, change := range changes {
		result.Files = append(result.Files, change.Name)
	}
	changed, err := apply(t, f.dryRun, changes...)
	if !changed && settings == nil {
		out.printf("There is nothing that --fix can mend.\n")
	}
	out.printf("\n")
	return notes, err
}

func (a *app) printCheckup(c checkup) error {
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
