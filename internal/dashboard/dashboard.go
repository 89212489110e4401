// Package dashboard shows the reports as web pages, one file to a page, and serves or exports them.
//
// The pages are HTML and SVG with no script. They have flat names and link to
// each other by these alone, so the same bytes work under a server's token and from a folder.
package dashboard

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/blame"
	"enforce/internal/report/explain"
	"enforce/internal/report/hooklog"
	"enforce/internal/report/spend"
	"enforce/internal/session"
)

// Source is where the pages get what they show.
type Source struct {
	// Query lists the logs as they are now.
	Query func() (report.Query, error)
	// Secrets returns the scrubber for an error that keeps a page from being made.
	Secrets func() *privacy.Scrubber
	// Log reads what the hooks logged.
	Log func() (hooklog.StoredLog, error)
}

var errNoPage = errors.New("there is no such page")

// pagedView is a report that is ready to be shown, on one page or several.
type pagedView struct {
	title    privacy.Text
	template string
	// section is the stem of the top page that it belongs under.
	section string
	pages   int
	// data returns what the template needs for a page, counted from 1.
	data   func(page int) any
	footer report.Footer
}

// onePage is the data of a view that has one page.
func onePage(data any) func(int) any { return func(int) any { return data } }

// site is the pages as of one look at the logs. It makes each list of sessions or files at most once.
type site struct {
	q        report.Query
	log      func() (hooklog.StoredLog, error)
	now      time.Time
	locks    *scanLocks
	sessions func() sessionIndex
	written  func() fileIndex
}

// scanLocks has a lock for each way of reading all the logs. A page that needs one that is
// under way waits for it and finds it cached, and waits for no other.
type scanLocks struct{ timelines, sessions, writes sync.Mutex }

// sessionIndex is the sessions that have pages.
type sessionIndex struct {
	spend.SessionList
	byKey map[string]listedSession
	// keys has the key of each by its id.
	keys map[string]string
}

type listedSession struct {
	spend.SessionSummary
	session *session.Session
}

// fileIndex is the files that have pages.
type fileIndex struct {
	blame.WrittenFiles
	byKey map[string]blame.WrittenFile
}

func newSite(q report.Query, log func() (hooklog.StoredLog, error), t *scanLocks) *site {
	s := &site{q: q, log: log, now: time.Now(), locks: t}
	s.sessions = sync.OnceValue(func() sessionIndex {
		t.sessions.Lock()
		defer t.sessions.Unlock()
		r := sessionIndex{spend.ListSessions(q), map[string]listedSession{}, map[string]string{}}
		found := map[string]*session.Session{}
		for _, one := range q.History.Sessions {
			found[sessionKey(report.SessionRef{Agent: one.Agent.Name, ID: one.ID})] = one
		}
		for _, summary := range r.Sessions {
			key := sessionKey(summary.SessionRef)
			r.byKey[key] = listedSession{summary, found[key]}
			r.keys[summary.ID.String()] = key
		}
		return r
	})
	s.written = sync.OnceValue(func() fileIndex {
		t.writes.Lock()
		defer t.writes.Unlock()
		c := fileIndex{blame.ListWritten(q), map[string]blame.WrittenFile{}}
		for _, f := range c.Files {
			c.byKey[fileKey(f)] = f
		}
		return c
	})
	return s
}

func (s *site) spendOverview() spend.Overview {
	s.locks.timelines.Lock()
	defer s.locks.timelines.Unlock()
	return spend.NewOverview(s.q)
}

func (s *site) frictionReport() explain.Friction {
	s.locks.timelines.Lock()
	defer s.locks.timelines.Unlock()
	return explain.NewFriction(s.q)
}

// A page is named by a hash, so nothing from a log reaches a URL or a file's name, and no request names a path.
func sessionKey(r report.SessionRef) string {
	return fmt.Sprintf("%016x", xxhash.Sum64String(string(r.Agent+" "+r.ID)))
}

func sessionPage(kind string, r report.SessionRef, page int) template.URL {
	return pageLink(kind+"-"+sessionKey(r), page)
}

func fileKey(f blame.WrittenFile) string { return fmt.Sprintf("%016x", f.ID) }

// link is a text that leads to a page, or with no Href stands alone.
type link struct {
	Text    privacy.Text
	Href    template.URL
	Current bool
}

// sessionLink leads to a page of the session with an id, if the dashboard covers it.
func (s *site) sessionLink(kind string, id privacy.Text) link {
	r := s.sessions()
	if key, ok := r.keys[id.String()]; ok {
		return link{Text: r.byKey[key].Short, Href: pageLink(kind+"-"+key, 1)}
	}
	return link{Text: id[:min(len(id), 8)].Line(8)}
}

// tab is a page in a row of links.
type tab struct {
	stem string
	name privacy.Text
}

// sections are the top pages.
func sections() []tab {
	return []tab{{"index", "Spend"}, {"sessions", "Sessions"}, {"files", "Files"}, {"friction", "Friction"}, {"decisions", "Decisions"}}
}

// open makes the view that a stem names: "files", say, or "timeline-KEY".
func (s *site) open(ctx context.Context, stem string) (pagedView, error) {
	switch stem {
	case "index":
		return s.spend(), nil
	case "files":
		return s.files(), nil
	case "friction":
		return s.friction(), nil
	case "decisions":
		return s.decisions()
	}
	kind, key, _ := strings.Cut(stem, "-")
	switch kind {
	case "sessions":
		return s.sessionList(stem)
	case "file":
		if f, ok := s.written().byKey[key]; ok {
			return s.file(ctx, f), nil
		}
	case "session", "timeline", "diffs":
		if m, ok := s.sessions().byKey[key]; ok {
			return s.sessionView(kind, m), nil
		}
	}
	return pagedView{}, errNoPage
}

// pageName returns "STEM.html", or for a later page "STEM.2.html".
func pageName(stem string, page int) string {
	if page > 1 {
		stem += "." + strconv.Itoa(page)
	}
	return stem + ".html"
}

// pageLink leads to a page, whose name has nothing from a log.
func pageLink(stem string, page int) template.URL { return template.URL(pageName(stem, page)) }

func parsePageName(name string) (stem string, page int, ok bool) {
	stem, number, _ := strings.Cut(strings.TrimSuffix(name, ".html"), ".")
	page, _ = strconv.Atoi(number)
	page = max(page, 1)
	return stem, page, pageName(stem, page) == name
}

// pageCount is how many pages of a size n items take. No items still take one.
func pageCount(n, size int) int { return max((n+size-1)/size, 1) }

func onPage[T any](items []T, page, size int) []T {
	return items[(page-1)*size : min(page*size, len(items))]
}
