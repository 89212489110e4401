package report

import (
	"slices"
	"sync"
	"time"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/transcript"
)

// maxPrompt is how much of a prompt reports quote.
const maxPrompt = 300

// Summary is one session in brief. What a fork has copied is counted with its parent.
type Summary struct {
	Ref
	End         time.Time    `json:"end"`
	FirstPrompt privacy.Text `json:"first_prompt"`
	Calls       int          `json:"calls"`
	Failures    int          `json:"failures"`
	Denials     int          `json:"denials"`
	Requests    int          `json:"requests"`
	Cost        Cost         `json:"cost_usd"`
}

// Sessions lists sessions, the latest first.
type Sessions struct {
	Sessions []Summary `json:"sessions"`
	Footer
}

type outline struct {
	FirstPrompt privacy.Text
	End         time.Time
	Requests    history.Packed
	// Calls has the key of each, and Outcomes how it ended.
	Calls    []uint64
	Outcomes []uint8
}

func (q Query) outlines(sessions []*history.Session) []outline {
	return history.Gather(q.History, "sessions", sessions, nil, func(s *history.Session) outline {
		var o outline
		var bill history.Bill
		for step := range replay.Steps(s, replay.NoPolicy(), transcript.Outcomes) {
			if step.Time.After(o.End) {
				o.End = step.Time
			}
			switch {
			case step.Kind == transcript.Requested:
				bill.Add(s, step.Record)
			case step.Kind == transcript.Prompted && step.Thread == "" && o.FirstPrompt == "":
				o.FirstPrompt = step.Env.Secrets.Line(step.Text, maxPrompt)
			case step.Kind == transcript.Called && (!step.Resumed || step.Outcome != transcript.Succeeded):
				outcome := uint8(step.Outcome)
				if step.Resumed {
					outcome |= resumed
				}
				o.Calls, o.Outcomes = append(o.Calls, step.Key()), append(o.Outcomes, outcome)
			}
		}
		o.Requests = bill.Pack()
		return o
	})
}

func billsOf(outlines []outline) []history.Packed {
	bills := make([]history.Packed, len(outlines))
	for i, o := range outlines {
		bills[i] = o.Requests
	}
	return bills
}

// Sessions lists the sessions that were active in the query's span.
func (q Query) Sessions() Sessions {
	active := q.sessions()
	outlines := q.outlines(active)
	sessions := q.kin(active, billsOf(outlines), time.Time{})
	if len(sessions) > len(active) {
		outlines = q.outlines(sessions)
	}
	total := 0
	for _, o := range outlines {
		total += len(o.Calls)
	}
	// Of a call and its copies, the first is counted. That is worked out while the bills are settled.
	counted := make([]Summary, len(outlines))
	var ledger [][]history.Billed
	var settling sync.WaitGroup
	settling.Go(func() { ledger = history.Settle(billsOf(outlines)) })
	calls := make(seen, total)
	for i, o := range outlines {
		for n, key := range o.Calls {
			if !calls.before(key, i) {
				counted[i].count(o.Outcomes[n])
			}
		}
	}
	settling.Wait()
	r := Sessions{Sessions: []Summary{}, Footer: footer(q.nothing(), active...)}
	for i, requests := range ledger {
		if len(active) == 0 || sessions[i] != active[0] {
			continue
		}
		s := counted[i]
		active = active[1:]
		s.Ref, s.End, s.FirstPrompt, s.Requests = q.ref(sessions[i]), outlines[i].End, outlines[i].FirstPrompt, len(requests)
		s.Cost.Unpriced = rank(s.Bare)
		for _, b := range requests {
			s.Cost.add(q.cost(b))
		}
		if !s.End.IsZero() && !s.End.Before(q.Since) {
			r.Sessions = append(r.Sessions, s)
		}
	}
	slices.Reverse(r.Sessions)
	if len(r.Sessions) > 0 {
		r.Next = "see what the latest changed with `enforce changes " + r.Sessions[0].Short + "`"
		if worst := slices.MaxFunc(r.Sessions, func(a, b Summary) int { return a.Failures - b.Failures }); worst.Failures > 0 {
			r.Next = "see what went wrong in the one with most failures with `enforce rca " + worst.Short + "`"
		}
	}
	return r
}

// resumed marks the outcome of a call that was counted while it still ran.
const resumed = 0x80

func (s *Summary) count(outcome uint8) {
	if outcome&resumed == 0 {
		s.Calls++
	}
	switch transcript.Outcome(outcome &^ resumed) {
	case transcript.Failed, transcript.Rejected:
		s.Failures++
	case transcript.Denied:
		s.Denials++
	default:
	}
}
