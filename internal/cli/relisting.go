package cli

import (
	"time"

	"enforce/internal/report"
	"enforce/internal/session"
)

// relisting is when a verb that keeps running next lists every log, which finds
// the new and the resumed sessions. It is spaced out to take a small part of a core.
type relisting struct{ due time.Time }

const leastRelisting = 2 * time.Second

func newRelisting() relisting { return relisting{time.Now().Add(leastRelisting)} }

// refresh gives the query a new history and new scrubbers if one is due, and reports whether it did.
func (r *relisting) refresh(q *report.Query) bool {
	start := time.Now()
	if start.Before(r.due) {
		return false
	}
	q.History.Secrets.Forget()
	h, err := session.Open(q.History.Secrets)
	r.due = start.Add(min(max(leastRelisting, 200*time.Since(start)), 30*time.Second))
	if err == nil {
		q.History = h
	}
	return err == nil
}
