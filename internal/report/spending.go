package report

import (
	"slices"

	"enforce/internal/history"
	"enforce/internal/privacy"
)

// Spending is what was spent: when, on what and why.
type Spending struct {
	Sessions int   `json:"sessions"`
	Totals   Spend `json:"totals"`
	// Days has the usage by day of each agent.
	Days map[privacy.Text][]Spend `json:"days"`
	// These have the costliest first.
	Models    []Spend   `json:"models"`
	Projects  []Spend   `json:"projects"`
	Costliest []Spender `json:"costliest_sessions"`
	Causes    []Charge  `json:"causes"`
	// Avoidable is the sum of the causes that are waste.
	Avoidable Charge `json:"avoidable"`
	Footer
}

// maxSpenders is how many of the costliest sessions are named.
const maxSpenders = 6

// Spender is a session with what it spent in the span.
type Spender struct {
	Session     Ref          `json:"session"`
	FirstPrompt privacy.Text `json:"first_prompt"`
	Spend
}

// Spending adds up the requests that the query covers in each way.
func (q Query) Spending() Spending {
	sessions := q.sessions()
	// Each project's text is read anyway, so its name may as well be scrubbed of today's values.
	history.InParallel(len(sessions), func(i int) { sessions[i].Secrets() })
	ledger, agents := q.ledger(sessions, q.Since), history.Agents()
	whole := [...]Grouping{ByModel, ByProject, BySession}
	sums := make([]Usage, len(whole)+len(agents))
	history.InParallel(len(sums), func(n int) {
		if n < len(whole) {
			sums[n] = q.usage(whole[n], sessions, ledger)
			return
		}
		theirs := make([][]history.Billed, len(ledger))
		for i, session := range sessions {
			if session.Agent.Name == agents[n-len(whole)].Name {
				theirs[i] = ledger[i]
			}
		}
		sums[n] = q.usage(ByDay, sessions, theirs)
	})
	s := Spending{Totals: sums[0].Totals, Models: sums[0].Rows, Projects: sums[1].Rows, Footer: sums[0].Footer}
	s.Days = map[privacy.Text][]Spend{}
	for i, days := range sums[len(whole):] {
		if len(days.Rows) > 0 {
			s.Days[agents[i].Name] = days.Rows
		}
	}
	waste := q.waste(sessions, ledger)
	s.Sessions, s.Costliest = waste.Sessions, q.spenders(sessions, sums[2].Rows)
	s.Causes, s.Avoidable = waste.Every, Charge{Waste: true, Cost: Cost{Priced: s.Totals.Cost.Priced, Unpriced: s.Totals.Cost.Unpriced}}
	for _, c := range waste.Causes {
		s.Avoidable.Cost.USD += c.Cost.USD
		s.Avoidable.Share += c.Share
	}
	return s
}

func (q Query) spenders(sessions []*history.Session, rows []Spend) []Spender {
	var top []*history.Session
	for _, row := range rows[:min(len(rows), maxSpenders)] {
		top = append(top, sessions[slices.IndexFunc(sessions, func(s *history.Session) bool { return s.ID == row.Key })])
	}
	spenders := make([]Spender, len(top))
	for i, o := range q.outlines(top) {
		spenders[i] = Spender{q.ref(top[i]), o.FirstPrompt, rows[i]}
	}
	return spenders
}
