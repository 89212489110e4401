package cli

import (
	"context"
	"fmt"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/pattern"
	"enforce/internal/report"
	"enforce/internal/report/recall"
)

func (a *app) grep() *ffcli.Command {
	fs, r := reportFlags("")
	var search recall.GrepOptions
	fold := fs.Bool("i", false, "match in any case")
	fixed := fs.Bool("F", false, "take the patterns as plain text")
	countFlag(fs, &search.Context, "C", 0, 0, "show `N` lines around each hit")
	countFlag(fs, &search.Limit, "limit", 50, 0, "keep the latest `N` hits, or with 0 all (default 50)")
	fs.BoolVar(&search.Tools, "tools", false, "search calls and their results too")
	return &ffcli.Command{
		ShortUsage: "enforce grep PATTERN... [-i] [-F] [-C N] [--tools] [flags]", FlagSet: fs,
		ShortHelp: "search what was said in past sessions",
		LongHelp: "Prints the lines that match any of the regular expressions, the latest last, each with its session\n" +
			"and turn. Without a hit, the exit code is 1. Put -- before a pattern that starts with a dash.\n\n" +
			"Example: enforce grep -i 'rate limit' throttl --since 30d",
		Exec: func(_ context.Context, args []string) (err error) {
			if len(args) == 0 {
				return usageError("give a pattern to search for")
			}
			search.Pattern, err = pattern.Compile(args, *fixed, *fold)
			if err != nil {
				return usageError(err.Error())
			}
			var found recall.Hits
			err = runReport(a, r, func(q report.Query) (recall.Hits, error) {
				found = recall.Grep(q, search)
				return found, nil
			}, func(found recall.Hits) error { return a.printHits(found, r.all, search.Context > 0) })
			return exitUnlessPassed(err, len(found.Hits) > 0)
		},
	}
}

func (a *app) printHits(found recall.Hits, withProjects, withContext bool) error {
	if len(found.Hits) == 0 {
		a.printf("Nothing matches.\n")
	}
	for i, hit := range found.Hits {
		s := hit.Session
		if i == 0 || s != found.Hits[i-1].Session {
			if i > 0 {
				a.printf("\n")
			}
			a.printf("%s  %s  %s", s.Short, s.Agent, report.Minute(s.Start))
			if withProjects {
				a.printf("  %s", s.Project)
			}
			a.printf("\n")
		} else if withContext && !isAdjacent(found.Hits[i-1], hit) {
			a.printf("--\n")
		}
		place := fmt.Sprintf("%s turn %d %s", s.Short, hit.Turn, hit.In)
		for _, line := range hit.Before {
			a.printf("%s- %s\n", place, line)
		}
		a.printf("%s: %s\n", place, hit.Text)
		for _, line := range hit.After {
			a.printf("%s- %s\n", place, line)
		}
	}
	return a.footer(found.Footer)
}

// isAdjacent reports whether the lines around a hit follow straight on those around the one before.
func isAdjacent(last, hit recall.Hit) bool {
	return hit.Time.Equal(last.Time) && hit.In == last.In && hit.Line-len(hit.Before) == last.Line+len(last.After)+1
}
