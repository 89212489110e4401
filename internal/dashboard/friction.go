package dashboard

import (
	"enforce/internal/privacy"
	"enforce/internal/report/explain"
)

const (
	// maxIssues is how many of each kind are listed, and maxExamples how many of the sessions of each.
	maxIssues   = 50
	maxExamples = 3
)

type frictionPage struct {
	Sessions                 int
	Failures, Waste, Varying []issueRow
	// Lines are for AGENTS.md.
	Lines   []privacy.Text
	Omitted int
}

type issueRow struct {
	explain.RecurringIssue
	// Latest leads to the latest sessions that ran into it.
	Latest []link
}

func (s *site) friction() pagedView {
	f := s.frictionReport()
	p := frictionPage{Sessions: f.Sessions}
	show := func(found []explain.RecurringIssue) (issues []issueRow) {
		for _, one := range firstOf(found, maxIssues, &p.Omitted) {
			shown := issueRow{RecurringIssue: one}
			for i := range min(len(one.Sessions), maxExamples) {
				shown.Latest = append(shown.Latest, s.sessionLink("session", one.Sessions[len(one.Sessions)-1-i]))
			}
			issues = append(issues, shown)
			if one.Line != "" {
				p.Lines = append(p.Lines, one.Line)
			}
		}
		return issues
	}
	p.Failures = show(f.Failures)
	p.Waste = show(f.Waste)
	p.Varying = show(f.Varying)
	if s.q.Since.IsZero() && f.Sessions > 0 && len(p.Lines) == 0 { // there is no looking further back
		f.Next = ""
	}
	return pagedView{title: "Friction", template: "friction", section: "friction", pages: 1, data: onePage(p), footer: f.Footer}
}
