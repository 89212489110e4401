package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/blame"
	"enforce/internal/text"
)

func (a *app) blame() *ffcli.Command {
	fs, r := reportFlags("")
	return &ffcli.Command{
		ShortUsage: "enforce blame PATH[:LINE] [flags]", FlagSet: fs,
		ShortHelp: "find the session that wrote a file or a line",
		LongHelp: "Shows which sessions wrote the file, or today's line LINE of it, what they had been asked, and the\n" +
			"commit.\n\nExample: enforce blame src/cart.ts:42",
		Exec: func(ctx context.Context, args []string) error {
			if len(args) != 1 {
				return usageError("give one PATH or PATH:LINE")
			}
			file, line, err := a.parseFileLine(args[0])
			if err != nil {
				return err
			}
			return runReport(a, r, func(q report.Query) (blame.Report, error) { return blame.New(ctx, q, file, line) }, a.printBlame)
		},
	}
}

// parseFileLine reads PATH, PATH:LINE, or PATH:LINE:COLUMN as compilers print it.
func (a *app) parseFileLine(arg string) (file string, line int, err error) {
	file = disk.Abs(a.dir, arg)
	for range 2 {
		name := strings.TrimSuffix(file, ":")
		i := strings.LastIndexByte(name, ':')
		n, notNumber := strconv.Atoi(name[i+1:])
		if notNumber != nil || disk.Exists(disk.OS{}, file) {
			break
		}
		file = name[:i]
		line = n
		if n < 1 {
			return "", 0, usageError("lines are counted from 1")
		}
	}
	if disk.IsDir(disk.OS{}, file) {
		return "", 0, usageError(fmt.Sprintf("%s is a folder; give a file", arg))
	}
	return file, line, nil
}

func (a *app) printBlame(b blame.Report) error {
	subject := "file"
	if b.Line > 0 {
		subject = "line"
		a.printf("%s:%d  %s\n", b.Path, b.Line, b.Text)
	} else {
		written := 0
		for _, author := range b.Authors {
			written += author.Lines
		}
		a.printf("%s: agents wrote %d of its %s, leaving out blank ones\n", b.Path, written, text.Count(b.Lines, "line"))
	}
	if c := b.Commit; c != nil {
		a.printf("Commit %s, %s: %s\n", c.Hash[:min(len(c.Hash), 10)], report.Minute(c.Time), c.Subject)
	}
	if len(b.Authors) == 0 {
		a.printf("\nNo session's log shows this %s being written.\n", subject)
	}
	if len(b.Possible) > 0 {
		a.printf("These changed the file in a way that their logs do not show:\n")
	}
	for _, author := range append(b.Authors, b.Possible...) {
		facts := writeMethods(author.Shell, author.Subagent)
		if b.Line == 0 {
			amount := privacy.Count(author.Writes, "write") + ", " + privacy.Count(author.Lines, "line") + " today"
			facts = slices.Insert(facts, 0, amount)
		}
		if author.From != "" {
			facts = append(facts, "in "+author.From)
		}
		if author.Deleted {
			facts = append(facts, "deleted it")
		}
		heading := []privacy.Text{author.Session.Short, author.Session.Agent, report.Minute(author.Time), privacy.Join(facts, ", ")}
		a.printf("\n%s\n", privacy.Join(heading, "  ").TrimSpace())
		if author.Earlier != "" {
			a.printf("  Asked: %s\n  Then: %s\n", author.Earlier, author.Prompt)
		} else if author.Prompt != "" {
			a.printf("  Asked: %s\n", author.Prompt)
		}
	}
	return a.footer(b.Footer)
}
