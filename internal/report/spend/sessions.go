package spend

import (
	"slices"
	"sync"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
	"enforce/internal/transcript"
)

// SessionSummary is one session in brief. What a fork has copied is counted with its parent.
type SessionSummary struct {
	report.SessionRef
	End         time.Time    `json:"end"`
	FirstPrompt privacy.Text `json:"first_prompt"`
	Calls       int          `json:"calls"`
	Failures    int          `json:"failures"`
	Denials     int          `json:"denials"`
	Requests    int          `json:"requests"`
	Cost        cost.Amount  `json:"cost_usd"`
}

// SessionList lists sessions, the latest first.
type SessionList struct {
	Sessions []SessionSummary `json:"sessions"`
	report.Footer
}

// cachedSummary is what the cache keeps of a session for its summary.
type cachedSummary struct {
	FirstPrompt privacy.Text
	End         time.Time
	Requests    session.StoredRequests
	// Calls has the key of each, and Outcomes how it ended.
	Calls    []uint64
	Outcomes []uint8
}

func gatherSummaries(q report.Query, sessions []*session.Session) []cachedSummary {
	return session.Gather(q.History, "sessions", sessions, nil, func(s *session.Session) cachedSummary {
		var f cachedSummary
		var requests session.RequestSet
		for step := range replay.Steps(s, replay.NoPolicy(), transcript.Outcomes) {
			if step.Time.After(f.End) {
				f.End = step.Time
			}
			switch {
			case step.Kind == transcript.Requested:
				requests.Add(s, step.Record)
			case step.Kind == transcript.Prompted && step.Thread == "" && f.FirstPrompt == "":
				f.FirstPrompt = step.Env.Secrets.Line(step.Text, timeline.MaxPrompt)
			case step.Kind == transcript.Called && (!step.Resumed || step.Outcome != transcript.Succeeded):
				outcome := uint8(step.Outcome)
				if step.Resumed {
					outcome |= resumedFlag
				}
				f.Calls = append(f.Calls, step.Key())
				f.Outcomes = append(f.Outcomes, outcome)
			}
		}
		f.Requests = requests.Stored()
		return f
	})
}

func requestsOf(facts []cachedSummary) []session.StoredRequests {
	stored := make([]session.StoredRequests, len(facts))
	for i, f := range facts {
		stored[i] = f.Requests
	}
	return stored
}

// ListSessions lists the sessions that were active in the query's span.
func ListSessions(q report.Query) SessionList {
	active := q.Sessions()
	facts := gatherSummaries(q, active)
	sessions := q.History.WithForkSources(active, requestsOf(facts), time.Time{})
	if len(sessions) > len(active) {
		facts = gatherSummaries(q, sessions)
	}
	total := 0
	for _, f := range facts {
		total += len(f.Calls)
	}
	// Of a call and its copies, the first is counted. That is worked out while the requests are deduplicated.
	counted := make([]SessionSummary, len(facts))
	var perSession [][]session.TimedRequest
	var deduplicating sync.WaitGroup
	deduplicating.Go(func() { perSession = session.DropCopies(requestsOf(facts)) })
	calls := make(session.CopiedCalls, total)
	for i, f := range facts {
		for n, key := range f.Calls {
			if !calls.IsCopy(key, i) {
				counted[i].count(f.Outcomes[n])
			}
		}
	}
	deduplicating.Wait()
	r := SessionList{Sessions: []SessionSummary{}, Footer: report.NewFooter(report.NextIfEmpty(q), active...)}
	for i, requests := range perSession {
		if len(active) == 0 || sessions[i] != active[0] {
			continue
		}
		s := counted[i]
		active = active[1:]
		s.SessionRef = q.Ref(sessions[i])
		s.End = facts[i].End
		s.FirstPrompt = facts[i].FirstPrompt
		s.Requests = len(requests)
		if s.LacksResults {
			s.Cost.Unpriced = 1
		}
		for _, b := range requests {
			s.Cost.Add(cost.Of(q.Prices, b))
		}
		if !s.End.IsZero() && !s.End.Before(q.Since) {
			r.Sessions = append(r.Sessions, s)
		}
	}
	slices.Reverse(r.Sessions)
	if len(r.Sessions) > 0 {
		r.Next = "see what the latest changed with `enforce changes " + r.Sessions[0].Short + "`"
		if worst := slices.MaxFunc(r.Sessions, func(a, b SessionSummary) int { return a.Failures - b.Failures }); worst.Failures > 0 {
			r.Next = "see what went wrong in the one with most failures with `enforce rca " + worst.Short + "`"
		}
	}
	return r
}

// resumedFlag marks the outcome of a call that was counted while it still ran.
const resumedFlag = 0x80

func (s *SessionSummary) count(outcome uint8) {
	if outcome&resumedFlag == 0 {
		s.Calls++
	}
	switch transcript.Outcome(outcome &^ resumedFlag) {
	case transcript.Failed, transcript.Rejected:
		s.Failures++
	case transcript.Denied:
		s.Denials++
	default:
	}
}
