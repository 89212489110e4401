package dashboard

import (
	"slices"

	"enforce/internal/report"
	"enforce/internal/report/hooklog"
	"enforce/state"
)

const decisionsPerPage = 200

type decisionsPage struct {
	Digest        hooklog.Digest
	All           bool
	Total, Errors int
	Tallies       []bar
	Rows          []decisionRow
}

type decisionRow struct {
	hooklog.ProjectDecision
	Link link
}

func (s *site) decisions() (pagedView, error) {
	log, err := s.log()
	if err != nil {
		return pagedView{}, err
	}
	logged := slices.DeleteFunc(log.Entries, func(e hooklog.StoredEntry) bool {
		return e.Time.Before(s.q.Since) || len(s.q.Agents) > 0 && s.sessions().keys[e.Session] == ""
	})
	p := decisionsPage{All: s.q.All, Total: len(logged)}
	entries := make([]state.LogEntry, len(logged))
	acted := 0
	for i, e := range logged {
		entries[i] = e.LogEntry
		if e.Action == "error" {
			p.Errors++
		} else if !e.Audit {
			acted++
		}
	}
	p.Digest = hooklog.NewDigest(s.q, entries, s.now)
	for _, t := range p.Digest.Decisions {
		p.Tallies = append(p.Tallies, bar{Label: t.Name(), Value: number(t.Count), Share: float64(t.Count) / float64(acted)})
	}
	p.Tallies = scaleBars(p.Tallies)
	slices.Reverse(logged)
	footer := report.Footer{Next: hooklog.NextAfter(logged)}
	for _, gap := range log.Gaps {
		footer.Notes = append(footer.Notes, s.q.Secrets().Line(gap.Error(), maxNote))
	}
	data := func(page int) any {
		p := p
		for _, e := range hooklog.Show(s.q, onPage(logged, page, decisionsPerPage)).Entries {
			e.Project = e.Project.Line(100)
			e.Subject = e.Subject.Line(300)
			e.Detail = e.Detail.Line(600)
			p.Rows = append(p.Rows, decisionRow{e, s.sessionLink("session", e.Session)})
		}
		return p
	}
	pages := pageCount(len(logged), decisionsPerPage)
	return pagedView{title: "Hook decisions", template: "decisions", section: "decisions", pages: pages, footer: footer, data: data}, nil
}
