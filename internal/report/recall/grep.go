package recall

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/parallel"
	"enforce/internal/pattern"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/text"
	"enforce/internal/transcript"
)

// GrepOptions says what to look for.
type GrepOptions struct {
	Pattern *pattern.Pattern
	// Tools adds calls and their results to what was said.
	Tools bool
	// Context is how many lines of the same message come before and after each hit.
	Context int
	// Limit, unless 0, keeps only so many of the latest hits.
	Limit int
}

// Hit is a line that matches.
type Hit struct {
	Session report.SessionRef `json:"session"`
	Turn    int               `json:"turn"`
	Time    time.Time         `json:"time"`
	// In is the speaker, or "call" or "result".
	In privacy.Text `json:"in"`
	// Line counts from the start of the message.
	Line   int            `json:"line"`
	Text   privacy.Text   `json:"text"`
	Before []privacy.Text `json:"before,omitempty"`
	After  []privacy.Text `json:"after,omitempty"`

	// key is equal for a hit and its copies in forked sessions.
	key uint64
	// order counts the hits of its session, and updated is when that session was last written to.
	order   int
	updated time.Time
	// call means that it is in a call or a result.
	call bool
}

// Hits is what a search found, by session, the latest last.
type Hits struct {
	Hits []Hit `json:"hits"`
	// More means that the limit left some out.
	More bool `json:"more"`
	report.Footer
}

// hitWidth is how much of a line is shown.
const hitWidth = 240

// Grep searches the sessions that the query covers.
func Grep(q report.Query, search GrepOptions) Hits {
	sessions := q.Sessions()
	// A log is no older than its last line, so once there are enough hits, the older logs need no reading.
	slices.SortStableFunc(sessions, func(a, b *session.Session) int { return b.Updated.Compare(a.Updated) })
	policies := replay.Policies(q.History, sessions)
	var mutex sync.Mutex
	var total int64
	for _, s := range sessions {
		total += s.Size
	}
	r := Hits{Hits: []Hit{}}
	from := q.Since
	count := q.History.ProgressCounter(total)
	parallel.For(len(sessions), func(i int) {
		mutex.Lock()
		s := sessions[i]
		narrower := q
		narrower.Since = from
		mutex.Unlock()
		var hits []Hit
		if narrower.Overlaps(s) {
			hits = searchSession(narrower, s, policies[s], search)
		}
		mutex.Lock()
		defer mutex.Unlock()
		r.Hits = append(r.Hits, hits...)
		if search.Limit > 0 && len(hits) > 0 {
			r.Hits = latestFirst(r.Hits)
			if len(r.Hits) > search.Limit {
				from = r.Hits[search.Limit].Time
				r.Hits = r.Hits[:search.Limit+1]
			}
		}
		count(s.Size)
	})
	r.Hits = latestFirst(r.Hits)
	r.Footer = report.NewFooter(report.NextIfEmpty(q), sessions...)
	r.More = search.Limit > 0 && len(r.Hits) > search.Limit
	if r.More {
		r.Hits = r.Hits[:search.Limit]
		r.Notes = append(r.Notes, "Earlier hits are left out; narrow the search, or raise --limit.")
	}
	switch {
	case len(r.Hits) > 0:
		last := r.Hits[0]
		command := privacy.Sprintf("enforce show %s --turn %d", last.Session.Short, last.Turn)
		if last.call {
			command += " --tools"
		}
		r.Next = "read the last in its place with `" + command + "`"
	case len(sessions) > 0 && !search.Tools:
		r.Next = "pass --tools to search calls and results too, or -i for any case"
	case len(sessions) > 0 && q.All:
		r.Next = "try a shorter pattern, or -i for any case"
	}
	place := map[report.SessionRef]int{} // of each session's latest hit
	for i, hit := range slices.Backward(r.Hits) {
		place[hit.Session] = i
	}
	slices.SortStableFunc(r.Hits, func(a, b Hit) int { return place[a.Session] - place[b.Session] })
	slices.Reverse(r.Hits)
	return r
}

// latestFirst sorts hits, and of one that forks have copied, keeps its origin's.
func latestFirst(hits []Hit) []Hit {
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(b.Time.Compare(a.Time), a.Session.Start.Compare(b.Session.Start),
			a.updated.Compare(b.updated), cmp.Compare(a.Session.ID, b.Session.ID), b.order-a.order)
	})
	seen := map[uint64]bool{}
	return slices.DeleteFunc(hits, func(hit Hit) bool {
		copied := seen[hit.key]
		seen[hit.key] = true
		return copied
	})
}

// searchSession returns a session's hits, or with a limit, enough of its last.
func searchSession(q report.Query, s *session.Session, p *replay.Policy, search GrepOptions) []Hit {
	if !s.MayContain(pattern.Overlap, search.Pattern.Prefilter()) {
		return nil
	}
	detail := transcript.Speech
	if search.Tools {
		detail = transcript.Everything
	}
	var hits []Hit
	var builder entryBuilder
	ref := q.Ref(s)
	matches := func(logged string) bool {
		if strings.Contains(logged, "\x1b") { // a colour may stand inside the match
			logged = text.Plain(logged)
		}
		return search.Pattern.In(logged)
	}
	for step := range replay.Steps(s, p, detail) {
		e, ok := builder.next(step.Record)
		if !ok || !q.Covers(e.Time.UnixMilli()) {
			continue
		}
		callMatches := e.Role == ToolCall && (matches(replay.Input(&step.Call)) || matches(step.Result.Output))
		if !callMatches && !matches(step.Text) {
			continue
		}
		// What counts is a match in the scrubbed text, or a search could spell out a secret.
		hit := Hit{Session: ref, Turn: e.Turn, Time: e.Time, In: e.Who()}
		hit.key = recordHash(step.Record)
		hit.updated = s.Updated
		hit.call = e.Role == ToolCall
		e = e.withText(step, true)
		if hit.call {
			hits = search.appendHits(hits, hit, e.Input)
			hit.In = hit.In.ReplaceAll("call", "result")
			e.Text = e.Output
		}
		hits = search.appendHits(hits, hit, e.Text)
		if search.Limit > 0 && len(hits) > 2*search.Limit+2 {
			hits = slices.Delete(hits, 0, len(hits)-search.Limit-1)
		}
	}
	return hits
}

// appendHits adds a hit like this one for each line of a message that matches. No line is given twice as context.
func (search GrepOptions) appendHits(hits []Hit, like Hit, message privacy.Text) []Hit {
	lines := message.TrimRight("\r\n").Split("\n")
	given := 0
	for i, line := range lines {
		at := search.Pattern.Find(line.TrimRight("\r").String())
		if last := len(hits) - 1; at < 0 && given > 0 && i-hits[last].Line < search.Context {
			hits[last].After = append(hits[last].After, line.Excerpt(0, hitWidth))
			given = i + 1
		} else if at >= 0 {
			hit := like
			if len(hits) > 0 {
				hit.order = hits[len(hits)-1].order + 1
			}
			hit.Line = i + 1
			hit.Text = line.Excerpt(at, hitWidth)
			hit.key = like.key + xxhash.Sum64String(like.In.String())*uint64(i+1)
			for _, before := range lines[max(given, i-search.Context):i] {
				hit.Before = append(hit.Before, before.Excerpt(0, hitWidth))
			}
			hits = append(hits, hit)
			given = i + 1
		}
	}
	return hits
}
