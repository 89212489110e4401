package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"enforce/internal/history"
	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// Grouping is what [Query.Usage] adds up by.
type Grouping string

// The groupings.
const (
	ByDay     Grouping = "day"
	BySession Grouping = "session"
	ByModel   Grouping = "model"
	ByProject Grouping = "project"
	ByAgent   Grouping = "agent"
)

// Groupings lists them.
const Groupings = string(ByDay + " " + BySession + " " + ByModel + " " + ByProject + " " + ByAgent)

// Spend is the tokens and dollars of some requests.
type Spend struct {
	Key      privacy.Text `json:"key,omitempty"`
	Requests int          `json:"requests"`
	transcript.Tokens
	Cost     Cost `json:"cost_usd"`
	Unpriced int  `json:"unpriced_requests"`
	// Saved is what the same tokens would have cost without a cache, less what they did cost.
	Saved Cost `json:"cache_saved_usd"`
}

// Sum adds other to s.
func (s *Spend) Sum(other Spend) {
	s.Requests, s.Unpriced = s.Requests+other.Requests, s.Unpriced+other.Unpriced
	s.Add(other.Tokens)
	s.Cost.add(other.Cost)
	s.Saved.add(other.Saved)
}

// Usage is what was spent.
type Usage struct {
	By     Grouping `json:"by"`
	Rows   []Spend  `json:"rows"`
	Totals Spend    `json:"totals"`
	// Unpriced names the models whose tokens are counted but not their cost.
	Unpriced []privacy.Text `json:"unpriced_models"`
	Footer
}

// Usage adds up the requests by one of the [Groupings].
func (q Query) Usage(by Grouping) Usage {
	sessions := q.sessions()
	return q.usage(by, sessions, q.ledger(sessions, q.Since))
}

func (q Query) usage(by Grouping, sessions []*history.Session, ledger [][]history.Billed) Usage {
	u, rows, unpriced := Usage{By: by}, map[privacy.Text]*Spend{}, map[privacy.Text]bool{}
	var costliest *history.Session
	var most Spend
	projectOf := q.projectNames()
	for i, requests := range ledger {
		key, quarter := sessions[i].ID, int64(-1)
		switch by {
		case ByProject:
			key = projectOf(sessions[i])
		case ByAgent:
			key = sessions[i].Agent.Name
		}
		var whole Spend
		for _, b := range requests {
			if !q.covers(b.UnixMilli) {
				continue
			}
			if by == ByModel {
				key = cmp.Or(b.ModelName, "unknown")
			} else if now := b.UnixMilli / (15 * 60_000); by == ByDay && now != quarter { // every zone's midnight is on a quarter hour
				key, quarter = privacy.Time(b.Time(), time.DateOnly), now
			}
			rates, ok := q.Prices.Rates(b.Request, b.Time())
			saved := float64(b.Context())*rates.Input - rates.UncachedCost(b.Tokens) - float64(b.CacheRead)*rates.CacheRead
			one := Spend{Requests: 1, Tokens: b.Tokens, Cost: charge(rates.Cost(b.Request), ok), Saved: charge(saved, ok)}
			if !ok {
				tier := [...]privacy.Text{"", " (fast)", " (flex)", " (other tier)"}[b.Tier]
				one.Unpriced, unpriced[cmp.Or(b.ModelName, "unknown")+tier] = 1, true
			}
			row := entry(rows, key)
			row.Key = key
			row.Sum(one)
			whole.Sum(one)
		}
		u.Totals.Sum(whole)
		if byCost(&whole, &most) < 0 {
			costliest, most = sessions[i], whole
		}
	}
	u.Rows = sorted(rows, byCost)
	if by == ByDay {
		slices.SortFunc(u.Rows, func(a, b Spend) int { return cmp.Compare(a.Key, b.Key) })
	}
	u.Unpriced, u.Footer = list(slices.Sorted(maps.Keys(unpriced))), footer(q.nothing(), sessions...)
	if costliest != nil {
		u.Next = "see where the costliest session's money went with `enforce receipt " + costliest.Short + "`"
	}
	if len(u.Unpriced) > 0 {
		u.Notes = append(u.Notes, q.unpricedNote(u.Totals.Unpriced, u.Unpriced))
	}
	return u
}

func byCost(a, b *Spend) int {
	return cmp.Or(cmp.Compare(b.Cost.USD, a.Cost.USD), cmp.Compare(b.Total(), a.Total()))
}

func (q Query) unpricedNote(requests int, models []privacy.Text) privacy.Text {
	return "Unpriced, and so not in the cost: " + privacy.Count(requests, "request") + " to " + privacy.Join(models, ", ") +
		". Prices can be added in " + q.name(privacy.WithoutProject(), q.History.User.Config+"/"+prices.File) + "."
}
