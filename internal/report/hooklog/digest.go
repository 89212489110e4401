package hooklog

import (
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/spend"
	"enforce/internal/session"
	"enforce/state"
)

// Digest is a summary of the spend and the hooks' decisions in a span.
type Digest struct {
	Since    time.Time             `json:"since"`
	Until    time.Time             `json:"until"`
	Scope    privacy.Text          `json:"scope"`
	Sessions int                   `json:"sessions"`
	Totals   spend.TokensAndCost   `json:"totals"`
	Models   []spend.TokensAndCost `json:"models"`
	// Decisions are what the hooks did, and Audited counts those that were only logged.
	Decisions []DecisionCount `json:"decisions"`
	Audited   int             `json:"audited"`
	Savings   Savings         `json:"savings"`
	// Markdown is all of it, ready to paste.
	Markdown privacy.Text `json:"markdown"`
	report.Footer
}

// NewDigest sums up the spend, and what the hooks logged in the same span.
func NewDigest(q report.Query, decisions []state.LogEntry, now time.Time) Digest {
	sessions := q.Sessions()
	perSession := q.History.OwnRequests(sessions, q.Since)
	spent := spend.UsageOf(q, spend.ByModel, sessions, perSession)
	d := Digest{Since: q.Since, Until: now, Scope: "all projects", Totals: spent.Totals, Models: spent.Rows, Footer: spent.Footer}
	if !q.All {
		d.Scope = q.ProjectName(q.Project)
	}
	for i, requests := range perSession {
		if sessions[i].Agent.LacksResults || slices.ContainsFunc(requests, func(b session.TimedRequest) bool { return q.Covers(b.UnixMilli) }) {
			d.Sessions++
		}
	}
	counts := map[privacy.Text]*DecisionCount{}
	covered := map[string]bool{}
	for _, s := range sessions {
		covered[s.ID.String()] = true
	}
	var acted []state.LogEntry
	for _, e := range decisions {
		switch {
		case e.Time.Before(q.Since) || e.Action == "error" || len(q.Agents) > 0 && !covered[e.Session]:
		case e.Audit:
			d.Audited++
		default:
			check := scrubName(e.Check)
			action := scrubName(e.Action)
			c := collect.At(counts, check+" "+action)
			*c = DecisionCount{check, action, c.Count + 1, c.KeptOut + e.Spared - e.Added}
			acted = append(acted, e)
		}
	}
	d.Decisions = collect.Sorted(counts, func(a, b *DecisionCount) int { return b.Count - a.Count })
	d.Savings = savingsOf(q, acted)
	d.Markdown = d.markdown()
	if len(acted) == 0 && d.Sessions > 0 {
		d.Next = "see what the hooks would have done with `enforce backtest" + report.ScopeFlag(q) + "`"
	}
	return d
}

func (d Digest) markdown() privacy.Text {
	var lines []privacy.Text
	line := func(one privacy.Text) { lines = append(lines, one+"\n") }
	day := func(t time.Time) privacy.Text { return privacy.Time(t.Local(), time.DateOnly) }
	line(privacy.Sprintf("## Coding agents in %s, %s to %s\n", d.Scope.Prose(), day(d.Since), day(d.Until)))
	line(privacy.Sprintf("- Spend: %s at list prices, in %s and %s (%s tokens)", d.Totals.Cost.Text(),
		privacy.Count(d.Sessions, "session"), privacy.Count(d.Totals.Requests, "request"), privacy.Tokens(d.Totals.Total())))
	for _, m := range d.Models[:min(len(d.Models), 5)] {
		line(privacy.Sprintf("  - %s: %s", m.Key.Prose(), m.Cost.Text()))
	}
	if d.Totals.Saved.USD > 0 {
		line(privacy.Sprintf("- Caching saved %s", d.Totals.Saved.Text()))
	}
	if len(d.Decisions) == 0 {
		line("- The hooks did nothing")
	} else {
		line("- What the hooks did:")
	}
	for _, c := range d.Decisions {
		line(privacy.Sprintf("  - %s: %d", c.Name(), c.Count))
	}
	if d.Audited > 0 {
		line(privacy.Sprintf("- Only logged, in audit mode: %s", privacy.Count(d.Audited, "decision")))
	}
	if len(d.Decisions) > 0 {
		s := d.Savings
		line(privacy.Sprintf("- Kept out of the context: %s (%s, less %s that the agent fetched anyway and %s of the hooks' own text)",
			privacy.Size(s.Net), privacy.Size(s.Spared), privacy.Size(s.Fetched), privacy.Size(s.Added)))
		if s.Estimate.Priced > 0 {
			line(privacy.Sprintf("- Estimate of what that saved: about %s", s.Estimate.Text()))
		}
		for _, gap := range s.Gaps() {
			line(privacy.Sprintf("- Not in those figures: %s", gap))
		}
	}
	return privacy.Join(lines, "")
}
