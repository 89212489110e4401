package report

import (
	"time"

	"enforce/internal/history"
)

// OwnRequests returns the session's requests by their ids, without those that it only copied.
func (q Query) OwnRequests(s *history.Session) map[uint64]history.Billed {
	requests, ok := q.ownRequests[s]
	if !ok {
		requests = q.History.OwnRequests([]*history.Session{s}, time.Time{})[0]
	}
	own := make(map[uint64]history.Billed, len(requests))
	for _, b := range requests {
		own[b.ID] = b
	}
	return own
}

// WithOwnRequests returns a query for making the single reports of many sessions. It works out once which
// of them made each request, and so those reports may be made concurrently.
func (q Query) WithOwnRequests(sessions []*history.Session) Query {
	q.ownRequests = make(map[*history.Session][]history.Billed, len(sessions))
	for i, requests := range q.History.OwnRequests(sessions, time.Time{}) {
		q.ownRequests[sessions[i]] = requests
	}
	return q
}
