package report

import (
	"slices"
	"time"

	"enforce/internal/history"
	"enforce/internal/privacy"
)

// kin adds the sessions that these may have copied requests from, from a time on: those of the same agent
// that were written to meanwhile, in the same project, or in any if the log shows that it is a fork.
func (q Query) kin(sessions []*history.Session, bills []history.Packed, since time.Time) []*history.Session {
	type family struct {
		agent    privacy.Text
		project  string
		anywhere bool
	}
	spans, given := map[family]*[2]time.Time{}, make(map[*history.Session]bool, len(sessions))
	for i, s := range sessions {
		from, f := s.Start, family{agent: s.Agent.Name, project: s.Project()}
		if first := time.UnixMilli(bills[i].First); bills[i].Count > 0 && (bills[i].Copies || s.Start.Sub(first) > time.Second) {
			f = family{agent: s.Agent.Name, anywhere: true}
			from = slices.MinFunc([]time.Time{from, first}, time.Time.Compare)
		}
		span := entry(spans, f)
		given[s] = true
		if span[0].IsZero() || from.Before(span[0]) {
			span[0] = from
		}
		span[1] = latest(span[1], latest(s.Start, s.Updated))
	}
	return history.Filter(q.History.Sessions, func(s *history.Session) bool {
		during := func(span *[2]time.Time) bool {
			return span != nil && !s.Start.After(span[1]) && !s.Updated.Before(latest(span[0], since))
		}
		return given[s] || during(spans[family{agent: s.Agent.Name, anywhere: true}]) || during(spans[family{agent: s.Agent.Name, project: s.Project()}])
	})
}

// ledger returns the requests that each of the sessions made itself. They must be in the order in which
// they began. Of those before since, one that was only copied may be among them.
func (q Query) ledger(sessions []*history.Session, since time.Time) [][]history.Billed {
	bills := q.History.Bills(sessions)
	kin := q.kin(sessions, bills, since)
	if len(kin) == len(sessions) {
		return history.Settle(bills)
	}
	return history.SettleSome(q.History.Bills(kin), func(i int) bool {
		wanted := len(sessions) > 0 && kin[i] == sessions[0]
		if wanted {
			sessions = sessions[1:]
		}
		return wanted
	})
}

// own returns the session's requests by their ids, without those that it only copied.
func (q Query) own(s *history.Session) map[uint64]history.Billed {
	requests, ok := q.settled[s]
	if !ok {
		requests = q.ledger([]*history.Session{s}, time.Time{})[0]
	}
	own := make(map[uint64]history.Billed, len(requests))
	for _, b := range requests {
		own[b.ID] = b
	}
	return own
}

// Settled returns a query for making the reports of many single sessions. It works out once which
// session made each request, and so reports on different sessions may be made side by side.
func (q Query) Settled() Query { return q.settle(q.sessions()) }

func (q Query) settle(sessions []*history.Session) Query {
	q.settled = make(map[*history.Session][]history.Billed, len(sessions))
	for i, requests := range q.ledger(sessions, time.Time{}) {
		q.settled[sessions[i]] = requests
	}
	return q
}
