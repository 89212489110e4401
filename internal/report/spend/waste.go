package spend

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"enforce/internal/collect"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
)

// SessionCost is one session's receipt in brief.
type SessionCost struct {
	// Start and End are the times of its first and last request.
	Start, End time.Time
	// Partial means that it has earlier requests than the query covers.
	Partial  bool
	Agent    privacy.Text
	Requests int
	Causes   []cost.Charge
}

// Waste is the receipts of many sessions added up.
type Waste struct {
	Sessions int         `json:"sessions"`
	Cost     cost.Amount `json:"cost_usd"`
	Carried  int         `json:"tokens_carried"`
	// Causes has those that can be avoided, the costliest first.
	Causes []cost.Charge `json:"causes"`
	// AllCauses has the other causes too.
	AllCauses []cost.Charge `json:"-"`
	BySession []SessionCost `json:"-"`
}

// NewWaste shares out the cost of the requests that the query covers.
func NewWaste(q report.Query) Waste {
	sessions := q.Sessions()
	return wasteOf(q, sessions, q.History.OwnRequests(sessions, q.Since))
}

// wasteOf modifies the lists of requests. Friction needs the same timelines, so this caches its input too.
func wasteOf(q report.Query, sessions []*session.Session, perSession [][]session.TimedRequest) Waste {
	spent := map[*session.Session][]session.TimedRequest{}
	partial := map[*session.Session]bool{}
	for i, requests := range perSession {
		spent[sessions[i]] = slices.DeleteFunc(requests, func(b session.TimedRequest) bool { return !q.Covers(b.UnixMilli) })
		partial[sessions[i]] = len(spent[sessions[i]]) < len(requests)
	}
	sessions = session.Filter(sessions, func(s *session.Session) bool { return len(spent[s]) > 0 })
	policies := replay.Policies(q.History, sessions)
	stamp := func(s *session.Session) string {
		return fmt.Sprint(policies[s].Stamp, len(spent[s]), partial[s], q.Prices.UserText)
	}
	var mutex sync.Mutex
	problems := map[*session.Session]timeline.Problems{}
	costs := session.Gather(q.History, "waste", sessions, stamp, func(s *session.Session) SessionCost {
		var r Receipt
		one := SessionCost{Start: spent[s][0].Time(), Partial: partial[s], Agent: s.Agent.Name, Requests: len(spent[s])}
		own := map[uint64]session.TimedRequest{}
		for _, b := range spent[s] {
			r.Totals.Cost.Add(cost.Of(q.Prices, b))
			own[b.ID] = b
			one.End = b.Time()
		}
		tl := timeline.Build(s, policies[s], nil)
		r.addAllocation(cost.Allocate(q.Prices, tl, own))
		found := tl.Problems()
		mutex.Lock()
		defer mutex.Unlock()
		one.Causes = r.Causes
		problems[s] = found
		return one
	})
	timeline.GatherProblems(q.History, slices.Collect(maps.Keys(problems)), policies, func(s *session.Session) timeline.Problems {
		return problems[s]
	})
	return SumWaste(costs)
}

// SumWaste sums the costs of some sessions.
func SumWaste(costs []SessionCost) Waste {
	w := Waste{Sessions: len(costs), BySession: costs}
	charges := map[timeline.Cause]*cost.Charge{}
	for _, one := range costs {
		for i, c := range one.Causes {
			w.Carried += c.Carried
			w.Cost.USD += c.Cost.USD
			if i == 0 { // each has the session's counts of requests
				w.Cost.Add(cost.Amount{Priced: c.Cost.Priced, Unpriced: c.Cost.Unpriced})
			}
			sum := collect.At(charges, c.Cause)
			sum.Cause = c.Cause
			sum.Waste = c.Waste
			sum.Count += c.Count
			sum.Carried += c.Carried
			sum.Rewritten += c.Rewritten
			sum.Cost.Add(c.Cost)
		}
	}
	w.AllCauses = byShare(charges, w.Cost.USD)
	w.Causes = slices.DeleteFunc(slices.Clone(w.AllCauses), func(c cost.Charge) bool { return !c.Waste })
	return w
}
