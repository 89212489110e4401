// Package spend reports where tokens and money went: usage, the list of sessions, receipts and waste.
package spend

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/transcript"
)

// Grouping is what [NewUsage] adds up by.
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

// TokensAndCost is the tokens and dollars of some requests.
type TokensAndCost struct {
	Key      privacy.Text `json:"key,omitempty"`
	Requests int          `json:"requests"`
	transcript.Tokens
	Cost     cost.Amount `json:"cost_usd"`
	Unpriced int         `json:"unpriced_requests"`
	// Saved is what the same tokens would have cost without a cache, less what they did cost.
	Saved cost.Amount `json:"cache_saved_usd"`
}

// Sum adds other to s.
func (s *TokensAndCost) Sum(other TokensAndCost) {
	s.Requests += other.Requests
	s.Unpriced += other.Unpriced
	s.Add(other.Tokens)
	s.Cost.Add(other.Cost)
	s.Saved.Add(other.Saved)
}

// Usage is what was spent.
type Usage struct {
	By     Grouping        `json:"by"`
	Rows   []TokensAndCost `json:"rows"`
	Totals TokensAndCost   `json:"totals"`
	// Unpriced names the models whose tokens are counted but not their cost.
	Unpriced []privacy.Text `json:"unpriced_models"`
	report.Footer
}

// NewUsage adds up the requests by one of the [Groupings].
func NewUsage(q report.Query, by Grouping) Usage {
	sessions := q.Sessions()
	return UsageOf(q, by, sessions, q.History.OwnRequests(sessions, q.Since))
}

// UsageOf is [NewUsage] for a caller that has the requests of each session already.
func UsageOf(q report.Query, by Grouping, sessions []*session.Session, perSession [][]session.TimedRequest) Usage {
	u := Usage{By: by}
	rows := map[privacy.Text]*TokensAndCost{}
	unpriced := map[privacy.Text]bool{}
	var costliest *session.Session
	var most TokensAndCost
	projectOf := report.ProjectNamer(q)
	for i, requests := range perSession {
		key := sessions[i].ID
		quarter := int64(-1)
		switch by {
		case ByProject:
			key = projectOf(sessions[i])
		case ByAgent:
			key = sessions[i].Agent.Name
		}
		var whole TokensAndCost
		for _, b := range requests {
			if !q.Covers(b.UnixMilli) {
				continue
			}
			if by == ByModel {
				key = cmp.Or(b.ModelName, "unknown")
			}
			// Formatting a date is slow, and every zone's midnight is on a quarter hour.
			if now := b.UnixMilli / (15 * 60_000); by == ByDay && now != quarter {
				key = privacy.Time(b.Time(), time.DateOnly)
				quarter = now
			}
			rates, ok := q.Prices.Rates(b.Request, b.Time())
			saved := float64(b.Context())*rates.Input - rates.UncachedCost(b.Tokens) - float64(b.CacheRead)*rates.CacheRead
			one := TokensAndCost{Requests: 1, Tokens: b.Tokens, Cost: cost.ForRequest(rates.Cost(b.Request), ok), Saved: cost.ForRequest(saved, ok)}
			if !ok {
				tier := [...]privacy.Text{"", " (fast)", " (flex)", " (other tier)"}[b.Tier]
				one.Unpriced = 1
				unpriced[cmp.Or(b.ModelName, "unknown")+tier] = true
			}
			row := collect.At(rows, key)
			row.Key = key
			row.Sum(one)
			whole.Sum(one)
		}
		u.Totals.Sum(whole)
		if byCost(&whole, &most) < 0 {
			costliest = sessions[i]
			most = whole
		}
	}
	u.Rows = collect.Sorted(rows, byCost)
	if by == ByDay {
		slices.SortFunc(u.Rows, func(a, b TokensAndCost) int { return cmp.Compare(a.Key, b.Key) })
	}
	u.Unpriced = collect.NonNil(slices.Sorted(maps.Keys(unpriced)))
	u.Footer = report.NewFooter(report.NextIfEmpty(q), sessions...)
	if costliest != nil {
		u.Next = "see where the costliest session's money went with `enforce receipt " + costliest.Short + "`"
	}
	if len(u.Unpriced) > 0 {
		u.Notes = append(u.Notes, unpricedNote(q, u.Totals.Unpriced, u.Unpriced))
	}
	return u
}

func byCost(a, b *TokensAndCost) int {
	return cmp.Or(cmp.Compare(b.Cost.USD, a.Cost.USD), cmp.Compare(b.Total(), a.Total()))
}

func unpricedNote(q report.Query, requests int, models []privacy.Text) privacy.Text {
	return "Unpriced, and so not in the cost: " + privacy.Count(requests, "request") + " to " + privacy.Join(models, ", ") +
		". Prices can be added in " + q.PathName(privacy.WithoutProject(), q.History.User.Config+"/"+prices.File) + "."
}
