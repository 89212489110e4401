package spend

import (
	"fmt"
	"maps"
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

// wasteOf uses up the ledger. Friction reads the same stories, so what it needs of those that are told here is kept for it.
func wasteOf(q report.Query, sessions []*history.Session, ledger [][]history.Billed) Waste {
	spent := map[*history.Session][]history.Billed{}
	partial := map[*history.Session]bool{}
	for i, requests := range ledger {
		spent[sessions[i]] = slices.DeleteFunc(requests, func(b history.Billed) bool { return !q.Covers(b.UnixMilli) })
		partial[sessions[i]] = len(spent[sessions[i]]) < len(requests)
	}
	sessions = history.Filter(sessions, func(s *history.Session) bool { return len(spent[s]) > 0 })
	policies := replay.Policies(q.History, sessions)
	stamp := func(s *history.Session) string {
		return fmt.Sprint(policies[s].Stamp, len(spent[s]), partial[s], q.Prices.UserText)
	}
	var mutex sync.Mutex
	told := map[*history.Session]timeline.Problems{}
	tolls := history.Gather(q.History, "waste", sessions, stamp, func(s *history.Session) SessionCost {
		var r Receipt
		toll := SessionCost{Start: spent[s][0].Time(), Partial: partial[s], Agent: s.Agent.Name, Requests: len(spent[s])}
		own := map[uint64]history.Billed{}
		for _, b := range spent[s] {
			r.Totals.Cost.Add(cost.Of(q.Prices, b))
			own[b.ID] = b
			toll.End = b.Time()
		}
		st := timeline.Build(s, policies[s], nil)
		r.addAllocation(cost.Allocate(q.Prices, st, own))
		found := st.Problems()
		mutex.Lock()
		defer mutex.Unlock()
		toll.Causes = r.Causes
		told[s] = found
		return toll
	})
	timeline.GatherProblems(q.History, slices.Collect(maps.Keys(told)), policies, func(s *history.Session) timeline.Problems { return told[s] })
	return SumWaste(tolls)
}

// SumWaste sums the tolls of some sessions.
func SumWaste(tolls []SessionCost) Waste {
	w := Waste{Sessions: len(tolls), BySession: tolls}
	charges := map[timeline.Cause]*cost.Charge{}
	for _, toll := range tolls {
		for i, c := range toll.Causes {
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
