package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/hooks"
	"enforce/hooks/checks/beforetool"
	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/health"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/state"
)

// verdict is what the hooks would say to one call.
type verdict struct {
	Verdict string         `json:"verdict"`
	Class   firewall.Class `json:"class,omitempty"`
	Path    string         `json:"path,omitempty"`
	Rule    *policy.Rule   `json:"rule,omitempty"`
	Reason  string         `json:"reason"`
	Mode    policy.Mode    `json:"mode"`

	unjudged bool
}

func (a *app) check() *ffcli.Command {
	fs := flags()
	command := fs.String("command", "", "judge this shell `CMD` in place of a path; it is not run")
	asJSON := jsonFlag(fs, new(bool))
	return &ffcli.Command{
		Name: "check", ShortUsage: "enforce check PATH | --command CMD", FlagSet: fs,
		ShortHelp: "show the verdict on a path or a command, and the rule behind it",
		LongHelp: "Judges a whole read of a file, a recursive search of a folder, or a shell command, as the hooks\n" +
			"would. The exit code is 0 whatever the verdict.\n\nExample: enforce check --command 'cd web && cat yarn.lock'",
		Exec: func(_ context.Context, args []string) error {
			if (len(args) == 1) == (*command != "") || len(args) > 1 {
				return usageError("give one path, or --command with the command in quotes")
			}
			call := tool.Call{Action: tool.Shell, Command: *command}
			if len(args) == 1 {
				call = (tool.Call{Action: tool.Read, Path: disk.Abs(a.dir, args[0])})
				if disk.IsDir(disk.OS{}, call.Path) || disk.Clean(call.Path)+"/" == call.Path {
					call.Action, call.Pattern, call.LimitName = tool.Search, "pattern", "head_limit"
				}
			}
			v := a.judge(call, state.Open("", time.Now(), 0))
			if *asJSON {
				return a.json(v)
			}
			a.printVerdict(v)
			return nil
		},
	}
}

func (a *app) judge(call tool.Call, memory *state.Store) verdict {
	project := a.project()
	e := &event.Event{Kind: event.BeforeTool, Time: time.Now(), Dir: a.dir, Call: call}
	env := &event.Env{Project: project, Files: disk.OS{}, Client: agents.For(""), State: memory, Secrets: a.secrets()}
	d := hooks.Decide(e, env, beforetool.Checks()...)
	v := verdict{Verdict: d.Verdict.String(), Reason: d.Reason, Mode: project.Config.Mode}
	found := firewall.Findings(e, env)
	if len(found) > 0 && (d.Verdict == event.Pass || found[0].Denied) {
		v.Class, v.Path, v.Rule = found[0].Class, env.Name(found[0].Look.Path).String(), &found[0].Rule
	}
	switch {
	case d.Verdict != event.Pass:
	case len(env.Faults) > 0:
		v.Reason, v.unjudged = fmt.Sprintf("It was not judged: %v.", env.Faults[0]), true
	case v.Rule != nil && v.Rule.Exception():
		v.Reason = "The rule is an exception."
	case v.Class == firewall.Private:
		v.Reason = "It shows names, and no value."
	case v.Rule != nil:
		v.Reason = "It is a bounded look."
	case project.Policy == "" && len(project.Rules(project.User.Config, policy.PrivateFile)) == 0:
		v.Reason = "There is no policy here; `enforce install` writes one."
	default:
		v.Reason = "No rule covers what it would show."
	}
	for _, problem := range health.PolicyProblems(project) {
		a.warn("%v", problem)
	}
	return v
}

func (a *app) printVerdict(v verdict) {
	if v.Rule == nil {
		a.printf("%s\n", v.Verdict)
	} else {
		a.printf("%s  %s  (%s rule %s at %s)\n", v.Verdict, v.Path, v.Class, v.Rule.Text, v.Rule.Place())
	}
	a.printf("%s\n", v.Reason)
	if !v.Mode.Acts() {
		a.printf("The mode is %s, so the hooks do not act. Next: enforce mode on\n", v.Mode)
	}
}
