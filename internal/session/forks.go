package session

import (
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/privacy"
)

// WithForkSources adds the sessions that these may have copied requests from, from a time on: those of the same agent
// that were written to meanwhile, in the same project, or in any if the log shows that it is a fork.
func (h *History) WithForkSources(sessions []*Session, bills []StoredRequests, since time.Time) []*Session {
	type family struct {
		agent    privacy.Text
		project  string
		anywhere bool
	}
	spans := map[family]*[2]time.Time{}
	given := make(map[*Session]bool, len(sessions))
	for i, s := range sessions {
		from := s.Start
		f := family{agent: s.Agent.Name, project: s.Project()}
		if first := time.UnixMilli(bills[i].First); bills[i].Count > 0 && (bills[i].Copies || s.Start.Sub(first) > time.Second) {
			f = family{agent: s.Agent.Name, anywhere: true}
			from = slices.MinFunc([]time.Time{from, first}, time.Time.Compare)
		}
		span := collect.At(spans, f)
		given[s] = true
		if span[0].IsZero() || from.Before(span[0]) {
			span[0] = from
		}
		span[1] = collect.Later(span[1], collect.Later(s.Start, s.Updated))
	}
	return Filter(h.Sessions, func(s *Session) bool {
		during := func(span *[2]time.Time) bool {
			return span != nil && !s.Start.After(span[1]) && !s.Updated.Before(collect.Later(span[0], since))
		}
		return given[s] || during(spans[family{agent: s.Agent.Name, anywhere: true}]) || during(spans[family{agent: s.Agent.Name, project: s.Project()}])
	})
}

// OwnRequests returns the requests that each of the sessions made itself. They must be in the order in which
// they began. Of those before since, one that was only copied may be among them.
func (h *History) OwnRequests(sessions []*Session, since time.Time) [][]TimedRequest {
	bills := h.Requests(sessions)
	kin := h.WithForkSources(sessions, bills, since)
	if len(kin) == len(sessions) {
		return DropCopies(bills)
	}
	return dropCopiesOfSome(h.Requests(kin), func(i int) bool {
		wanted := len(sessions) > 0 && kin[i] == sessions[0]
		if wanted {
			sessions = sessions[1:]
		}
		return wanted
	})
}

// CopiedCalls tells a call from its copies in forked sessions, which must be gone through in the order in which they began.
type CopiedCalls map[uint64]int32

// IsCopy reports whether a session ahead of the nth had the call.
func (c CopiedCalls) IsCopy(key uint64, n int) bool {
	first, ok := c[key]
	if !ok {
		c[key] = int32(n)
	}
	return ok && int(first) != n
}
