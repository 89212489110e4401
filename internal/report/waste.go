package report

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
)

// Toll is one session's receipt in brief.
type Toll struct {
	// Start and End are the times of its first and last request.
	Start, End time.Time
	// Partial means that it has earlier requests than the query covers.
	Partial  bool
	Agent    privacy.Text
	Requests int
	Causes   []Charge
}

// Waste is the receipts of many sessions added up.
type Waste struct {
	Sessions int  `json:"sessions"`
	Cost     Cost `json:"cost_usd"`
	Carried  int  `json:"tokens_carried"`
	// Causes has those that can be avoided, the costliest first.
	Causes []Charge `json:"causes"`
	// Every has the other causes too.
	Every []Charge `json:"-"`
	Tolls []Toll   `json:"-"`
}

// Waste shares out the cost of the requests that the query covers.
func (q Query) Waste() Waste {
	sessions := q.sessions()
	return q.waste(sessions, q.ledger(sessions, q.Since))
}

// waste uses up the ledger. Friction reads the same stories, so what it needs of those that are told here is kept for it.
func (q Query) waste(sessions []*history.Session, ledger [][]history.Billed) Waste {
	spent, partial := map[*history.Session][]history.Billed{}, map[*history.Session]bool{}
	for i, requests := range ledger {
		spent[sessions[i]] = slices.DeleteFunc(requests, func(b history.Billed) bool { return !q.covers(b.UnixMilli) })
		partial[sessions[i]] = len(spent[sessions[i]]) < len(requests)
	}
	sessions = history.Filter(sessions, func(s *history.Session) bool { return len(spent[s]) > 0 })
	policies := replay.Policies(q.History, sessions)
	stamp := func(s *history.Session) string {
		return fmt.Sprint(policies[s].Stamp, len(spent[s]), partial[s], q.Prices.UserText)
	}
	var mutex sync.Mutex
	told := map[*history.Session]troubles{}
	tolls := history.Gather(q.History, "waste", sessions, stamp, func(s *history.Session) Toll {
		var r Receipt
		toll, own := Toll{Start: spent[s][0].Time(), Partial: partial[s], Agent: s.Agent.Name, Requests: len(spent[s])}, map[uint64]history.Billed{}
		for _, b := range spent[s] {
			r.Totals.Cost.add(q.cost(b))
			own[b.ID], toll.End = b, b.Time()
		}
		st := tell(s, policies[s], nil)
		r.add(q.reckon(st, own))
		found := st.troubles()
		mutex.Lock()
		defer mutex.Unlock()
		toll.Causes, told[s] = r.Causes, found
		return toll
	})
	q.troubles(slices.Collect(maps.Keys(told)), policies, func(s *history.Session) troubles { return told[s] })
	return AddUp(tolls)
}

// AddUp sums the tolls of some sessions.
func AddUp(tolls []Toll) Waste {
	w, charges := Waste{Sessions: len(tolls), Tolls: tolls}, map[Cause]*Charge{}
	for _, toll := range tolls {
		for i, c := range toll.Causes {
			w.Carried, w.Cost.USD = w.Carried+c.Carried, w.Cost.USD+c.Cost.USD
			if i == 0 { // each has the session's counts of requests
				w.Cost.add(Cost{Priced: c.Cost.Priced, Unpriced: c.Cost.Unpriced})
			}
			sum := entry(charges, c.Cause)
			sum.Cause, sum.Waste, sum.Count, sum.Carried = c.Cause, c.Waste, sum.Count+c.Count, sum.Carried+c.Carried
			sum.Rewritten += c.Rewritten
			sum.Cost.add(c.Cost)
		}
	}
	w.Every = byShare(charges, w.Cost.USD)
	w.Causes = slices.DeleteFunc(slices.Clone(w.Every), func(c Charge) bool { return !c.Waste })
	return w
}
