// Package taskscope drafts, sets and clears the task to which the agents in a checkout are held.
package taskscope

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/policy"
	"enforce/policy/shell"
)

// State is what became of a task.
type State string

// The states.
const (
	None       State = "none"
	Expired    State = "expired"
	Active     State = "active"
	Suggested  State = "suggested"
	WouldSet   State = "would-set"
	JustSet    State = "set"
	WouldClear State = "would-clear"
	Cleared    State = "cleared"
)

const (
	nextSetTask   = "set one with `enforce firewall 'what you want done'`"
	nextClearTask = "when the task is done, `enforce firewall --clear`"
	nextRunAgain  = "run it again without --dry-run"
)

// Result is a task and what became of it.
type Result struct {
	State State `json:"state"`
	*policy.Task
	// Prompt is for the user to start the agent with.
	Prompt string   `json:"prompt,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	Next   string   `json:"next"`
	// Why explains each entry that [Draft] chose for either of the task's lists.
	Why map[string]string `json:"-"`
}

// Current returns the task in force, or says why there is none.
func Current(project *policy.Project) (*Result, error) {
	task, err := project.Task(time.Now())
	switch {
	case err != nil:
		return nil, err
	case task != nil:
		return &Result{State: Active, Task: task, Prompt: startingPrompt(task), Next: nextClearTask}, nil
	case project.TaskExpires.Unix() <= 0:
		return &Result{State: None, Next: nextSetTask}, nil
	}
	note := fmt.Sprintf("The last one expired at %s.", report.Minute(project.TaskExpires))
	return &Result{State: Expired, Notes: []string{note}, Next: nextSetTask}, nil
}

// Save puts a drafted task in force, in place of any other.
func (r *Result) Save(project *policy.Project, secrets *privacy.Scrubber) error {
	if before, _ := project.Task(time.Now()); before != nil { // one that cannot be read is backed up all the same
		file := project.User.Short(project.TaskFile())
		r.Notes = append(r.Notes, fmt.Sprintf("It replaces %q, which is kept in %s.bak.", secrets.Line(before.Text, 60), file))
	}
	if err := writeTask(project, r.Task); err != nil {
		return fmt.Errorf("save the task: %w", err)
	}
	if mode := project.Config.Mode; !mode.Acts() {
		r.Notes = append(r.Notes, fmt.Sprintf("The mode is %s, so the hooks do not act on it.", mode))
	}
	r.State, r.Next = JustSet, "start the agent with the prompt; "+nextClearTask
	return nil
}

func writeTask(project *policy.Project, task *policy.Task) error {
	encoded, err := json.MarshalIndent(task, "", "  ")
	if err != nil {
		return err
	}
	return project.SaveTask(append(encoded, '\n'), task.Expires)
}

// Clear ends the task. With dryRun it only says whether it would.
func Clear(project *policy.Project, dryRun bool) (*Result, error) {
	r := &Result{State: Cleared, Next: nextSetTask}
	r.Task, _ = project.Task(time.Now()) // one that cannot be read is cleared all the same
	switch {
	case project.TaskExpires.IsZero():
		r.State = None
	case dryRun:
		r.State, r.Next = WouldClear, nextRunAgain
	default:
		if err := project.ClearTask(); err != nil {
			return nil, fmt.Errorf("clear the task: %w", err)
		}
	}
	return r, nil
}

// acceptCommand returns the command line that sets a task that was suggested from a past session.
func acceptCommand(session, task string) string {
	return "enforce firewall --from " + shell.QuoteWord(session) + " -- " + shell.QuoteWord(task)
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
