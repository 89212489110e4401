package spend

import (
	"slices"
	"sync"
	"time"

	"enforce/internal/collect"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/report"
	"enforce/internal/session/cost"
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

type sessionFacts struct {
	FirstPrompt privacy.Text
	End         time.Time
	Requests    history.Packed
	// Calls has the key of each, and Outcomes how it ended.
	Calls    []uint64
	Outcomes []uint8
}

func gatherFacts(q report.Query, sessions []*history.Session) []sessionFacts {
	return history.Gather(q.History, "sessions", sessions, nil, func(s *history.Session) sessionFacts {
		var o sessionFacts
		var bill history.Bill
		for step := range replay.Steps(s, replay.NoPolicy(), transcript.Outcomes) {
			if step.Time.After(o.End) {
				o.End = step.Time
			}
			switch {
			case step.Kind == transcript.Requested:
				bill.Add(s, step.Record)
			case step.Kind == transcript.Prompted && step.Thread == "" && o.FirstPrompt == "":
				o.FirstPrompt = step.Env.Secrets.Line(step.Text, timeline.MaxPrompt)
			case step.Kind == transcript.Called && (!step.Resumed || step.Outcome != transcript.Succeeded):
				outcome := uint8(step.Outcome)
				if step.Resumed {
					outcome |= resumedFlag
				}
				o.Calls = append(o.Calls, step.Key())
				o.Outcomes = append(o.Outcomes, outcome)
			}
		}
		o.Requests = bill.Pack()
		return o
	})
}

func billsOf(outlines []sessionFacts) []history.Packed {
	bills := make([]history.Packed, len(outlines))
	for i, o := range outlines {
		bills[i] = o.Requests
	}
	return bills
}

// ListSessions lists the sessions that were active in the query's span.
func ListSessions(q report.Query) SessionList {
	active := q.Sessions()
	outlines := gatherFacts(q, active)
	sessions := q.History.WithForkSources(active, billsOf(outlines), time.Time{})
	if len(sessions) > len(active) {
		outlines = gatherFacts(q, sessions)
	}
	total := 0
	for _, o := range outlines {
		total += len(o.Calls)
	}
	// Of a call and its copies, the first is counted. That is worked out while the bills are settled.
	counted := make([]SessionSummary, len(outlines))
	var ledger [][]history.Billed
	var settling sync.WaitGroup
	settling.Go(func() { ledger = history.Settle(billsOf(outlines)) })
	calls := make(history.CopiedCalls, total)
	for i, o := range outlines {
		for n, key := range o.Calls {
			if !calls.IsCopy(key, i) {
				counted[i].count(o.Outcomes[n])
			}
		}
	}
	settling.Wait()
	r := SessionList{Sessions: []SessionSummary{}, Footer: report.NewFooter(report.NextIfEmpty(q), active...)}
	for i, requests := range ledger {
		if len(active) == 0 || sessions[i] != active[0] {
			continue
		}
		s := counted[i]
		active = active[1:]
		s.SessionRef = q.Ref(sessions[i])
		s.End = outlines[i].End
		s.FirstPrompt = outlines[i].FirstPrompt
		s.Requests = len(requests)
		s.Cost.Unpriced = collect.Rank(s.Bare)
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
