package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/hooklog"
	"enforce/internal/session"
)

// stateLockTimeout is how long a command waits for the hooks to let go of the state.
const stateLockTimeout = 2 * time.Second

func (a *app) log() *ffcli.Command {
	fs, r := reportFlagsWithoutAgent("")
	sessionID := fs.String("session", "", "only the session whose id starts with `ID`")
	return &ffcli.Command{
		ShortUsage: "enforce log [--since 7d] [--all] [--json]", FlagSet: fs,
		ShortHelp: "list what the hooks decided, and their errors",
		LongHelp: "Lists each denial, question and piece of advice, oldest first. Calls that passed are not logged.\n\n" +
			"Example: enforce log --since 1h",
		Exec: withoutOperands(func(context.Context) error {
			entries, err := a.readLog(r.all)
			if err != nil {
				return err
			}
			entries = slices.DeleteFunc(entries, func(e hooklog.StoredEntry) bool {
				return e.Time.Before(r.from.Time) || !strings.HasPrefix(e.Session, *sessionID)
			})
			h, err := session.OpenReadOnly(a.scrubbers)
			if err != nil {
				return err
			}
			log := hooklog.Show(report.Query{History: h, Project: h.Tree(a.dir)}, entries)
			a.verbatim = true
			if r.asJSON {
				return a.reportJSON(log)
			}
			return a.printLog(log.Entries, hooklog.NextAfter(entries), r.all)
		}),
	}
}

func (a *app) hookLog(all bool) (hooklog.StoredLog, error) {
	project := a.project()
	dirs, err := hooklog.StateDirs(project, all)
	if err != nil {
		return hooklog.StoredLog{}, err
	}
	return hooklog.Read(project.User, dirs, stateLockTimeout)
}

// readLog returns the entries, and tells the user of any that may be missing.
func (a *app) readLog(all bool) ([]hooklog.StoredEntry, error) {
	log, err := a.hookLog(all)
	a.warnOfEach(log.Gaps)
	return log.Entries, err
}

func (a *app) printLog(entries []hooklog.ProjectDecision, next privacy.Text, all bool) error {
	if len(entries) == 0 {
		a.printf("The hooks have logged nothing. Next: check that they work with `enforce status`\n")
		return nil
	}
	var rows [][]string
	for _, e := range entries {
		row := cells(e.Time.Local().Format(time.DateTime), e.Short(), e.Did(), e.By(), e.What())
		if all {
			row = slices.Insert(row, 1, e.Project.String())
		}
		rows = append(rows, row)
	}
	if err := a.table(rows); err != nil {
		return err
	}
	a.printf("Next: %s\n", next)
	return nil
}
