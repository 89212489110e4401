package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/disk"
	"enforce/internal/repair"
	"enforce/internal/report"
	"enforce/internal/report/spend"
	"enforce/internal/setup"
	"enforce/internal/text"
	"enforce/policy"
)

type repairFlags struct {
	scope
	undo, stricter bool
}

// repairs is what a run of repair found and did.
type repairs struct {
	Waste    spend.Waste      `json:"waste"`
	Verdicts []repair.Verdict `json:"verdicts"`
	repair.Step
	DryRun bool `json:"dry_run,omitempty"`

	record repair.Record
}

func (a *app) repair() *ffcli.Command {
	fs, r, f := flags(), &reporting{}, &repairFlags{}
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
			return runOnLogs(a, r, func(q report.Query) (done repairs, err error) {
				done.record, err = repair.Load(project.StateDir)
				if err != nil {
					return done, err
				}
				site := repair.Open(q, done.record, project, time.Now())
				done.Waste, done.Verdicts, done.DryRun = site.Recent, site.Verdicts, f.dryRun
				done.Step, err = plan(site)
				if err != nil || !r.asJSON {
					return done, err
				}
				return done, a.besideJSON(true).applyRepair(project, f.scope, done)
			}, func(done repairs) error { return a.printRepairs(project, f.scope, done, len(args) == 0 && !f.undo) })
		},
	}
}

// planRepair turns the command line into the step that it asks for.
func (a *app) planRepair(typed string, f *repairFlags) (func(*repair.Site) (repair.Step, error), error) {
	auto := strings.EqualFold(typed, "auto")
	cause, err := repair.ParseCause(typed)
	switch {
	case typed != "" && !auto && err != nil:
		return nil, usageError(err.Error())
	case f.stricter && (cause == "" || f.undo):
		return nil, usageError("--stricter goes with a cause, and without --undo")
	case f.undo:
		return func(s *repair.Site) (repair.Step, error) { return s.Undo(cause) }, nil
	case auto:
		return func(s *repair.Site) (repair.Step, error) {
			decisions, err := a.decisions(false)
			return s.Auto(decisions), err
		}, nil
	case typed == "":
		return func(*repair.Site) (repair.Step, error) {
			return repair.Step{Next: "see the next step with `enforce repair auto --dry-run`"}, nil
		}, nil
	}
	return func(s *repair.Site) (repair.Step, error) { return s.Fix(cause, f.stricter) }, nil
}

// applyRepair writes the record before the config, so that no line is ever there that --undo does not know of.
func (a *app) applyRepair(project *policy.Project, s scope, done repairs) error {
	r := done.Repair
	if r == nil {
		return nil
	}
	t, err := a.target(s)
	if err != nil {
		return err
	}
	if r.Action == repair.Tightened && r.Tier > 0 && setup.InstalledAgents(t) == "" {
		return errors.New("the hooks are not installed here, so a limit would do nothing; run `enforce install` first")
	} else if r.Action == repair.Tightened && r.Tier > 0 && !project.Config.Mode.Acts() {
		return fmt.Errorf("the mode is %s, so a limit would do nothing; run `enforce mode on` first", project.Config.Mode)
	}
	// A worktree may borrow the main checkout's policy, which a config of its own would end.
	r.Root = cmp.Or(disk.Parent(project.Policy), project.Main)
	roots := []string{r.Root}
	if r.Action == repair.Undone {
		roots = append(roots, slices.DeleteFunc(done.record.Roots(r.Cause), func(root string) bool { return root == r.Root })...)
	}
	configure := func() error {
		for _, t.Root = range roots {
			change, err := t.Configure(r.Tag(), r.Settings)
			if err != nil {
				return err
			}
			if t.Root != project.Root {
				change.Name = t.User.Short(t.PolicyDir() + "/" + policy.ConfigFile)
			}
			if _, err := a.apply(t, s.dryRun, change); err != nil {
				return err
			}
		}
		return nil
	}
	if s.dryRun {
		return configure()
	}
	if err := done.record.With(*r).Save(project.StateDir); err != nil {
		return fmt.Errorf("record the repair: %w", err)
	}
	if err := configure(); err != nil {
		return errors.Join(err, done.record.Save(project.StateDir))
	}
	for _, setting := range r.Settings {
		key, _, _ := strings.Cut(setting, " ")
		if name := policy.Variable(key); a.Getenv(name) != "" {
			a.warn("%s overrides %s while it is set", name, key)
		}
	}
	return nil
}

func (a *app) printRepairs(project *policy.Project, s scope, done repairs, survey bool) error {
	if w := done.Waste; survey {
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
