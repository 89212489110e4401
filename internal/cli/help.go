package cli

import (
	"context"
	"flag"
	"strings"

	"enforce/internal/verbs"

	"github.com/peterbourgon/ff/v3/ffcli"
)

// helpVerb is reached only as "enforce help": dispatch itself answers "help VERB".
func (a *app) helpVerb() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce help [VERB]", FlagSet: flags(),
		ShortHelp: "say what each verb does",
		LongHelp:  "Lists every verb with a line on what it does, or shows one verb's flags.\n\nExample: enforce help install",
		Exec: func(context.Context, []string) error {
			a.verbatim = true
			var rows [][]string
			for _, group := range verbs.Groups() {
				rows = append(rows, []string{group.Title, ""})
				rows = append(rows, verbRows(a.commands("", group.Verbs))...)
				rows = append(rows, []string{"", ""})
			}
			return a.table(rows[:len(rows)-1])
		},
	}
}

func verbRows(commands []*ffcli.Command) (rows [][]string) {
	for _, verb := range commands {
		rows = append(rows, []string{"  " + verb.Name, verb.ShortHelp})
	}
	return rows
}

func (a *app) help(cmd *ffcli.Command) error {
	a.verbatim = true
	a.printf("Usage: %s\n\n%s\n", cmd.ShortUsage, cmd.LongHelp)
	if cmd.Name == "enforce" {
		return a.overview()
	}
	rows := verbRows(cmd.Subcommands)
	cmd.FlagSet.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		rows = append(rows, []string{strings.TrimRight("  "+dashedName(f)+" "+value, " "), usage})
	})
	if len(rows) > 0 {
		a.printf("\n")
	}
	return a.table(rows)
}

func (a *app) overview() error {
	a.printf("\n")
	for _, group := range verbs.Groups() {
		var names []string
		for _, verb := range group.Verbs {
			names = append(names, verb.Name)
		}
		a.printf("%s: %s\n    %s\n", group.Title, group.Purpose, strings.Join(names, "  "))
	}
	a.printf("\n`enforce help` says what each verb does; `enforce VERB --help` has an example.\n")
	return nil
}
