package recall

import (
	"enforce/internal/history"
	"enforce/internal/replay"
	"enforce/internal/report"
)

// Follower follows one session as it is written.
type Follower struct {
	Session report.SessionRef

	want    ConversationOptions
	tail    history.Tail
	builder entryBuilder
	policy  *replay.Policy
	secrets *history.Scrubbers
	// given has the entries so far, since a log can be written again from its start.
	given map[uint64]bool
}

// NewFollower returns one that begins with the session's last turns, if it wants any.
func NewFollower(q report.Query, s *history.Session, want ConversationOptions) *Follower {
	want.From = countTurns(s) - want.Turns + 1
	return &Follower{Session: q.Ref(s), want: want, policy: replay.PolicyOf(q.History, s), secrets: q.History.Secrets, given: map[uint64]bool{}}
}

// More gives the entries that the session has gained.
func (r *Follower) More(s *history.Session, each func(Entry)) {
	more, restart := r.tail.Next(s)
	if more == nil {
		return
	} else if restart {
		r.builder = entryBuilder{}
	}
	if len(r.given) > 0 {
		r.secrets.Forget() // the new records may show a value that is new too
	}
	for step := range replay.Steps(more, r.policy, r.want.detail()) {
		e, ok := r.builder.next(step.Record)
		if id := recordHash(step.Record); ok && !r.given[id] {
			r.given[id] = true
			if e.Turn >= r.want.From {
				each(e.withText(step, r.want.Tools))
			}
		}
	}
	r.want.From = 0
}
