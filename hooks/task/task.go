// Package task is the task firewall: it has the agent give a reason before it reads
// or changes what the user has put outside the task.
package task

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/state"
)

// Check denies a session's first call into each place that needs a reason. Only a command
// has room for one, so the agent gives it in its reply, and the repeated call passes.
func Check(e *event.Event, env *event.Env) event.Decision {
	task, err := env.Project.Task(e.Time)
	if err != nil {
		env.Faults = append(env.Faults, err)
	}
	if task == nil {
		return event.Decision{}
	}
	var subject privacy.Text
	var rule string
	for _, file := range openedFiles(e, env) {
		rel, inside := disk.Rel(env.Project.Root, disk.Real(env.Files, file))
		if !inside {
			continue
		}
		hit, needsReason := task.RuleNeedingReason(rel, disk.FoldsCase(file))
		if !needsReason {
			continue
		}
		// Every place in the call is noted, so that one repeat is enough. A subagent shares its session's.
		place := xxhash.Sum64String(hit.Text+task.Text) + uint64(task.Expires.Unix())
		isNew := env.State.TaskExceptions(state.Thread{Session: e.Thread.Session}).Add(place)
		if isNew && subject == "" {
			subject = env.Name(file)
			rule = text.Line(hit.Text, 50)
		}
	}
	if subject == "" || givesReason(e.Call.CommandLine()) {
		return event.Decision{}
	}
	return deny(subject, rule, task, env)
}

// openedFiles lists the files that a call reads or changes. Searches and listings
// are left out: they are how an agent finds that the task reaches further.
func openedFiles(e *event.Event, env *event.Env) (files []string) {
	switch e.Call.Action {
	case tool.Read:
		return []string{e.Call.Path}
	case tool.Write:
		return e.Call.Written()
	case tool.Shell, tool.Wait:
		script := env.Script(e)
		for _, look := range script.ShownFiles {
			if look.IsPlainRead() {
				files = append(files, look.Path)
			}
		}
		for _, w := range script.Writes {
			if w.Path != "" && !w.Folder && !w.IsLog {
				files = append(files, w.Path)
			}
		}
	default:
	}
	return slices.Compact(files)
}

const reasonMark = "# reason:"

func givesReason(command string) bool {
	_, reason, _ := strings.Cut(command, reasonMark)
	return strings.TrimSpace(reason) != ""
}

func deny(subject privacy.Text, rule string, task *policy.Task, env *event.Env) event.Decision {
	reason := "enforce: " + subject.ClipStart(90).String() + ` is outside the task "` + env.Scrubber().Line(task.Text, 60).String() +
		`" (rule "` + rule + `"). ` +
		"If the task needs it, say why in one sentence and repeat this call: it then passes, as does the rest under that rule. " +
		"A command that ends in `" + reasonMark + " WHY` passes at once."
	lead := " Read first: "
	for _, first := range task.ReadFirst[:min(len(task.ReadFirst), 3)] {
		if more := lead + text.Line(first, 200); len(reason)+len(more) <= event.MaxReason {
			reason += more
			lead = ", "
		}
	}
	return event.Decision{
		Verdict: event.Deny, Reason: reason, NeedsState: true, Check: "task", Subject: subject, Summary: `needs a reason, rule "` + rule + `"`,
	}
}
