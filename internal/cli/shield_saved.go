package cli

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/pattern"
	"enforce/internal/saved"
	"enforce/internal/shielded"
	"enforce/internal/text"
)

// savedOutputRunner carries out a verb on the project's saved outputs.
type savedOutputRunner func(outputs shielded.SavedOutputs, args []string, asJSON bool) error

func (a *app) savedOutputVerb(usage, help, example string, fs *flag.FlagSet, run savedOutputRunner) *ffcli.Command {
	asJSON := jsonFlag(fs, new(bool))
	return &ffcli.Command{
		ShortUsage: "enforce shield " + usage, FlagSet: fs, ShortHelp: help,
		LongHelp: strings.ToUpper(help[:1]) + help[1:] + ".\n\nExample: enforce shield " + example,
		Exec: func(_ context.Context, args []string) error {
			outputs, err := shielded.Open(a.project(), a.secrets())
			if err != nil {
				return err
			}
			return run(outputs, args, *asJSON)
		},
	}
}

func (a *app) shieldLast() *ffcli.Command {
	run := func(outputs shielded.SavedOutputs, args []string, asJSON bool) error {
		if err := noOperands(args); err != nil {
			return err
		}
		o, err := outputs.Last()
		if err != nil {
			return err
		}
		if asJSON {
			return a.json(o)
		}
		a.printf("%d  %s  %s\n%s\n", o.ID, exitStatus(o), o.Command, strings.TrimSuffix(o.Summary.String(), "\n"))
		a.printf("Next: enforce shield show %d --lines 1:100\n", o.ID)
		return nil
	}
	return a.savedOutputVerb("last", "print the summary of the newest saved output", "last --json", flags(), run)
}

func exitStatus(o saved.Output) string {
	if o.ExitCode < 0 {
		return "unfinished"
	}
	return "exit " + strconv.Itoa(o.ExitCode)
}

func (a *app) shieldList() *ffcli.Command {
	run := func(outputs shielded.SavedOutputs, args []string, asJSON bool) error {
		if err := noOperands(args); err != nil {
			return err
		}
		list := outputs.List()
		if asJSON {
			return a.json(struct {
				Outputs []saved.Output `json:"outputs"`
			}{list})
		}
		if len(list) == 0 {
			a.printf("This project has no saved output. Next: enforce shield -- CMD\n")
			return nil
		}
		var rows [][]string
		for _, o := range list {
			rows = append(rows, cells(o.ID, o.Time.Local().Format(time.DateTime), exitStatus(o), text.Count(o.Lines, "line"), o.Command))
		}
		err := a.table(rows)
		a.printf("Next: enforce shield search TEXT\n")
		return err
	}
	return a.savedOutputVerb("list", "list the saved outputs", "list", flags(), run)
}

func (a *app) shieldShow() *ffcli.Command {
	fs := flags()
	span := numberRange{1, math.MaxInt}
	fs.Var(&span, "lines", "only the lines `A:B`")
	run := func(outputs shielded.SavedOutputs, args []string, asJSON bool) error {
		if len(args) != 1 {
			return usageError("give the id of one saved output, or last")
		}
		if !asJSON {
			w := bufio.NewWriterSize(a.Stdout, 64<<10)
			err := outputs.ReadLines(args[0], span.from, span.to, func(line shielded.Line) {
				_, _ = w.WriteString(text.Plain(line.Text)) // Flush reports an error
			})
			return cmp.Or(err, w.Flush())
		}
		lines := []shielded.Line{}
		err := outputs.ReadLines(args[0], span.from, span.to, func(line shielded.Line) {
			line.Text = strings.TrimRight(line.Text, "\r\n")
			lines = append(lines, line)
		})
		if err != nil {
			return err
		}
		return a.json(struct {
			Lines []shielded.Line `json:"lines"`
		}{lines})
	}
	return a.savedOutputVerb("show ID [--lines A:B]", "print a saved output, or some of its lines", "show last --lines 120:180", fs, run)
}

func (a *app) shieldSearch() *ffcli.Command {
	fs := flags()
	id := fs.String("id", "", "search only the output with this `ID`")
	var limit int
	countFlag(fs, &limit, "limit", 50, 0, "print at most `N` lines, or with 0 all (default 50)")
	run := func(outputs shielded.SavedOutputs, args []string, asJSON bool) error {
		typed := strings.Join(args, " ")
		wanted, err := pattern.Compile([]string{typed}, true, typed == strings.ToLower(typed))
		if err != nil {
			return usageError("give the text to search for, in one line")
		}
		found, err := outputs.Search(wanted, *id, limit)
		if found.Skipped != nil {
			a.warn("not all was searched: %v", found.Skipped)
		}
		if err != nil {
			return err
		}
		return printResult(a, asJSON, found, a.printMatches)
	}
	const help = "find text in the saved outputs, newest first; lower case matches either case"
	return a.savedOutputVerb("search TEXT", help, "search 'undefined: total'", fs, run)
}

func (a *app) printMatches(found shielded.SearchResult) error {
	if len(found.Matches) == 0 {
		a.printf("No line of the %s has that text. Next: enforce shield list\n", text.Count(found.Searched, "saved output"))
		return nil
	}
	for _, m := range found.Matches {
		a.printf("%d:%d: %s\n", m.ID, m.Number, m.Text)
	}
	if found.More {
		a.printf("There are more; raise --limit to see them.\n")
	}
	first := found.Matches[0]
	a.printf("Next: enforce shield show %d --lines %d:%d\n", first.ID, max(first.Number-10, 1), first.Number+10)
	return nil
}
