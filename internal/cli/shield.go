package cli

import (
	"cmp"
	"context"

	"enforce/internal/shielded"

	"github.com/peterbourgon/ff/v3/ffcli"
)

func (a *app) shield() *ffcli.Command {
	fs := flags()
	asJSON := jsonFlag(fs, new(bool))
	return &ffcli.Command{
		ShortUsage: "enforce shield [--json] -- CMD [ARG...] | enforce shield VERB", FlagSet: fs,
		ShortHelp: "run a command and print a summary of its output; get at saved output",
		LongHelp: "Saves a command's output, redacted, and prints its errors, warnings and end. Standard input, signals\n" +
			"and the exit code are passed on. Never give an agent an allow rule for this: it would get past\n" +
			"your deny rules.\n\nExample: enforce shield -- make test",
		Exec: func(ctx context.Context, args []string) error {
			if len(args) == 0 || len(args) != a.afterDashes {
				return usageError("put -- before the command, or name a verb: last, list, show or search")
			}
			return a.runShielded(ctx, args, *asJSON)
		},
	}
}

func (a *app) runShielded(ctx context.Context, argv []string, asJSON bool) error {
	command := shielded.Command{
		Args: argv, Dir: a.dir, Project: a.project(), Secrets: a.secrets(),
		Stdin: a.Stdin, Unsaved: a.Stdout, Warn: func(err error) { a.warn("%v", err) },
	}
	done, err := command.Run(ctx)
	switch {
	case err != nil || done.Saved == nil:
	case asJSON:
		err = a.json(done.Saved)
	default:
		a.printf("%s", done.Saved.Summary)
	}
	return cmp.Or[error](err, exitCode(done.ExitCode))
}
