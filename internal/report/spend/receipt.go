package spend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"enforce/internal/collect"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
)

// ContextShare is one part of the context.
type ContextShare struct {
	Part   privacy.Text `json:"part"`
	Tokens int          `json:"tokens"`
}

// Receipt is where a session's money went.
type Receipt struct {
	Session report.SessionRef `json:"session"`
	Totals  TokensAndCost     `json:"totals"`
	Causes  []cost.Charge     `json:"causes"`
	// Costliest has the results that cost most.
	Costliest []cost.ContextEvent `json:"costliest"`
	// MakeUp has the parts of the main conversation's context when it was largest.
	MakeUp []ContextShare `json:"context_make_up"`
	// Growth has the size of each of the main conversation's requests.
	Growth      []int `json:"context_growth"`
	Compactions int   `json:"compactions"`
	// CompactedAt has, for each compaction, how many of those requests came before it.
	CompactedAt []int               `json:"compacted_at,omitempty"`
	Timeline    []cost.ContextEvent `json:"timeline,omitempty"`
	report.Footer
}

// NewReceipt charges each result for every request that carried it.
func NewReceipt(q report.Query, s *session.Session, withEvents bool) Receipt {
	p := replay.PolicyOf(q.History, s)
	return ReceiptFrom(q, s, p, q.OwnRequests(s), withEvents, func() *timeline.Timeline { return timeline.Build(s, p, nil) })
}

// ReceiptFrom is [NewReceipt] for a caller that may have the timeline already. read is called unless the receipt is cached.
func ReceiptFrom(
	q report.Query, s *session.Session, p *replay.Policy, own map[uint64]session.TimedRequest, withEvents bool, read func() *timeline.Timeline,
) Receipt {
	r := report.CacheIfLarge(q, "receipt", s, fmt.Sprint(p.Stamp, len(own), withEvents), func(s *session.Session) Receipt {
		return buildReceipt(q, s, read(), own, withEvents)
	})
	r.Causes = collect.NonNil(r.Causes)
	r.Costliest = collect.NonNil(r.Costliest)
	r.MakeUp = collect.NonNil(r.MakeUp)
	r.Growth = collect.NonNil(r.Growth)
	r.Malformed = s.Malformed
	r.Next = "compare it with your other sessions with `enforce usage --by session`"
	if i := slices.IndexFunc(r.Causes, func(c cost.Charge) bool { return c.Waste && c.Share >= MinShare }); i >= 0 {
		r.Next = remedy(r.Causes[i].Cause, s.Short)
	} else if s.Agent.LacksResults {
		r.Next = "see what it changed with `enforce changes " + s.Short + "`"
	}
	return r
}

func buildReceipt(q report.Query, s *session.Session, tl *timeline.Timeline, own map[uint64]session.TimedRequest, withEvents bool) Receipt {
	a := cost.Allocate(q.Prices, tl, own)
	allTime := report.Query{History: q.History, Prices: q.Prices}
	spent := UsageOf(allTime, ByModel, []*session.Session{s}, [][]session.TimedRequest{slices.Collect(maps.Values(own))})
	r := Receipt{Session: q.Ref(s), Totals: spent.Totals, Growth: a.Growth, Compactions: len(a.CompactedAt), CompactedAt: a.CompactedAt}
	r.Notes = spent.Notes
	if s.Agent.LacksResults {
		r.Totals.Cost.Unpriced = 1
		return r
	}
	if copied := len(tl.Requests.List) - len(own); copied > 0 {
		r.Notes = append(r.Notes, "Not charged here: "+privacy.Count(copied, "request")+" copied from the session that this one forks.")
	} else if a.WrittenTokens > 2*r.Totals.Output+1000 {
		r.Notes = append(r.Notes, privacy.Sprintf(
			"This version of the client logged %s tokens of output for about %s that were written, so the true cost is higher.",
			privacy.Tokens(r.Totals.Output), privacy.Tokens(a.WrittenTokens)))
	}
	r.addAllocation(a)
	if withEvents {
		for _, event := range a.Events {
			r.Timeline = append(r.Timeline, *event)
		}
	}
	return r
}

// MinShare is the part of the cost from which a cause is worth acting on.
const MinShare = 0.02

// byShare gives each charge its share of a cost, or where nothing has a price of the tokens, and puts the largest first.
func byShare(charges map[timeline.Cause]*cost.Charge, usd float64) []cost.Charge {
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
	return collect.Sorted(charges, func(a, b *cost.Charge) int { return cmp.Compare(b.Share, a.Share) })
}

func (r *Receipt) addAllocation(t *cost.Allocation) {
	for cause, c := range t.Charges {
		c.Cause = cause
		c.Waste = cause.Waste()
		c.Cost.Priced = r.Totals.Cost.Priced
		c.Cost.Unpriced = r.Totals.Cost.Unpriced
	}
	r.Causes = slices.DeleteFunc(byShare(t.Charges, r.Totals.Cost.USD), func(c cost.Charge) bool { return c.Carried == 0 && c.Cost.USD == 0 })
	for part, tokens := range t.Peak {
		if tokens > 0 {
			r.MakeUp = append(r.MakeUp, ContextShare{timeline.ContextPart(part).Name(), tokens})
		}
	}
	for _, event := range t.Events {
		event.Cost.Priced, event.Cost.Unpriced = r.Totals.Cost.Priced, r.Totals.Cost.Unpriced
		if event.Kind == "call" && event.Tokens*event.Requests > 0 {
			r.Costliest = append(r.Costliest, *event)
		}
	}
	slices.SortStableFunc(r.Costliest, func(a, b cost.ContextEvent) int {
		return cmp.Or(cmp.Compare(b.Cost.USD, a.Cost.USD), cmp.Compare(b.Tokens*b.Requests, a.Tokens*a.Requests))
	})
	r.Costliest = r.Costliest[:min(len(r.Costliest), 8)]
}

func remedy(cause timeline.Cause, id privacy.Text) privacy.Text {
	switch cause {
	case timeline.BuildUp:
		return "/compact sooner, or /clear between tasks; `enforce receipt " + id + " --timeline` shows where the context grew"
	case timeline.ColdCache:
		return "/compact before a break or start afresh after one, since the whole context is paid for again once its cache has expired"
	case timeline.Looping:
		return "look at the loops with `enforce rca " + id + "`"
	case timeline.RepeatedRead:
		return "see which files were read again with `enforce receipt " + id + " --timeline`"
	default:
		return "see how much of the " + cause.Text() + " the hooks would keep out with `enforce backtest`"
	}
}
