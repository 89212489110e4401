package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/policy/shell"
)

// taskRequest is the command line of enforce firewall.
type taskRequest struct {
	text, from            string
	span                  time.Duration
	read, guard           []string
	clear, dryRun, asJSON bool
}

// taskReport is a task and what became of it.
type taskReport struct {
	// State is none, expired, active, suggested, would-set, set, would-clear or cleared.
	State string `json:"state"`
	*policy.Task
	Prompt string   `json:"prompt,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	Next   string   `json:"next"`

	// why explains an entry of either list.
	why map[string]string
}

const (
	maxTask     = 4 << 10
	setTaskHint = "set one with `enforce firewall 'what you want done'`"
)

func (a *app) firewall() *ffcli.Command {
	fs, r := flags(), &taskRequest{}
	fs.StringVar(&r.from, "from", "", "go by the files of the past session `ID`; without TASK, only suggest")
	fs.Func("for", "let it expire after this `SPAN`, such as 90m or 2d (default 8h)", func(value string) (err error) {
		r.span, err = parseSpan(value)
		return err
	})
	fs.Func("read", "read this `PATH` first, too; it never needs a reason (repeatable)", appendTo(&r.read))
	fs.Func("guard", "need a reason for this gitignore `RULE`, in place of the suggested ones (repeatable)", appendTo(&r.guard))
	fs.BoolVar(&r.clear, "clear", false, "end the task")
	fs.BoolVar(&r.dryRun, "dry-run", false, "print the task and change nothing")
	jsonFlag(fs, &r.asJSON)
	return &ffcli.Command{
		Name: "firewall", ShortUsage: "enforce firewall [TASK] [--from ID] [--clear] [flags]", FlagSet: fs,
		ShortHelp: "scope the agents in this checkout to one task",
		LongHelp: "Works out what to read first and which folders have nothing to do with the task, and prints a\n" +
			"prompt to start with. Until the task expires or is cleared, an agent has to give a reason before\n" +
			"it reads or edits in those folders. With no argument, prints the task in force.\n\nExample: enforce firewall 'fix the login redirect' --for 2h",
		Exec: func(ctx context.Context, args []string) error {
			r.text = strings.Join(strings.Fields(a.secrets().Scrub(strings.Join(args, " ")).String()), " ")
			made, err := a.runFirewall(ctx, r, len(args) > 0)
			if err != nil {
				return err
			}
			if made.Task != nil && !r.clear {
				made.Prompt = startingPrompt(made.Task)
			}
			if r.asJSON {
				return a.json(made)
			}
			a.printTask(made)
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

func (a *app) runFirewall(ctx context.Context, r *taskRequest, given bool) (*taskReport, error) {
	project, tuned := a.project(), r.span != 0 || len(r.read)+len(r.guard) > 0
	switch {
	case r.clear && (given || tuned || r.from != ""):
		return nil, usageError("--clear takes no task")
	case given && r.text == "", tuned && !given:
		return nil, usageError("say what the task is, in a few words")
	case len(r.text) > maxTask:
		return nil, usageError("the task is over " + text.Size(maxTask) + "; a sentence is enough")
	case project.StateDir == "":
		return nil, policy.ErrNoHome
	case r.clear:
		return clearTask(project, r.dryRun)
	case !given && r.from == "":
		return currentTask(project)
	}
	made, err := a.draftTask(ctx, project, r)
	switch {
	case err != nil:
		return nil, err
	case !given:
		made.State, made.Next = "suggested", "enforce firewall --from "+shell.QuoteWord(r.from)+" -- "+shell.QuoteWord(made.Text)
		return made, nil
	case r.dryRun:
		made.State, made.Next = "would-set", "run it again without --dry-run"
		return made, nil
	}
	if before, _ := project.Task(time.Now()); before != nil { // one that cannot be read is backed up all the same
		replaced, file := a.secrets().Line(before.Text, 60), project.User.Short(project.TaskFile())
		made.Notes = append(made.Notes, fmt.Sprintf("It replaces %q, which is kept in %s.bak.", replaced, file))
	}
	encoded, err := json.MarshalIndent(made.Task, "", "  ")
	if err == nil {
		err = project.SaveTask(append(encoded, '\n'), made.Expires)
	}
	if err != nil {
		return nil, fmt.Errorf("save the task: %w", err)
	}
	if mode := project.Config.Mode; !mode.Acts() {
		made.Notes = append(made.Notes, fmt.Sprintf("The mode is %s, so the hooks do not act on it.", mode))
	}
	made.State, made.Next = "set", "start the agent with the prompt; when the task is done, `enforce firewall --clear`"
	return made, nil
}

func currentTask(project *policy.Project) (*taskReport, error) {
	task, err := project.Task(time.Now())
	switch {
	case task != nil || err != nil:
		return &taskReport{State: "active", Task: task, Next: "when the task is done, `enforce firewall --clear`"}, err
	case project.TaskExpires.Unix() <= 0:
		return &taskReport{State: "none", Next: setTaskHint}, nil
	}
	note := fmt.Sprintf("The last one expired at %s.", report.Minute(project.TaskExpires))
	return &taskReport{State: "expired", Notes: []string{note}, Next: setTaskHint}, nil
}

func clearTask(project *policy.Project, dryRun bool) (*taskReport, error) {
	made := &taskReport{State: "cleared", Next: setTaskHint}
	made.Task, _ = project.Task(time.Now()) // one that cannot be read is cleared all the same
	switch {
	case project.TaskExpires.IsZero():
		made.State = "none"
	case dryRun:
		made.State, made.Next = "would-clear", "run it again without --dry-run"
	default:
		if err := project.ClearTask(); err != nil {
			return nil, fmt.Errorf("clear the task: %w", err)
		}
	}
	return made, nil
}

func startingPrompt(t *policy.Task) string {
	prompt := "Task: " + t.Text + "\n"
	if len(t.ReadFirst) > 0 {
		prompt += "Start with these, and read only the parts you need: " + strings.Join(t.ReadFirst, ", ") + "\n"
	}
	if len(t.NeedsReason) > 0 {
		var places []string
		for _, rule := range t.NeedsReason {
			places = append(places, strings.TrimPrefix(rule, "/"))
		}
		prompt += "These should not be needed: " + strings.Join(places, ", ") + "\nYou may search them. Before you read or edit there, say why.\n"
	}
	return prompt
}

func (a *app) printTask(r *taskReport) {
	switch r.State {
	case "none", "expired":
		a.printf("No task is set in this checkout.\n")
	case "cleared":
		a.printf("The task is cleared.\n")
	case "would-clear":
		a.printf("The task would be cleared. Nothing was changed.\n")
	default:
		a.printf("Task: %s\n", r.Text)
		if r.State == "active" || r.State == "set" {
			a.printf("It holds until %s.\n", report.Minute(r.Expires))
		} else {
			a.printf("It is not set. Nothing was changed.\n")
		}
		rows := func(items []string) (rows [][]string) {
			for _, item := range items {
				rows = append(rows, []string{item, r.why[item]})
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
