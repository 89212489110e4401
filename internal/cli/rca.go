package cli

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report/explain"
	"enforce/internal/session/timeline"
	"enforce/internal/text"
)

func (a *app) rca() *ffcli.Command {
	fs, r := reportFlags("")
	prompt := fs.Bool("prompt", false, "print only a recovery prompt for a fresh session")
	return &ffcli.Command{
		ShortUsage: "enforce rca [ID] [--prompt] [flags]", FlagSet: fs,
		ShortHelp: "find where a session went wrong",
		LongHelp: "Shows the first failure and what led to it, retry loops, edits that were undone and failures that a\n" +
			"pipe hid. ID is the start of a session's id; the default is this project's latest.\n\nExample: enforce rca 3f2a --prompt",
		Exec: sessionReport(a, r, explain.NewRCA, func(rca explain.RCA) error {
			if *prompt {
				a.printf("%s", rca.Recovery)
				return nil
			}
			return a.printRCA(rca)
		}),
	}
}

func (a *app) printRCA(r explain.RCA) error {
	a.sessionHeading(r.Session)
	a.printf("%s", text.Count(r.Calls, "call"))
	if !r.Session.LacksResults {
		a.printf(": %d failed, %d more behind exit code 0, %d denied", r.Failures, len(r.Hidden), r.Denials)
	}
	a.printf("\n\nIncident: %s. %s\n", r.Incident, r.Summary)
	if first := r.FirstFailure; first != nil {
		a.section(fmt.Sprintf("First failure (%s), with the calls before it", first.Kind), callRows(append(r.Before, *first), true))
		if r.Asked != "" {
			a.printf("  It had been asked: %s\n", r.Asked.Clip(160))
		}
	}
	for _, l := range r.Loops {
		end := "It never passed."
		if l.Resolved {
			end = "It passed later."
		}
		rows := slices.Concat(callRows([]timeline.Call{l.First}, false), callRows([]timeline.Call{l.Last}, true))
		a.section(fmt.Sprintf("Loop: %d attempts, %s", l.Attempts, l.Kind), rows)
		took := l.Last.Time.Sub(l.First.Time).Round(time.Second)
		a.printf("  It took %s and %s, which cost %s. %s\n", took, text.Count(l.Requests, "request"), l.Cost, end)
	}
	var reverts [][]string
	for _, revert := range r.Reverts {
		how := fmt.Sprintf("edited at #%d, undone at #%d: %s", revert.Edit.Number, revert.Undone.Number, revert.Undone.Label)
		reverts = append(reverts, cells(revert.File, how))
	}
	a.section("Edits that were undone", reverts)
	a.section("Failures hidden by a pipe or a later command", callRows(r.Hidden, true))
	a.section("Still failing when last run", callRows(r.Unresolved, true))
	return a.footer(r.Footer)
}

func callRows(calls []timeline.Call, withErrors bool) [][]string {
	var rows [][]string
	for _, c := range calls {
		if c.Subagent {
			c.Label = "(subagent) " + c.Label
		}
		rows = append(rows, cells("#"+strconv.Itoa(c.Number), timeOfDay(c.Time), c.Outcome, c.Label))
		if withErrors && c.Error != "" {
			rows = append(rows, cells("", "", "", "> "+c.Error))
		}
	}
	return rows
}
