package cli

import (
	"context"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report"
	"enforce/internal/report/activity"
	"enforce/internal/taskscope"
	"enforce/internal/text"
	"enforce/policy"
)

// firewallFlags is the command line of enforce firewall.
type firewallFlags struct {
	taskscope.Request
	clear, dryRun, asJSON bool
}

const maxTaskBytes = 4 << 10

func (a *app) firewall() *ffcli.Command {
	fs := flags()
	r := &firewallFlags{}
	fs.StringVar(&r.FromSession, "from", "", "go by the files of the past session `ID`; without TASK, only suggest")
	fs.Func("for", "let it expire after this `SPAN`, such as 90m or 2d (default 8h)", func(value string) (err error) {
		r.Life, err = parseSpan(value)
		return err
	})
	fs.Func("read", "read this `PATH` first, too; it never needs a reason (repeatable)", appendTo(&r.ReadFirst))
	fs.Func("guard", "need a reason for this gitignore `RULE`, in place of the suggested ones (repeatable)", appendTo(&r.Guards))
	fs.BoolVar(&r.clear, "clear", false, "end the task")
	fs.BoolVar(&r.dryRun, "dry-run", false, "print the task and change nothing")
	jsonFlag(fs, &r.asJSON)
	return &ffcli.Command{
		ShortUsage: "enforce firewall [TASK] [--from ID] [--clear] [flags]", FlagSet: fs,
		ShortHelp: "scope the agents in this checkout to one task",
		LongHelp: "Works out what to read first and which folders have nothing to do with the task, and prints a\n" +
			"prompt to start with. Until the task expires or is cleared, an agent has to give a reason before\n" +
			"it reads or edits in those folders. With no argument, prints the task in force.\n\n" +
			"Example: enforce firewall 'fix the login redirect' --for 2h",
		Exec: func(ctx context.Context, args []string) error {
			r.Text = strings.Join(strings.Fields(a.secrets().Scrub(strings.Join(args, " ")).String()), " ")
			task, err := a.runFirewall(ctx, r, len(args) > 0)
			if err != nil {
				return err
			}
			if r.asJSON {
				return a.json(task)
			}
			a.printTask(task)
			return nil
		},
	}
}

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, value)
		return nil
	}
}

func (a *app) runFirewall(ctx context.Context, r *firewallFlags, hasOperands bool) (*taskscope.Result, error) {
	project := a.project()
	adjusted := r.Life != 0 || len(r.ReadFirst)+len(r.Guards) > 0
	switch {
	case r.clear && (hasOperands || adjusted || r.FromSession != ""):
		return nil, usageError("--clear takes no task")
	case hasOperands && r.Text == "", adjusted && !hasOperands:
		return nil, usageError("say what the task is, in a few words")
	case len(r.Text) > maxTaskBytes:
		return nil, usageError("the task is over " + text.Size(maxTaskBytes) + "; a sentence is enough")
	case project.StateDir == "":
		return nil, policy.ErrNoHome
	case r.clear:
		return taskscope.Clear(project, r.dryRun)
	case !hasOperands && r.FromSession == "":
		return taskscope.Current(project)
	}
	if err := taskscope.CheckGuards(r.Guards); err != nil {
		return nil, usageError(err.Error())
	}
	r.Dir = a.dir
	task, err := taskscope.Draft(ctx, project, r.Request, a.sessionFiles)
	if err != nil || r.dryRun || task.State == taskscope.Suggested {
		return task, err
	}
	return task, task.Save(project, a.secrets())
}

func (a *app) sessionFiles(id string) (activity.SessionFiles, error) {
	return fromLogs(a, &reportOptions{}, func(q report.Query) (activity.SessionFiles, error) {
		s, err := q.Session(strings.TrimSpace(id))
		if err != nil {
			return activity.SessionFiles{}, err
		}
		return activity.FilesOf(q, s), nil
	})
}

func (a *app) printTask(r *taskscope.Result) {
	switch r.State {
	case taskscope.None, taskscope.Expired:
		a.printf("No task is set in this checkout.\n")
	case taskscope.Cleared:
		a.printf("The task is cleared.\n")
	case taskscope.WouldClear:
		a.printf("The task would be cleared. Nothing was changed.\n")
	default:
		a.printf("Task: %s\n", r.Text)
		if r.State == taskscope.Active || r.State == taskscope.JustSet {
			a.printf("It holds until %s.\n", report.Minute(r.Expires))
		} else {
			a.printf("It is not set. Nothing was changed.\n")
		}
		rows := func(items []string) (rows [][]string) {
			for _, item := range items {
				rows = append(rows, []string{item, r.Why[item]})
			}
			return rows
		}
		a.section("Read first", rows(r.ReadFirst))
		a.section("Needs a reason", rows(r.NeedsReason))
		a.printf("\nPrompt to start with\n\n%s\n", r.Prompt)
	}
	for _, note := range r.Notes {
		a.printf("%s\n", note)
	}
	a.printf("Next: %s\n", r.Next)
}
