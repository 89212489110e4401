package report

import (
	"time"

	"enforce/internal/session"
)

// OwnRequests returns the session's requests by their ids, without those that it only copied.
func (q Query) OwnRequests(s *session.Session) map[uint64]session.TimedRequest {
	requests, ok := q.ownRequests[s]
	if !ok {
		requests = q.History.OwnRequests([]*session.Session{s}, time.Time{})[0]
	}
	own := make(map[uint64]session.TimedRequest, len(requests))
	for _, b := range requests {
		own[b.ID] = b
	}
	return own
}

// WithOwnRequests returns a query for making the single reports of many sessions. It works out once which
// of them made each request, and so those reports may be made concurrently.
func (q Query) WithOwnRequests(sessions []*session.Session) Query {
	q.ownRequests = make(map[*session.Session][]session.TimedRequest, len(sessions))
	for i, requests := range q.History.OwnRequests(sessions, time.Time{}) {
		q.ownRequests[sessions[i]] = requests
	}
	return q
}
