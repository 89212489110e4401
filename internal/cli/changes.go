package cli

import (
	"slices"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/privacy"
	"enforce/internal/report/explain"
	"enforce/internal/text"
)

func (a *app) changes() *ffcli.Command {
	fs, r := reportFlags("")
	draft := fs.Bool("pr", false, "print only the drafted description")
	return &ffcli.Command{
		ShortUsage: "enforce changes [ID] [--pr] [flags]", FlagSet: fs,
		ShortHelp: "show what a session changed, and draft a pull request",
		LongHelp: "Shows one diff for each file that the session or its subagents wrote, the commands that it ran,\n" +
			"and a drafted description. The default ID is this project's latest session.\n\nExample: enforce changes --pr",
		Exec: sessionReport(a, r, explain.NewChanges, func(c explain.Changes) error {
			if *draft {
				a.printf("%s", c.Description)
				return nil
			}
			return a.printChanges(c)
		}),
	}
}

func (a *app) printChanges(c explain.Changes) error {
	a.sessionHeading(c.Session)
	a.printf("%s, +%d -%d\n", text.Count(len(c.Files), "file"), c.Added, c.Removed)
	for _, f := range c.Files {
		facts := []privacy.Text{f.Status}
		if f.From != "" {
			facts = append(facts, "moved from "+f.From)
		}
		facts = slices.Concat(facts, writeMethods(f.Shell, f.Subagent), f.Notes)
		a.printf("\n%s  %s  (%s)\n%s", f.Path, f.Stat(), privacy.Join(facts, "; "), f.Diff)
	}
	a.section("Commands", callRows(c.Commands, false))
	a.printf("\nDraft of a pull request\n\n%s", c.Description)
	return a.footer(c.Footer)
}

// writeMethods says how a file was written, where that is not the usual way.
func writeMethods(shell, subagent bool) []privacy.Text {
	var facts []privacy.Text
	if shell {
		facts = append(facts, "through the shell")
	}
	if subagent {
		facts = append(facts, "by a subagent")
	}
	return facts
}
