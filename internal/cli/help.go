package cli

import (
	"context"
	"flag"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"
)

// group is the verbs that serve one job.
type group struct {
	title, job string
	verbs      []*ffcli.Command
}

// root returns the command that has every verb under it.
func (a *app) root() *ffcli.Command {
	root := &ffcli.Command{
		Name: "enforce", ShortUsage: "enforce VERB [flags]", FlagSet: flags(),
		LongHelp: "Keeps a coding agent from wasting its context and your money.",
	}
	for _, g := range a.groups() {
		root.Subcommands = append(root.Subcommands, g.verbs...)
	}
	return root
}

// helpVerb is reached only as "enforce help": dispatch turns "help VERB" into "VERB --help".
func (a *app) helpVerb() *ffcli.Command {
	return &ffcli.Command{
		Name: "help", ShortUsage: "enforce help [VERB]", FlagSet: flags(),
		ShortHelp: "say what each verb does",
		LongHelp:  "Lists every verb with a line on what it does, or shows one verb's flags.\n\nExample: enforce help install",
		Exec: func(context.Context, []string) error {
			a.verbatim = true
			var rows [][]string
			for _, g := range a.groups() {
				rows = append(append(append(rows, []string{g.title, ""}), verbRows(g.verbs)...), []string{"", ""})
			}
			return a.table(rows[:len(rows)-1])
		},
	}
}

func verbRows(verbs []*ffcli.Command) (rows [][]string) {
	for _, verb := range verbs {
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
		rows = append(rows, []string{strings.TrimRight("  "+dashed(f)+" "+value, " "), usage})
	})
	if len(rows) > 0 {
		a.printf("\n")
	}
	return a.table(rows)
}

func (a *app) overview() error {
	a.printf("\n")
	for _, g := range a.groups() {
		var names []string
		for _, verb := range g.verbs {
			names = append(names, verb.Name)
		}
		a.printf("%s: %s\n    %s\n", g.title, g.job, strings.Join(names, "  "))
	}
	a.printf("\n`enforce help` says what each verb does; `enforce VERB --help` has an example.\n")
	return nil
}
