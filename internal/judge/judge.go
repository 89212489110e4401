// Package judge says what the hooks would decide on a read or a command, without running anything.
package judge

import (
	"fmt"
	"time"

	"enforce/hooks"
	"enforce/hooks/checks/beforetool"
	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/state"
)

// Judge runs the checks that come before a tool call, whatever the mode.
type Judge struct {
	Project *policy.Project
	// Dir is the folder in which the call is made.
	Dir     string
	Secrets *privacy.Scrubber
	// State is what the checks remember of earlier calls. See [NewState].
	State *state.Store
}

// NewState returns an empty state that is kept in memory only.
func NewState() *state.Store { return state.Open("", time.Now(), 0) }

// Result is what the hooks would say to one call.
type Result struct {
	Verdict string             `json:"verdict"`
	Class   firewall.RuleClass `json:"class,omitempty"`
	Path    string             `json:"path,omitempty"`
	Rule    *policy.Rule       `json:"rule,omitempty"`
	Reason  string             `json:"reason"`
	Mode    policy.Mode        `json:"mode"`

	verdict event.Verdict
	// unjudged means that the call passed because a check failed.
	unjudged bool
}

// Refusal returns why a command may not run where there is no user to ask, or "" if it may.
func (r Result) Refusal() string {
	switch {
	case r.verdict == event.Ask:
		return r.Reason + " Ask them to run it."
	case r.verdict == event.Deny || r.unjudged:
		return r.Reason
	}
	return ""
}

// Command judges a shell command.
func (j Judge) Command(command string) Result {
	return j.call(tool.Call{Action: tool.Shell, Command: command})
}

// Path judges a whole read of a file, or a recursive search of a folder.
func (j Judge) Path(path string) Result {
	path = disk.Abs(j.Dir, path)
	if disk.IsDir(disk.OS{}, path) || disk.Clean(path)+"/" == path {
		return j.call(tool.Call{Action: tool.Search, Path: path, Pattern: "pattern", LimitName: "head_limit"})
	}
	return j.call(tool.Call{Action: tool.Read, Path: path})
}

func (j Judge) call(call tool.Call) Result {
	e := &event.Event{Kind: event.BeforeTool, Time: time.Now(), Dir: j.Dir, Call: call}
	env := &event.Env{Project: j.Project, Files: disk.OS{}, Client: agents.For(""), State: j.State, Secrets: j.Secrets}
	d := hooks.Decide(e, env, beforetool.Checks()...)
	r := Result{Verdict: d.Verdict.String(), Reason: d.Reason, Mode: j.Project.Config.Mode, verdict: d.Verdict}
	found := firewall.Matches(e, env)
	if len(found) > 0 && (d.Verdict == event.Pass || found[0].Denied) {
		r.Class = found[0].Class
		r.Path = env.Name(found[0].Look.Path).String()
		r.Rule = &found[0].Rule
	}
	switch {
	case d.Verdict != event.Pass:
	case len(env.Faults) > 0:
		r.unjudged = true
		r.Reason = fmt.Sprintf("It was not judged: %v.", env.Faults[0])
	default:
		r.Reason = j.whyItPasses(r)
	}
	return r
}

func (j Judge) whyItPasses(r Result) string {
	switch {
	case r.Rule != nil && r.Rule.Exception():
		return "The rule is an exception."
	case r.Class == firewall.Private:
		return "It shows names, and no value."
	case r.Rule != nil:
		return "It is a bounded look."
	case j.Project.Policy == "" && len(j.Project.Rules(j.Project.User.Config, policy.PrivateFile)) == 0:
		return "There is no policy here; `enforce install` writes one."
	}
	return "No rule covers what it would show."
}
