package cli

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
	"enforce/internal/repair"
	"enforce/internal/report"
	"enforce/internal/report/spend"
	"enforce/internal/text"
	"enforce/policy"
)

type repairFlags struct {
	targetFlags
	undo, stricter bool
}

// repairResult is what a run of repair found and did.
type repairResult struct {
	Waste    spend.Waste      `json:"waste"`
	Verdicts []repair.Verdict `json:"verdicts"`
	repair.Step
	DryRun bool `json:"dry_run,omitempty"`

	record repair.Record
}

func (a *app) repair() *ffcli.Command {
	fs := flags()
	r := &reportOptions{}
	f := &repairFlags{}
	dryRunFlag(fs, &f.dryRun)
	fs.BoolVar(&f.followLinks, "follow-links", false, "accept a config that is a link to somewhere outside the project")
	fs.BoolVar(&f.undo, "undo", false, "take back the repair of CAUSE, or the latest one")
	fs.BoolVar(&f.stricter, "stricter", false, "go one tier further with CAUSE")
	jsonFlag(fs, &r.asJSON)
	return &ffcli.Command{
		ShortUsage: "enforce repair [CAUSE | auto] [--undo] [--dry-run]", FlagSet: fs,
		ShortHelp: "tighten a limit against one cause of waste, and see whether it helped",
		LongHelp: "With no argument, shows the last 14 days' waste and the verdict on each repair. auto takes the next step.\n" +
			"CAUSE is one of: " + strings.Join(repair.Names(), ", ") + ".\n\nExample: enforce repair auto --dry-run",
		Exec: func(_ context.Context, args []string) error {
			plan, err := a.planRepair(strings.Join(args, " "), f)
			if err != nil {
				return err
			}
			project := a.project()
			return runOnLogs(a, r, func(q report.Query) (done repairResult, err error) {
				done.record, err = repair.Load(project.StateDir)
				if err != nil {
					return done, err
				}
				planner := repair.NewPlanner(q, done.record, project, time.Now())
				done.Waste = planner.Recent
				done.Verdicts = planner.Verdicts
				done.DryRun = f.dryRun
				done.Step, err = plan(planner)
				if err != nil || !r.asJSON {
					return done, err
				}
				return done, a.changeReporter(true).applyRepair(project, f.targetFlags, done)
			}, func(done repairResult) error {
				return a.printRepairs(project, f.targetFlags, done, len(args) == 0 && !f.undo)
			})
		},
	}
}

// planRepair turns the command line into the step that it asks for.
func (a *app) planRepair(typed string, f *repairFlags) (func(*repair.Planner) (repair.Step, error), error) {
	auto := strings.EqualFold(typed, "auto")
	cause, err := repair.ParseCause(typed)
	switch {
	case typed != "" && !auto && err != nil:
		return nil, usageError(err.Error())
	case f.stricter && (cause == "" || f.undo):
		return nil, usageError("--stricter goes with a cause, and without --undo")
	case f.undo:
		return func(s *repair.Planner) (repair.Step, error) { return s.Undo(cause) }, nil
	case auto:
		return func(s *repair.Planner) (repair.Step, error) {
			decisions, err := a.decisions(false)
			return s.Auto(decisions), err
		}, nil
	case typed == "":
		return func(*repair.Planner) (repair.Step, error) {
			return repair.Step{Next: "see the next step with `enforce repair auto --dry-run`"}, nil
		}, nil
	}
	return func(s *repair.Planner) (repair.Step, error) { return s.Fix(cause, f.stricter) }, nil
}

func (a *app) applyRepair(project *policy.Project, s targetFlags, done repairResult) error {
	if done.Repair == nil {
		return nil
	}
	t, err := a.target(s)
	if err != nil {
		return err
	}
	writer := repair.Writer{Project: project, Target: t, DryRun: s.dryRun, Apply: func(t installer.Target, change *installer.Change) error {
		_, err := a.apply(t, s.dryRun, change)
		return err
	}}
	if err := writer.Write(done.record, done.Repair); err != nil || s.dryRun {
		return err
	}
	for _, key := range done.Repair.Keys() {
		if name := policy.Variable(key); a.Getenv(name) != "" {
			a.warn("%s overrides %s while it is set", name, key)
		}
	}
	return nil
}

func (a *app) printRepairs(project *policy.Project, s targetFlags, done repairResult, withWaste bool) error {
	if withWaste {
		w := done.Waste
		a.printf("The last 14 days: %s in %s.\n", w.Cost, text.Count(w.Sessions, "session"))
		var rows [][]string
		for _, c := range w.Causes {
			rows = append(rows, []string{string(c.Cause), c.Cost.String(), strconv.FormatFloat(100*c.Share, 'f', 1, 64) + "%"})
		}
		a.section("Avoidable", alignRight(rows, 1, 2))
		a.printf("\n")
	}
	for _, v := range done.Verdicts {
		a.printf("%s\n", v)
	}
	if err := a.applyRepair(project, s, done); err != nil {
		return err
	}
	if s.dryRun && done.Repair != nil {
		a.printf("A dry run, so nothing was changed. Otherwise: ")
		done.Next = "run it again without --dry-run"
	}
	a.printf("%s", strings.TrimPrefix(done.Why+"\nNext: "+done.Next+"\n", "\n"))
	return nil
}
