package cli

import (
	"bytes"
	"fmt"
	"sort"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/agents"
	"enforce/internal/baton"
	"enforce/internal/disk"
	"enforce/internal/report"
	"enforce/internal/report/recall"
	"enforce/internal/text"
)

func (a *app) snap() *ffcli.Command {
	fs, r := reportFlags("")
	var want recall.ConversationEndOptions
	countFlag(fs, &want.Bytes, "bytes", 4000, 1, "print at most `N` bytes in all (default 4000)")
	fs.BoolVar(&want.Family, "family", false, "also look in worktrees, and in sibling folders with a related name")
	r.printsOwnJSON = true
	return &ffcli.Command{
		ShortUsage: "enforce snap [--bytes N] [--family] [flags]", FlagSet: fs,
		ShortHelp: "print the end of the latest conversation here",
		LongHelp: "Prints the baton, the last prompt, and as much of the conversation's end as fits, word for word.\n" +
			"Run by an agent, it passes over that agent's own session.\n\nExample: enforce snap --family --bytes 8000",
		Exec: allSessionsReport(a, r, func(q report.Query) recall.ConversationEnd {
			want.Caller = a.asker()
			snap := recall.Snap(q, want)
			note, err := baton.Current(disk.OS{}, a.project(), a.dir, a.secrets)
			if err != nil {
				a.warn("%v", err)
			} else if note.Text != "" {
				snap.Baton = recall.ShowBaton(q, note)
			}
			return snap
		}, func(snap recall.ConversationEnd) error { return a.fitSnap(snap, want.Bytes, r.asJSON) }),
	}
}

// asker returns the session of the agent that runs this command, or nil if a person does.
func (a *app) asker() *recall.CallingSession {
	caller, found := agents.FindCaller(a.Getenv)
	if !found {
		return nil
	}
	return &recall.CallingSession{Agent: caller.Agent, ID: caller.Session}
}

// fitSnap prints the snap with as much text as keeps all of the output within the limit.
func (a *app) fitSnap(snap recall.ConversationEnd, limit int, asJSON bool) error {
	draft := func(size int) []byte {
		var out bytes.Buffer
		trial := &app{System: System{Stdout: &out}, verbatim: true}
		if asJSON {
			_ = trial.reportJSON(snap.Within(size)) // a buffer takes anything
		} else {
			trial.printSnap(snap.Within(size))
		}
		return out.Bytes()
	}
	if least := len(draft(0)); least > limit {
		return usageError(fmt.Sprintf("--bytes %d is too few: the headings alone take %d", limit, least))
	}
	largest := sort.Search(limit, func(size int) bool { return len(draft(size+1)) > limit })
	_, err := a.Stdout.Write(draft(largest))
	return err
}

func (a *app) printSnap(s recall.ConversationEnd) {
	if s.Baton != nil {
		a.printf("Baton, set %s:\n%s\n\n", baton.Note{Time: s.Baton.Time}.Age(time.Now()), s.Baton.Text)
	}
	if s.Session == nil {
		a.printf("There is no earlier conversation here.\n")
	} else {
		a.printf("Session %s (%s) in %s\n", s.Session.Short, s.Session.Agent, s.Session.Project)
	}
	// No line of a message may pass for the heading of another.
	indentHeadings := strings.NewReplacer("\n[user", "\n [user", "\n[agent", "\n [agent")
	leftOutBefore := []int{s.Earlier, s.Skipped}
	for i, e := range s.Entries {
		if i < len(leftOutBefore) && leftOutBefore[i] > 0 {
			a.printf("\n(%s left out)\n", text.Count(leftOutBefore[i], "message"))
		}
		said := indentHeadings.Replace("\n" + strings.ReplaceAll(e.Text.String(), "\r", ""))[1:]
		if i == 0 || e.Role == recall.User {
			a.printf("\n[%s, %s]\n%s\n", e.Who(), report.Minute(e.Time), said)
		} else {
			a.printf("\n[%s]\n%s\n", e.Who(), said)
		}
	}
	_ = a.footer(s.Footer)
}
