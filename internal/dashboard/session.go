package dashboard

import (
	"fmt"
	"html/template"
	"slices"
	"sync"

	"enforce/internal/privacy"
	"enforce/internal/report/explain"
	"enforce/internal/report/spend"
	"enforce/internal/session/timeline"
)

// maxFindings is how many loops, reverts or failures of each kind a session's page lists.
const maxFindings = 20

// sessionTabs are the kinds of page that each session has.
func sessionTabs() []tab {
	return []tab{{"session", "Overview"}, {"timeline", "Timeline"}, {"diffs", "Diffs"}}
}

// sessionHeading tops each of a session's pages.
type sessionHeading struct {
	spend.SessionSummary
	Title privacy.Text
	Tabs  []link
}

func (s *site) sessionView(kind string, m listedSession) (v pagedView) {
	h := sessionHeading{SessionSummary: m.SessionSummary, Title: m.FirstPrompt.Clip(140)}
	var name privacy.Text
	for _, tab := range sessionTabs() {
		h.Tabs = append(h.Tabs, link{tab.name, sessionPage(tab.stem, m.SessionRef, 1), tab.stem == kind})
		if tab.stem == kind {
			name = tab.name
		}
	}
	switch kind {
	case "timeline":
		v = s.timeline(h, m)
	case "diffs":
		v = s.diffs(h, m)
	default:
		v = s.overview(h, m)
	}
	v.title = name + " of session " + m.Short
	v.template = kind
	v.section = "sessions"
	return v
}

type overviewPage struct {
	Heading         sessionHeading
	Receipt         spend.Receipt
	RCA             explain.RCA
	Peak            int
	Growth          chart
	ByCause, MakeUp []bar
	// Hidden counts the hidden failures, and Omitted the findings that are not listed.
	Hidden, Omitted int
	// timeline has the page of each call. It is worked out only if one is named.
	timeline func() map[int]int
}

// callRow is a call with the link to it in the timeline.
type callRow struct {
	timeline.Call
	Link link
}

// Row links a call to its place in the timeline.
func (p overviewPage) Row(c timeline.Call) callRow {
	page := sessionPage("timeline", p.Heading.SessionRef, p.timeline()[c.Number])
	return callRow{c, link{Text: privacy.Sprintf("#%d", c.Number), Href: page + template.URL(fmt.Sprint("#call-", c.Number))}}
}

func (s *site) overview(h sessionHeading, m listedSession) pagedView {
	p := overviewPage{Heading: h, timeline: sync.OnceValue(func() map[int]int { return s.callPages(m) })}
	p.RCA, p.Receipt = explain.RCAAndReceipt(s.q, m.session)
	p.ByCause = causeBars(p.Receipt.Causes)
	if len(p.Receipt.Growth) > 0 {
		p.Growth = growthChart(p.Receipt)
		p.Peak = slices.Max(p.Receipt.Growth)
	}
	for _, part := range p.Receipt.MakeUp {
		share := float64(part.Tokens) / float64(max(p.Peak, 1))
		p.MakeUp = append(p.MakeUp, bar{Label: part.Part, Value: privacy.Tokens(part.Tokens), Share: share})
	}
	p.MakeUp = scaleBars(p.MakeUp)
	p.Hidden = len(p.RCA.Hidden)
	r := &p.RCA
	omitted := &p.Omitted
	r.Loops = firstOf(r.Loops, maxFindings, omitted)
	r.Reverts = firstOf(r.Reverts, maxFindings, omitted)
	r.Hidden = firstOf(r.Hidden, maxFindings, omitted)
	r.Unresolved = firstOf(r.Unresolved, maxFindings, omitted)
	footer := p.Receipt.Footer
	footer.Notes = append(footer.Notes, r.Notes...)
	return pagedView{pages: 1, data: onePage(p), footer: footer}
}

// firstOf returns at most n items, and adds how many it leaves out to omitted.
func firstOf[T any](items []T, n int, omitted *int) []T {
	*omitted += max(len(items)-n, 0)
	return items[:min(len(items), n)]
}
