package report

import (
	"enforce/internal/history"
	"enforce/internal/replay"
)

// Reader follows one session as it is written.
type Reader struct {
	Session Ref

	want    Showing
	tail    history.Tail
	scribe  scribe
	policy  *replay.Policy
	secrets *history.Scrubbers
	// given has the entries so far, since a log can be written again from its start.
	given map[uint64]bool
}

// Reader returns one that begins with the session's last turns, if it wants any.
func (q Query) Reader(s *history.Session, want Showing) *Reader {
	want.From = turnsIn(s) - want.Turns + 1
	return &Reader{Session: q.ref(s), want: want, policy: q.policy(s), secrets: q.History.Secrets, given: map[uint64]bool{}}
}

// More gives the entries that the session has gained.
func (r *Reader) More(s *history.Session, each func(Entry)) {
	more, restart := r.tail.Next(s)
	if more == nil {
		return
	} else if restart {
		r.scribe = scribe{}
	}
	if len(r.given) > 0 {
		r.secrets.Forget() // the new records may show a value that is new too
	}
	for step := range replay.Steps(more, r.policy, r.want.detail()) {
		e, ok := r.scribe.place(step.Record)
		if id := identity(step.Record); ok && !r.given[id] {
			r.given[id] = true
			if e.Turn >= r.want.From {
				each(e.quoted(step, r.want.Tools))
			}
		}
	}
	r.want.From = 0
}
