package cli

import (
	"context"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/report"
	"enforce/internal/report/live"
	"enforce/internal/report/recall"
	"enforce/internal/session"
)

// followedSession is a session that is being followed.
type followedSession struct {
	query   report.Query
	session *session.Session
	reader  *recall.Follower
}

func (a *app) tail() *ffcli.Command {
	fs, r := reportFlags("")
	var want recall.ConversationOptions
	countFlag(fs, &want.Turns, "turns", 1, 0, "begin with the last `N` turns (default 1)")
	toolsFlag(fs, &want)
	r.printsOwnJSON = true
	return &ffcli.Command{
		ShortUsage: "enforce tail [ID] [--turns N] [--tools] [flags]", FlagSet: fs,
		ShortHelp: "follow one session as it runs",
		LongHelp: "Prints a session as show does, and goes on until you interrupt it. With --json, each entry is a\n" +
			"line. ID is the start of a session's id; the default is this project's latest.\n\nExample: enforce tail --tools",
		Exec: func(ctx context.Context, args []string) error {
			return sessionReport(a, r, func(q report.Query, s *session.Session) followedSession {
				return followedSession{q, s, recall.NewFollower(q, s, want)}
			}, func(t followedSession) error {
				a.follow(ctx, t, r.asJSON)
				return nil
			})(ctx, args)
		},
	}
}

func (a *app) follow(ctx context.Context, t followedSession, asJSON bool) {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	each := func(e recall.Entry) { a.writeErr = encodeJSON(a.Stdout, "", e) }
	if !asJSON {
		a.sessionHeading(t.reader.Session)
		each = (&conversationPrinter{app: a}).print
	}
	refresher := live.NewHistoryRefresher()
	for a.writeErr == nil {
		if refresher.Refresh(&t.query) { // for its new subagents
			for _, s := range t.query.History.Sessions {
				if s.Key() == t.session.Key() {
					t.session = s
				}
			}
		}
		t.reader.More(t.session, each)
		select {
		case <-ctx.Done():
			return
		case <-time.After(250 * time.Millisecond):
		}
	}
}
