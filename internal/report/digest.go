package report

import (
	"cmp"
	"slices"
	"time"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/state"
)

// Digest is the span in brief.
type Digest struct {
	Since    time.Time    `json:"since"`
	Until    time.Time    `json:"until"`
	Scope    privacy.Text `json:"scope"`
	Sessions int          `json:"sessions"`
	Totals   Spend        `json:"totals"`
	Models   []Spend      `json:"models"`
	// Decisions are what the hooks did, and Audited counts those that were only logged.
	Decisions []Tally `json:"decisions"`
	Audited   int     `json:"audited"`
	Savings   Savings `json:"savings"`
	// Markdown is all of it, ready to paste.
	Markdown privacy.Text `json:"markdown"`
	Footer
}

// Digest sums up the spend, and what the hooks logged in the same span.
func (q Query) Digest(decisions []state.Entry, now time.Time) Digest {
	sessions := q.sessions()
	ledger := q.ledger(sessions, q.Since)
	spent := q.usage(ByModel, sessions, ledger)
	d := Digest{Since: q.Since, Until: now, Scope: "all projects", Totals: spent.Totals, Models: spent.Rows, Footer: spent.Footer}
	if !q.All {
		d.Scope = q.ProjectName(q.Project)
	}
	for i, requests := range ledger {
		if sessions[i].Agent.Bare || slices.ContainsFunc(requests, func(b history.Billed) bool { return q.covers(b.UnixMilli) }) {
			d.Sessions++
		}
	}
	tallies, covered := map[privacy.Text]*Tally{}, map[string]bool{}
	for _, s := range sessions {
		covered[s.ID.String()] = true
	}
	var acted []state.Entry
	for _, e := range decisions {
		switch {
		case e.Time.Before(q.Since) || e.Action == "error" || len(q.Agents) > 0 && !covered[e.Session]:
		case e.Audit:
			d.Audited++
		default:
			check, action := ownWord(e.Check), ownWord(e.Action)
			t := entry(tallies, check+" "+action)
			*t, acted = Tally{check, action, t.Count + 1, t.KeptOut + e.Spared - e.Added}, append(acted, e)
		}
	}
	d.Decisions, d.Savings = sorted(tallies, func(a, b *Tally) int { return b.Count - a.Count }), q.savings(acted)
	d.Markdown = d.markdown()
	if len(acted) == 0 && d.Sessions > 0 {
		d.Next = "see what the hooks would have done with `enforce backtest" + q.flags() + "`"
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
	for _, t := range d.Decisions {
		line(privacy.Sprintf("  - %s: %d", t.Name(), t.Count))
	}
	if d.Audited > 0 {
		line(privacy.Sprintf("- Only logged, in audit mode: %s", privacy.Count(d.Audited, "decision")))
	}
	if s := d.Savings; len(d.Decisions) > 0 {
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

// Name says what the check did.
func (t Tally) Name() privacy.Text {
	names := map[privacy.Text]privacy.Text{
		"firewall deny": "reads of noise or private files denied", "loops deny": "retries denied", "loops advise": "loops pointed out",
		"reads cut": "large reads cut", "reads deny": "blind overwrites denied", "shield replace": "long logs summarised", "output replace": "other long output cut",
		"hidden advise": "hidden or cut-off failures pointed out", "private-lines replace": "results cleared of private lines",
		"private-lines advise": "leaks of private lines reported", "compaction advise": "snapshots restored after compaction",
		"pressure notify": "notices of a large or cold context", "pressure advise": "budget warnings", "tamper ask": "changes to the policy referred to you",
		"task deny": "calls outside the task that needed a reason", "read-only deny": "changes denied in read-only mode",
	}
	return cmp.Or(names[t.Check+" "+t.Action], (t.Check + " " + t.Action).Line(60))
}
