package cli

import (
	"context"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/health"
	"enforce/internal/judge"
	"enforce/policy"
	"enforce/state"
)

func (a *app) check() *ffcli.Command {
	fs := flags()
	command := fs.String("command", "", "judge this shell `CMD` in place of a path; it is not run")
	asJSON := jsonFlag(fs, new(bool))
	return &ffcli.Command{
		ShortUsage: "enforce check PATH | --command CMD", FlagSet: fs,
		ShortHelp: "show the verdict on a path or a command, and the rule behind it",
		LongHelp: "Judges a whole read of a file, a recursive search of a folder, or a shell command, as the hooks\n" +
			"would. The exit code is 0 whatever the verdict.\n\nExample: enforce check --command 'cd web && cat yarn.lock'",
		Exec: func(_ context.Context, args []string) error {
			if (len(args) == 1) == (*command != "") || len(args) > 1 {
				return usageError("give one path, or --command with the command in quotes")
			}
			j := a.newJudge(judge.NewState())
			var v judge.Result
			if len(args) == 1 {
				v = j.Path(args[0])
			} else {
				v = j.Command(*command)
			}
			a.warnOfPolicyProblems(j.Project)
			if *asJSON {
				return a.json(v)
			}
			a.printVerdict(v)
			return nil
		},
	}
}

func (a *app) newJudge(memory *state.Store) judge.Judge {
	return judge.Judge{Project: a.project(), Dir: a.dir, Secrets: a.secrets(), State: memory}
}

func (a *app) warnOfPolicyProblems(project *policy.Project) {
	for _, problem := range health.PolicyProblems(project) {
		a.warn("%v", problem)
	}
}

func (a *app) printVerdict(v judge.Result) {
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
