package dashboard

import (
	"enforce/internal/privacy"
	"enforce/internal/report/explain"
)

const (
	// maxSnags is how many of each kind are listed, and maxExamples how many of the sessions of each.
	maxSnags    = 50
	maxExamples = 3
)

type frictionPage struct {
	Sessions                 int
	Failures, Waste, Varying []snag
	// Lines are for AGENTS.md.
	Lines   []privacy.Text
	Omitted int
}

type snag struct {
	explain.RecurringIssue
	// Latest leads to the latest sessions that ran into it.
	Latest []link
}

func (s *site) friction() view {
	f := s.snags()
	p := frictionPage{Sessions: f.Sessions}
	show := func(found []explain.RecurringIssue) (snags []snag) {
		for _, one := range firstOf(found, maxSnags, &p.Omitted) {
			shown := snag{RecurringIssue: one}
			for i := range min(len(one.Sessions), maxExamples) {
				shown.Latest = append(shown.Latest, s.sessionLink("session", one.Sessions[len(one.Sessions)-1-i]))
			}
			snags = append(snags, shown)
			if one.Line != "" {
				p.Lines = append(p.Lines, one.Line)
			}
		}
		return snags
	}
	p.Failures = show(f.Failures)
	p.Waste = show(f.Waste)
	p.Varying = show(f.Varying)
	if s.q.Since.IsZero() && f.Sessions > 0 && len(p.Lines) == 0 { // there is no looking further back
		f.Next = ""
	}
	return view{title: "Friction", template: "friction", section: "friction", pages: 1, data: single(p), footer: f.Footer}
}
