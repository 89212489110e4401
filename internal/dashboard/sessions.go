package dashboard

import (
	"cmp"
	"html/template"
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/report/spend"
)

const sessionsPerPage = 100

// sessionOrder is a way to sort the sessions.
type sessionOrder struct {
	stem    string
	name    privacy.Text
	compare func(a, b spend.SessionSummary) int
}

func orders() []sessionOrder {
	return []sessionOrder{
		{"sessions", "Latest", func(a, b spend.SessionSummary) int { return b.Start.Compare(a.Start) }},
		{"sessions-cost", "Costliest", func(a, b spend.SessionSummary) int { return cmp.Compare(b.Cost.USD, a.Cost.USD) }},
		{"sessions-failures", "Most failures", func(a, b spend.SessionSummary) int { return b.Failures - a.Failures }},
	}
}

type sessionsPage struct {
	Total  int
	All    bool
	Orders []link
	Rows   []sessionRow
}

type sessionRow struct {
	spend.SessionSummary
	Href template.URL
}

func (s *site) sessionList(stem string) (pagedView, error) {
	chosen := slices.IndexFunc(orders(), func(o sessionOrder) bool { return o.stem == stem })
	if chosen < 0 {
		return pagedView{}, errNoPage
	}
	list := s.sessions().SessionList
	sorted := slices.SortedStableFunc(slices.Values(list.Sessions), orders()[chosen].compare)
	data := func(page int) any {
		p := sessionsPage{Total: len(sorted), All: s.q.All}
		for _, o := range orders() {
			p.Orders = append(p.Orders, link{o.name, pageLink(o.stem, 1), o.stem == stem})
		}
		for _, summary := range onPage(sorted, page, sessionsPerPage) {
			p.Rows = append(p.Rows, sessionRow{summary, sessionPage("session", summary.SessionRef, 1)})
		}
		return p
	}
	pages := pageCount(len(sorted), sessionsPerPage)
	return pagedView{title: "Sessions", template: "sessions", section: "sessions", pages: pages, footer: list.Footer, data: data}, nil
}
