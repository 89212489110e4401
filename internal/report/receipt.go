package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/transcript"
)

// Charge is what one cause cost.
type Charge struct {
	Cause Cause `json:"cause"`
	Waste bool  `json:"avoidable"`
	// Count is how many results, or for a cause that is no result, how many requests.
	Count int `json:"count"`
	// Carried counts each token once for every request that carried it.
	Carried int `json:"tokens_carried"`
	// Rewritten is how many tokens a cold cache had written again. Other causes count them as carried.
	Rewritten int     `json:"tokens_rewritten,omitempty"`
	Cost      Cost    `json:"cost_usd"`
	Share     float64 `json:"share"`
}

// Moment is something that entered the context or happened to it.
type Moment struct {
	Time time.Time `json:"time"`
	// Kind is prompt, call, compaction or cold cache.
	Kind     privacy.Text `json:"kind"`
	Subagent bool         `json:"subagent,omitempty"`
	Text     privacy.Text `json:"text"`
	Outcome  privacy.Text `json:"outcome,omitempty"`
	Cause    Cause        `json:"cause,omitempty"`
	Tokens   int          `json:"tokens"`
	// Requests carried it.
	Requests int  `json:"requests"`
	Cost     Cost `json:"cost_usd"`
	// Context is the size of the request that followed.
	Context int `json:"context"`
}

// Share is one part of the context.
type Share struct {
	Part   privacy.Text `json:"part"`
	Tokens int          `json:"tokens"`
}

// Receipt is where a session's money went.
type Receipt struct {
	Session Ref      `json:"session"`
	Totals  Spend    `json:"totals"`
	Causes  []Charge `json:"causes"`
	// Costliest has the results that cost most.
	Costliest []Moment `json:"costliest"`
	// MakeUp is of the main conversation's context when it was largest.
	MakeUp []Share `json:"context_make_up"`
	// Growth has the size of each of the main conversation's requests.
	Growth      []int `json:"context_growth"`
	Compactions int   `json:"compactions"`
	// CompactedAt has, for each compaction, how many of those requests came before it.
	CompactedAt []int    `json:"compacted_at,omitempty"`
	Timeline    []Moment `json:"timeline,omitempty"`
	Footer
}

// Receipt charges each result for every request that carried it.
func (q Query) Receipt(s *history.Session, timeline bool) Receipt {
	p := q.policy(s)
	return q.receipt(s, p, q.own(s), timeline, func() *story { return tell(s, p, nil) })
}

func (q Query) receipt(s *history.Session, p *replay.Policy, own map[uint64]history.Billed, timeline bool, read func() *story) Receipt {
	r := single(q, "receipt", s, fmt.Sprint(p.Stamp, len(own), timeline), func(s *history.Session) Receipt {
		st := read()
		t := q.reckon(st, own)
		spent := Query{History: q.History, Prices: q.Prices}.usage(ByModel, []*history.Session{s}, [][]history.Billed{slices.Collect(maps.Values(own))})
		r := Receipt{Session: q.ref(s), Totals: spent.Totals, Growth: t.growth, Compactions: len(t.compactedAt), CompactedAt: t.compactedAt, Footer: Footer{Notes: spent.Notes}}
		if s.Agent.Bare {
			r.Totals.Cost.Unpriced = 1
			return r
		}
		if copied := len(st.bill.Requests) - len(own); copied > 0 {
			r.Notes = append(r.Notes, "Not charged here: "+privacy.Count(copied, "request")+" copied from the session that this one forks.")
		} else if t.written > 2*r.Totals.Output+1000 {
			r.Notes = append(r.Notes, privacy.Sprintf(
				"This version of the client logged %s tokens of output for about %s that were written, so the true cost is higher.",
				privacy.Tokens(r.Totals.Output), privacy.Tokens(t.written)))
		}
		r.add(t)
		if timeline {
			r.Timeline = t.moments()
		}
		return r
	})
	r.Causes, r.Costliest, r.MakeUp, r.Growth, r.Malformed = list(r.Causes), list(r.Costliest), list(r.MakeUp), list(r.Growth), s.Malformed
	r.Next = "compare it with your other sessions with `enforce usage --by session`"
	if i := slices.IndexFunc(r.Causes, func(c Charge) bool { return c.Waste && c.Share >= MinShare }); i >= 0 {
		r.Next = remedy(r.Causes[i].Cause, s.Short)
	} else if s.Agent.Bare {
		r.Next = "see what it changed with `enforce changes " + s.Short + "`"
	}
	return r
}

// MinShare is the part of the cost from which a cause is worth acting on.
const MinShare = 0.02

// byShare gives each charge its share of a cost, or where nothing has a price of the tokens, and puts the largest first.
func byShare(charges map[Cause]*Charge, usd float64) []Charge {
	carried := 0
	for _, c := range charges {
		carried += c.Carried
	}
	for _, c := range charges {
		c.Share = float64(c.Carried) / float64(max(carried, 1))
		if usd > 0 {
			c.Share = c.Cost.USD / usd
		}
	}
	return sorted(charges, func(a, b *Charge) int { return cmp.Compare(b.Share, a.Share) })
}

func (r *Receipt) add(t *till) {
	for cause, c := range t.charges {
		c.Cause, c.Waste, c.Cost.Priced, c.Cost.Unpriced = cause, cause.Waste(), r.Totals.Cost.Priced, r.Totals.Cost.Unpriced
	}
	r.Causes = slices.DeleteFunc(byShare(t.charges, r.Totals.Cost.USD), func(c Charge) bool { return c.Carried == 0 && c.Cost.USD == 0 })
	for part, tokens := range t.peak {
		if tokens > 0 {
			r.MakeUp = append(r.MakeUp, Share{Part(part).name(), tokens})
		}
	}
	for _, item := range t.items {
		item.Cost.Priced, item.Cost.Unpriced = r.Totals.Cost.Priced, r.Totals.Cost.Unpriced
		if item.Kind == "call" && item.Tokens*item.Requests > 0 {
			r.Costliest = append(r.Costliest, item.Moment)
		}
	}
	slices.SortStableFunc(r.Costliest, func(a, b Moment) int {
		return cmp.Or(cmp.Compare(b.Cost.USD, a.Cost.USD), cmp.Compare(b.Tokens*b.Requests, a.Tokens*a.Requests))
	})
	r.Costliest = r.Costliest[:min(len(r.Costliest), 8)]
}

func (t *till) moments() []Moment {
	var moments []Moment
	for _, item := range t.items {
		if item.Kind != "" {
			moments = append(moments, item.Moment)
		}
	}
	return moments
}

func remedy(cause Cause, session privacy.Text) privacy.Text {
	switch cause {
	case BuildUp:
		return "/compact sooner, or /clear between tasks; `enforce receipt " + session + " --timeline` shows where the context grew"
	case ColdCache:
		return "/compact before a break or start afresh after one, since the whole context is paid for again once its cache has expired"
	case Looping:
		return "look at the loops with `enforce rca " + session + "`"
	case Repeated:
		return "see which files were read again with `enforce receipt " + session + " --timeline`"
	default:
		return "see how much of the " + cause.Text() + " the hooks would keep out with `enforce backtest`"
	}
}

// isRequest reports a beat that is a step of its thread's conversation.
func (s *story) isRequest(b *beat) bool {
	return b.kind == transcript.Requested && !s.bill.Requests[b.request].Aside
}
