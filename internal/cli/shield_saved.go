package cli

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/pattern"
	"enforce/internal/saved"
	"enforce/internal/text"
)

// savedVerb builds a verb that works on this project's shelf.
func (a *app) savedVerb(usage, help, example string, fs *flag.FlagSet, run func(s shelf, args []string, asJSON bool) error) *ffcli.Command {
	asJSON := jsonFlag(fs, new(bool))
	name, _, _ := strings.Cut(usage, " ")
	return &ffcli.Command{
		Name: name, ShortUsage: "enforce shield " + usage, FlagSet: fs, ShortHelp: help,
		LongHelp: strings.ToUpper(help[:1]) + help[1:] + ".\n\nExample: enforce shield " + example,
		Exec: func(_ context.Context, args []string) error {
			project, scrubber := a.project(), a.secrets()
			outputs, err := saved.List(project.Root, scrubber)
			if err != nil {
				return fmt.Errorf("list the saved output: %w", err)
			}
			return run(shelf{outputs, project, scrubber}, args, *asJSON)
		},
	}
}

func (a *app) shieldLast() *ffcli.Command {
	return a.savedVerb("last", "print the summary of the newest saved output", "last --json", flags(), func(s shelf, args []string, asJSON bool) error {
		o, err := s.pick("last")
		err = cmp.Or(noOperands(args), err)
		if err != nil {
			return err
		}
		o.Summary, err = s.summary(o)
		if err != nil {
			return err
		}
		if asJSON {
			return a.json(o)
		}
		a.printf("%d  %s  %s\n%s\nNext: enforce shield show %[1]d --lines 1:100\n", o.ID, outcome(o), o.Command, strings.TrimSuffix(o.Summary.String(), "\n"))
		return nil
	})
}

func outcome(o saved.Output) string {
	if o.ExitCode < 0 {
		return "unfinished"
	}
	return "exit " + strconv.Itoa(o.ExitCode)
}

func (a *app) shieldList() *ffcli.Command {
	return a.savedVerb("list", "list the saved outputs", "list", flags(), func(s shelf, args []string, asJSON bool) error {
		if err := noOperands(args); err != nil {
			return err
		}
		var rows [][]string
		for i := range s.outputs {
			o := &s.outputs[i]
			o.Summary = ""
			rows = append(rows, []string{strconv.Itoa(o.ID), o.Time.Local().Format(time.DateTime), outcome(*o), text.Count(o.Lines, "line"), o.Command.String()})
		}
		if asJSON {
			return a.json(struct {
				Outputs []saved.Output `json:"outputs"`
			}{append([]saved.Output{}, s.outputs...)})
		}
		if len(rows) == 0 {
			a.printf("This project has no saved output. Next: enforce shield -- CMD\n")
			return nil
		}
		err := a.table(rows)
		a.printf("Next: enforce shield search TEXT\n")
		return err
	})
}

// savedLine is one line of a saved output.
type savedLine struct {
	ID   int    `json:"id"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

func (a *app) shieldShow() *ffcli.Command {
	fs, span := flags(), numbers{1, math.MaxInt}
	fs.Var(&span, "lines", "only the lines `A:B`")
	return a.savedVerb("show ID [--lines A:B]", "print a saved output, or some of its lines", "show last --lines 120:180", fs, func(s shelf, args []string, asJSON bool) error {
		if len(args) != 1 {
			return usageError("give the id of one saved output, or last")
		}
		o, err := s.pick(args[0])
		if err != nil {
			return err
		}
		lines, last := []savedLine{}, 0
		w := bufio.NewWriterSize(a.Stdout, 64<<10)
		err = eachLine(o, func(n int, part []byte) bool {
			last = n
			if span.from <= n && n <= span.to && asJSON {
				lines = append(lines, savedLine{o.ID, n, strings.TrimRight(s.clean(part), "\r\n")})
			} else if span.from <= n && n <= span.to {
				_, _ = w.WriteString(text.Plain(s.clean(part))) // Flush reports an error
			}
			return n <= span.to
		})
		switch {
		case err != nil:
			return err
		case last < span.from && span.from > 1:
			return fmt.Errorf("output %d has only %s", o.ID, text.Count(last, "line"))
		case asJSON:
			return a.json(struct {
				Lines []savedLine `json:"lines"`
			}{lines})
		}
		return w.Flush()
	})
}

func (a *app) shieldSearch() *ffcli.Command {
	fs := flags()
	id := fs.String("id", "", "search only the output with this `ID`")
	var limit int
	countFlag(fs, &limit, "limit", 50, 0, "print at most `N` lines, or with 0 all (default 50)")
	return a.savedVerb("search TEXT", "find text in the saved outputs, newest first; lower case matches either case", "search 'undefined: total'", fs, func(s shelf, args []string, asJSON bool) error {
		typed := strings.Join(args, " ")
		wanted, err := pattern.Compile([]string{typed}, true, typed == strings.ToLower(typed))
		if err != nil {
			return usageError("give the text to search for, in one line")
		}
		if *id != "" {
			o, err := s.pick(*id)
			if err != nil {
				return err
			}
			s.outputs = []saved.Output{o}
		}
		outputs, refusal := s.permitted()
		if refusal != nil && len(outputs) == 0 {
			return refusal
		} else if refusal != nil {
			a.warn("not all was searched: %v", refusal)
		}
		var found struct {
			Matches []savedLine `json:"matches"`
			More    bool        `json:"more"`
		}
		found.Matches = []savedLine{}
		for _, o := range slices.Backward(outputs) {
			err := eachLine(o, func(n int, part []byte) bool {
				if wanted.Find(text.View(part)) < 0 {
					return !found.More
				}
				// What counts is a match in what may be shown, or a search could spell out a secret.
				line := s.clean(part)
				if at := wanted.Find(line); at >= 0 {
					found.More = limit > 0 && len(found.Matches) == limit
					if !found.More {
						found.Matches = append(found.Matches, savedLine{o.ID, n, text.Excerpt(line, at, 600)})
					}
				}
				return !found.More
			})
			if err != nil {
				return err
			}
		}
		if asJSON {
			return a.json(found)
		}
		for _, m := range found.Matches {
			a.printf("%d:%d: %s\n", m.ID, m.Line, m.Text)
		}
		if len(found.Matches) == 0 {
			a.printf("No line of the %s has that text. Next: enforce shield list\n", text.Count(len(outputs), "saved output"))
			return nil
		}
		if found.More {
			a.printf("There are more; raise --limit to see them.\n")
		}
		first := found.Matches[0]
		a.printf("Next: enforce shield show %d --lines %d:%d\n", first.ID, max(first.Line-10, 1), first.Line+10)
		return nil
	})
}
