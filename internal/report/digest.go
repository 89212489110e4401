package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"enforce/internal/history"
	"enforce/internal/text"
	"enforce/state"
)

// Digest is the span in brief.
type Digest struct {
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until"`
	Scope    string    `json:"scope"`
	Sessions int       `json:"sessions"`
	Totals   Spend     `json:"totals"`
	Models   []Spend   `json:"models"`
	// Decisions are what the hooks did, and Audited counts those that were only logged.
	Decisions []Tally `json:"decisions"`
	Audited   int     `json:"audited"`
	Savings   Savings `json:"savings"`
	// Markdown is all of it, ready to paste.
	Markdown string `json:"markdown"`
	Footer
}

// Digest sums up the spend, and what the hooks logged in the same span.
func (q Query) Digest(decisions []state.Entry, now time.Time) Digest {
	sessions := q.sessions()
	ledger := q.ledger(sessions, q.Since)
	spent := q.usage("model", sessions, ledger)
	d := Digest{Since: q.Since, Until: now, Scope: q.name(q.Project.Main), Totals: spent.Totals, Models: spent.Rows, Footer: spent.Footer}
	if q.All {
		d.Scope = "all projects"
	}
	for i, requests := range ledger {
		if sessions[i].Agent.Bare || slices.ContainsFunc(requests, func(b history.Billed) bool { return q.covers(b.UnixMilli) }) {
			d.Sessions++
		}
	}
	tallies, covered := map[string]*Tally{}, map[string]bool{}
	for _, s := range sessions {
		covered[s.ID] = true
	}
	var acted []state.Entry
	for _, e := range decisions {
		switch {
		case e.Time.Before(q.Since) || e.Action == "error" || len(q.Agents) > 0 && !covered[e.Session]:
		case e.Audit:
			d.Audited++
		default:
			t := entry(tallies, e.Check+" "+e.Action)
			*t, acted = Tally{e.Check, e.Action, t.Count + 1, t.KeptOut + e.Spared - e.Added}, append(acted, e)
		}
	}
	d.Decisions, d.Savings = sorted(tallies, func(a, b *Tally) int { return b.Count - a.Count }), q.savings(acted)
	if d.Markdown = d.markdown(); len(acted) == 0 && d.Sessions > 0 {
		d.Next = "see what the hooks would have done with `enforce backtest" + q.flags() + "`"
	}
	return d
}

func (d Digest) markdown() string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	line("## Coding agents in %s, %s to %s\n", text.Prose(d.Scope), d.Since.Local().Format(time.DateOnly), d.Until.Local().Format(time.DateOnly))
	line("- Spend: %s at list prices, in %s and %s (%s tokens)", d.Totals.Cost, text.Count(d.Sessions, "session"), text.Count(d.Totals.Requests, "request"), text.Tokens(d.Totals.Total()))
	for _, m := range d.Models[:min(len(d.Models), 5)] {
		line("  - %s: %s", text.Prose(m.Key), m.Cost)
	}
	if d.Totals.Saved.USD > 0 {
		line("- Caching saved %s", d.Totals.Saved)
	}
	if len(d.Decisions) == 0 {
		line("- The hooks did nothing")
	} else {
		line("- What the hooks did:")
	}
	for _, t := range d.Decisions {
		line("  - %s: %d", t.Name(), t.Count)
	}
	if d.Audited > 0 {
		line("- Only logged, in audit mode: %s", text.Count(d.Audited, "decision"))
	}
	if s := d.Savings; len(d.Decisions) > 0 {
		line("- Kept out of the context: %s (%s, less %s that the agent fetched anyway and %s of the hooks' own text)",
			text.Size(s.Net), text.Size(s.Spared), text.Size(s.Fetched), text.Size(s.Added))
		if s.Estimate.Priced > 0 {
			line("- Estimate of what that saved: about %s", s.Estimate)
		}
		for _, gap := range s.Gaps() {
			line("- Not in those figures: %s", gap)
		}
	}
	return out.String()
}

// Name says what the check did.
func (t Tally) Name() string {
	names := map[string]string{
		"firewall deny": "reads of noise or private files denied", "loops deny": "retries denied", "loops advise": "loops pointed out",
		"reads cut": "large reads cut", "reads deny": "blind overwrites denied", "shield replace": "long logs summarised", "output replace": "other long output cut",
		"hidden advise": "hidden or cut-off failures pointed out", "private-lines replace": "results cleared of private lines",
		"private-lines advise": "leaks of private lines reported", "compaction advise": "snapshots restored after compaction",
		"pressure notify": "notices of a large or cold context", "pressure advise": "budget warnings", "tamper ask": "changes to the policy referred to you",
		"task deny": "calls outside the task that needed a reason", "read-only deny": "changes denied in read-only mode",
	}
	return cmp.Or(names[t.Check+" "+t.Action], text.Line(t.Check+" "+t.Action, 60))
}
