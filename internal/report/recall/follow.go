package recall

import (
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
)

// Follower follows one session as it is written.
type Follower struct {
	Session report.SessionRef

	want    ConversationOptions
	tail    session.Tail
	builder entryBuilder
	policy  *replay.Policy
	secrets *session.Scrubbers
	// given has the entries so far, since a log can be written again from its start.
	given map[uint64]bool
}

// NewFollower returns a follower that begins with the session's last turns, if it wants any.
func NewFollower(q report.Query, s *session.Session, want ConversationOptions) *Follower {
	want.From = countTurns(s) - want.Turns + 1
	return &Follower{
		Session: q.Ref(s), want: want, given: map[uint64]bool{},
		policy: replay.PolicyOf(q.History, s), secrets: q.History.Secrets,
	}
}

// More gives the entries that the session has gained.
func (f *Follower) More(s *session.Session, each func(Entry)) {
	more, restart := f.tail.Next(s)
	if more == nil {
		return
	}
	if restart {
		f.builder = entryBuilder{}
	}
	if len(f.given) > 0 {
		f.secrets.Forget() // the new records may show a value that is new too
	}
	for step := range replay.Steps(more, f.policy, f.want.detail()) {
		e, ok := f.builder.next(step.Record)
		if id := recordHash(step.Record); ok && !f.given[id] {
			f.given[id] = true
			if e.Turn >= f.want.From {
				each(e.withText(step, f.want.Tools))
			}
		}
	}
	f.want.From = 0
}
