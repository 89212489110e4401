package session

import (
	"time"

	"enforce/internal/collect"
	"enforce/internal/privacy"
)

// forkScope is the sessions that a fork may have been made from: an agent's, in one project or in any.
type forkScope struct {
	agent      privacy.Text
	project    string
	anyProject bool
}

// WithForkSources adds the sessions that these may have copied requests from, from a time on: those of the same agent
// that were written to meanwhile, in the same project, or in any if the log shows that it is a fork.
func (h *History) WithForkSources(sessions []*Session, requests []StoredRequests, since time.Time) []*Session {
	type timeSpan struct{ from, to time.Time }
	spans := map[forkScope]*timeSpan{}
	given := make(map[*Session]bool, len(sessions))
	for i, s := range sessions {
		given[s] = true
		from := s.Start
		scope := forkScope{agent: s.Agent.Name, project: s.Project()}
		first := time.UnixMilli(requests[i].First)
		if len(requests[i].List) > 0 && (requests[i].Copies || s.Start.Sub(first) > time.Second) {
			scope = forkScope{agent: s.Agent.Name, anyProject: true}
			if first.Before(from) {
				from = first
			}
		}
		span := collect.At(spans, scope)
		if span.from.IsZero() || from.Before(span.from) {
			span.from = from
		}
		span.to = collect.Later(span.to, collect.Later(s.Start, s.Updated))
	}
	return Filter(h.Sessions, func(s *Session) bool {
		activeIn := func(scope forkScope) bool {
			span := spans[scope]
			return span != nil && !s.Start.After(span.to) && !s.Updated.Before(collect.Later(span.from, since))
		}
		return given[s] || activeIn(forkScope{agent: s.Agent.Name, anyProject: true}) ||
			activeIn(forkScope{agent: s.Agent.Name, project: s.Project()})
	})
}

// OwnRequests returns the requests that each of the sessions made itself. They must be in the order in which
// they began. Of those before since, one that was only copied may be among them.
func (h *History) OwnRequests(sessions []*Session, since time.Time) [][]TimedRequest {
	stored := h.Requests(sessions)
	withSources := h.WithForkSources(sessions, stored, since)
	if len(withSources) == len(sessions) {
		return DropCopies(stored)
	}
	return dropCopiesOfSome(h.Requests(withSources), func(i int) bool {
		wanted := len(sessions) > 0 && withSources[i] == sessions[0]
		if wanted {
			sessions = sessions[1:]
		}
		return wanted
	})
}

// CopiedCalls tells a call from its copies in forked sessions, which must be gone through in the order in which they began.
type CopiedCalls map[uint64]int32

// IsCopy reports whether a session before the nth had the call.
func (c CopiedCalls) IsCopy(key uint64, n int) bool {
	first, ok := c[key]
	if !ok {
		c[key] = int32(n)
	}
	return ok && int(first) != n
}
