package spend

import (
	"slices"

	"enforce/internal/parallel"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/cost"
)

// Overview is what was spent: when, on what and why.
type Overview struct {
	Sessions int           `json:"sessions"`
	Totals   TokensAndCost `json:"totals"`
	// Days has the usage by day of each agent.
	Days map[privacy.Text][]TokensAndCost `json:"days"`
	// These have the costliest first.
	Models    []TokensAndCost `json:"models"`
	Projects  []TokensAndCost `json:"projects"`
	Costliest []SessionTotal  `json:"costliest_sessions"`
	Causes    []cost.Charge   `json:"causes"`
	// Avoidable is the sum of the causes that are waste.
	Avoidable cost.Charge `json:"avoidable"`
	report.Footer
}

// maxCostliest is how many of the costliest sessions are named.
const maxCostliest = 6

// SessionTotal is a session with what it spent in the span.
type SessionTotal struct {
	Session     report.SessionRef `json:"session"`
	FirstPrompt privacy.Text      `json:"first_prompt"`
	TokensAndCost
}

// NewOverview adds up the requests that the query covers in each way.
func NewOverview(q report.Query) Overview {
	sessions := q.Sessions()
	// Each project's text is read anyway, so its name may as well be scrubbed of today's values.
	parallel.For(len(sessions), func(i int) { sessions[i].Secrets() })
	perSession := q.History.OwnRequests(sessions, q.Since)
	agents := session.Agents()
	groupings := [...]Grouping{ByModel, ByProject, BySession}
	sums := make([]Usage, len(groupings)+len(agents))
	parallel.For(len(sums), func(n int) {
		if n < len(groupings) {
			sums[n] = UsageOf(q, groupings[n], sessions, perSession)
			return
		}
		theirs := make([][]session.TimedRequest, len(perSession))
		for i, s := range sessions {
			if s.Agent.Name == agents[n-len(groupings)].Name {
				theirs[i] = perSession[i]
			}
		}
		sums[n] = UsageOf(q, ByDay, sessions, theirs)
	})
	s := Overview{Totals: sums[0].Totals, Models: sums[0].Rows, Projects: sums[1].Rows, Footer: sums[0].Footer}
	s.Days = map[privacy.Text][]TokensAndCost{}
	for i, days := range sums[len(groupings):] {
		if len(days.Rows) > 0 {
			s.Days[agents[i].Name] = days.Rows
		}
	}
	waste := wasteOf(q, sessions, perSession)
	s.Sessions = waste.Sessions
	s.Costliest = costliestSessions(q, sessions, sums[2].Rows)
	s.Causes = waste.AllCauses
	s.Avoidable = cost.Charge{Waste: true, Cost: cost.Amount{Priced: s.Totals.Cost.Priced, Unpriced: s.Totals.Cost.Unpriced}}
	for _, c := range waste.Causes {
		s.Avoidable.Cost.USD += c.Cost.USD
		s.Avoidable.Share += c.Share
	}
	return s
}

func costliestSessions(q report.Query, sessions []*session.Session, rows []TokensAndCost) []SessionTotal {
	var top []*session.Session
	for _, row := range rows[:min(len(rows), maxCostliest)] {
		top = append(top, sessions[slices.IndexFunc(sessions, func(s *session.Session) bool { return s.ID == row.Key })])
	}
	costliest := make([]SessionTotal, len(top))
	for i, f := range gatherSummaries(q, top) {
		costliest[i] = SessionTotal{q.Ref(top[i]), f.FirstPrompt, rows[i]}
	}
	return costliest
}
