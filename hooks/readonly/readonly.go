// Package readonly is the planning mode: the agent may look, and change nothing.
//
// Unlike the other checks it denies when unsure, because that is what the user asked for.
package readonly

import (
	"path"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/policy/shell"
)

// Check denies, in read-only mode, an edit and any call that is not known to be read-only.
func Check(e *event.Event, env *event.Env) event.Decision {
	if env.Project.Config.Mode != policy.ReadOnly {
		return event.Decision{}
	}
	d := judge(e, env)
	if d.Verdict == event.Deny {
		d.Reason += " The user ends the mode " + env.Project.Config.HowToEndMode() + "."
	}
	return d
}

func judge(e *event.Event, env *event.Env) event.Decision {
	switch c := &e.Call; c.Action {
	case tool.Write:
		files := c.Written()
		if i := slices.IndexFunc(files, func(file string) bool { return !isPlan(file, env) }); i >= 0 {
			return deny(env.Name(files[i]).Clip(maxSubject), "is not to be changed")
		}
	case tool.Shell, tool.Wait:
		if d := judgeCommand(c.CommandLine(), env); d.Verdict == event.Deny && !onlyEndsMode(env.Script(e)) {
			return d
		}
	case tool.Unknown:
		if !c.Harmless && !tool.NamedAsQuery(c.Tool) {
			return deny(env.Scrubber().Line("the tool "+c.Tool, maxSubject), notKnown)
		}
	default:
	}
	return event.Decision{}
}

// onlyEndsMode reports whether all that a script does is to end the mode, which the tamper check puts to the user.
func onlyEndsMode(script *shell.Script) bool {
	if len(script.Mutating) != 1 || len(script.Writes) > 0 {
		return false
	}
	return slices.Contains([]string{"mode on", "mode audit", "mode off"}, script.Mutating[0].PolicyChange())
}

const (
	notKnown   = "is not known to be read-only"
	maxSubject = 140
)

func judgeCommand(line string, env *event.Env) event.Decision {
	if doubt := shell.WhyNotReadOnly(line); doubt != "" {
		return deny(env.Scrubber().Line(doubt, maxSubject), notKnown)
	}
	return event.Decision{}
}

func deny(subject privacy.Text, why string) event.Decision {
	return event.Decision{
		Verdict: event.Deny, Check: "read-only", Subject: subject, Summary: why,
		Reason: "enforce: the user has set read-only mode, and " + subject.String() + " " + why + ". Reading and searching pass, " +
			"as do ls, cat, grep, find, sed -n and git log, diff or status. Do not look for another way: put the step in your plan.",
	}
}

// isPlan reports whether a file is where clients keep plans: Markdown in a folder named
// plans, which is either outside every repository or directly in one of its hidden folders.
func isPlan(file string, env *event.Env) bool {
	inPlans := func(p string) bool { return path.Ext(p) == ".md" && path.Base(disk.Parent(p)) == "plans" }
	file = disk.Clean(file)
	if !inPlans(file) || !inPlans(disk.Real(env.Files, file)) {
		return false
	}
	folder := disk.Parent(file)
	if strings.HasPrefix(path.Base(disk.Parent(folder)), ".") {
		return true
	}
	_, inProject := disk.Rel(env.Project.Root, disk.Real(env.Files, file))
	return !inProject && policy.NearestRoot(env.Files, folder, env.Project.User.Home) == folder
}
