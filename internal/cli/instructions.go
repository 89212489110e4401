package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/audit"
	"enforce/internal/text"
)

const noInstructions = "This project has no CLAUDE.md, AGENTS.md or GEMINI.md.\n"

func (a *app) instructions() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce instructions audit|ablate|apply [flags]", FlagSet: flags(),
		ShortHelp: "check CLAUDE.md, AGENTS.md and GEMINI.md",
		LongHelp:  "Works on the files that agents load as instructions, and on what those import.\n\nExample: enforce instructions audit",
	}
}

func (a *app) instructionsAudit() *ffcli.Command {
	const long = "Gives each file's cost per week, the rules that are repeated, those that name a path or command that is gone,\n" +
		"and those that the logs show being broken. It changes nothing."
	whole := func(found audit.Report) audit.Report { return found }
	return auditVerb(a, "audit", "find what they cost, and duplicate, stale and broken rules", long, whole, a.showAudit)
}

func (a *app) instructionsAblate() *ffcli.Command {
	const long = "Prints which sections to try going without, the largest first, and how to compare the results. It runs and changes nothing."
	return auditVerb(a, "ablate", "plan a test of which rules matter", long, audit.Report.Ablation, a.showAblation)
}

// auditVerb makes a verb whose report is derived from the audit.
func auditVerb[T any](a *app, name, short, long string, derive func(audit.Report) T, show func(T) error) *ffcli.Command {
	fs := flags()
	r := &reportOptions{}
	sinceFlag(fs, &r.from, "")
	jsonFlag(fs, &r.asJSON)
	return &ffcli.Command{
		ShortUsage: "enforce instructions " + name + " [--since SPAN] [--json]", FlagSet: fs, ShortHelp: short,
		LongHelp: long + "\n\nExample: enforce instructions " + name + " --since 30d",
		Exec: withoutOperands(func(ctx context.Context) error {
			set, repo, err := audit.LoadInstructions(ctx, a.project())
			if err != nil {
				return err
			}
			return runReport(a, r, func(q report.Query) (T, error) { return derive(audit.New(ctx, q, set, repo)), nil }, show)
		}),
	}
}

func (a *app) showAudit(found audit.Report) error {
	if len(found.Files) == 0 {
		a.printf(noInstructions)
		return a.footer(found.Footer)
	}
	rows := [][]string{{"FILE", "TOKENS", "RULES", "PER WEEK", "LOADED BY"}}
	for _, f := range found.Files {
		name := f.Path
		week := "unknown"
		readers := privacy.Join(f.Agents(), ", ")
		if f.Links != nil {
			name += " (also " + privacy.Join(f.Links, ", ") + ")"
		}
		if f.Week != nil {
			week = f.Week.Cost.String() + " for " + text.Tokens(f.Week.Tokens) + " tokens"
		} else if !slices.ContainsFunc(f.Readers, func(r audit.LoadingAgent) bool { return r.Scope == "" }) {
			week = "on demand"
		}
		if !slices.ContainsFunc(f.Readers, func(r audit.LoadingAgent) bool { return r.Via == "" }) {
			readers += " through " + f.Readers[0].Via
		}
		rows = append(rows, cells(name, text.Tokens(f.Tokens), f.Rules, week, readers))
	}
	if err := a.table(alignRight(rows, 1, 2)); err != nil {
		return err
	}
	if found.Sessions == 0 {
		a.printf("\nThere are no sessions here, so cost and broken rules are unknown.\n")
	} else {
		a.printf("\nCosts are estimates for an average week of %s, at list prices.\n", text.Count(found.Sessions, "session"))
	}
	var stale, broken [][]string
	for _, s := range found.Stale {
		stale = append(stale, cells(s.Where(), s.Name, s.Why))
	}
	for _, b := range found.Broken {
		often := fmt.Sprintf("%s in %s; last in %s, %s: %s",
			text.Count(b.Count, "time"), text.Count(b.Sessions, "session"), b.Session, report.Minute(b.Time), b.Call)
		broken = append(broken, cells(b.Where(), b.Text.Clip(100)), cells("", often))
	}
	a.section("Stale", stale)
	a.section("Broken", broken)
	a.section("Duplicates", duplicateRows(found.Duplicates))
	if len(found.Stale)+len(found.Broken)+len(found.Duplicates) == 0 {
		a.printf("\nFound no duplicate, stale or broken rule.")
	}
	a.printf("\nFor %d of %s, enforce cannot tell whether they are followed or needed.\n",
		len(found.CannotTell), text.Count(found.Rules, "rule"))
	return a.footer(found.Footer)
}

// duplicateRows cuts short the list for a file that is largely a copy of another.
func duplicateRows(repeats []audit.DuplicateRule) [][]string {
	var rows [][]string
	alike := map[[3]privacy.Text]int{}
	omitted := 0
	for _, d := range repeats {
		kind := [3]privacy.Text{d.File, d.Of.File, d.Stays}
		alike[kind]++
		if alike[kind] > 5 && !d.Removable {
			omitted++
			continue
		}
		var verdict privacy.Text = "can be removed"
		if !d.Removable {
			verdict = "stays, as " + d.Stays
		}
		rows = append(rows, cells(d.Where(), d.Text.Clip(100)), cells("", "repeats "+d.Of.Where()+"; "+verdict))
	}
	if omitted > 0 {
		rows = append(rows, []string{"", fmt.Sprintf("and %d more that stay for the same reasons, which --json lists", omitted)})
	}
	return rows
}

func (a *app) showAblation(p audit.AblationPlan) error {
	const shown = 10
	if len(p.Trials) == 0 {
		a.printf("There are no rules to test.\n")
	} else {
		a.printf("A plan for testing which rules matter. Nothing has been run or changed.\n\n")
	}
	for i, step := range p.Steps {
		a.printf("%d. %s\n", i+1, step)
	}
	var trials, guards [][]string
	for _, t := range p.Trials[:min(len(p.Trials), shown)] {
		worth := text.Count(t.Tokens, "token")
		if t.Saves != nil {
			worth += ", about " + t.Saves.String() + " a week"
		}
		if t.Broken > 0 {
			worth += "; " + text.Count(t.Broken, "rule") + " broken even now"
		}
		trials = append(trials, cells(t.File+":"+t.LineRanges(), t.Heading, worth))
	}
	a.section("Trials, the largest first", trials)
	if len(p.Trials) > shown {
		a.printf("  and %d smaller, which --json lists\n", len(p.Trials)-shown)
	}
	for _, g := range p.Guards {
		guards = append(guards, cells(g.Where(), g.Text.Clip(100)))
	}
	a.section("Keep without a test, as they guard against rare harm", guards)
	return a.footer(p.Footer)
}

// duplicateRemoval is what `instructions apply` did, or with DryRun would do.
type duplicateRemoval struct {
	DryRun  bool                  `json:"dry_run"`
	Removed []audit.DuplicateRule `json:"removed"`
	Kept    []audit.DuplicateRule `json:"kept"`
}

func (a *app) instructionsApply() *ffcli.Command {
	fs := flags()
	dryRun := dryRunFlag(fs, new(bool))
	asJSON := jsonFlag(fs, new(bool))
	return &ffcli.Command{
		ShortUsage: "enforce instructions apply [--dry-run] [--json]", FlagSet: fs,
		ShortHelp: "remove exact duplicate rules, after a backup",
		LongHelp: "Removes a rule only if every agent that reads it also gets the same words with the same meaning.\n" +
			"Where that is not sure, the rule stays, as do all other bytes.\n\n" +
			"Example: enforce instructions apply --dry-run",
		Exec: withoutOperands(func(ctx context.Context) error {
			set, _, err := audit.LoadInstructions(ctx, a.project())
			if err != nil {
				return err
			}
			t := installer.Target{Root: set.Root, User: a.project().User}
			duplicates := set.Duplicates(ctx)
			changes, err := audit.PlanRemoval(t, set, duplicates)
			if err != nil {
				return err
			}
			if _, err := a.changeReporter(*asJSON).apply(t, *dryRun, changes...); err != nil {
				return err
			}
			done := duplicateRemoval{DryRun: *dryRun}
			done.Removed, done.Kept = splitByRemovable(audit.DescribeDuplicates(a.secrets(), duplicates))
			switch {
			case *asJSON:
				return a.json(done)
			case len(set.Files) == 0:
				a.printf(noInstructions)
			case len(changes) == 0:
				a.printf("There is no exact duplicate to remove.\n")
			}
			a.section("Left for you to judge", duplicateRows(done.Kept))
			return nil
		}),
	}
}

func splitByRemovable(duplicates []audit.DuplicateRule) (removable, others []audit.DuplicateRule) {
	removable = slices.DeleteFunc(slices.Clone(duplicates), func(d audit.DuplicateRule) bool { return !d.Removable })
	others = slices.DeleteFunc(duplicates, func(d audit.DuplicateRule) bool { return d.Removable })
	return removable, others
}
