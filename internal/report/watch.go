package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/policy"
)

const (
	maxDecisions = 8
	// freshCalls is for how many calls a flood is worth speaking of.
	freshCalls = 5
)

// Clash is a file that agents edited while running side by side.
type Clash struct {
	File privacy.Text `json:"file"`
	// Agents has each as its session's short id, with its own after it for a subagent.
	Agents []privacy.Text `json:"agents"`
	Last   time.Time      `json:"last"`
}

// Watch is the active sessions at one moment.
type Watch struct {
	// Sessions has the one that needs the user most first, and then the latest.
	Sessions []Live  `json:"sessions"`
	Clashes  []Clash `json:"edited_by_two"`
	// Decisions has the hooks' latest first.
	Decisions []Decision `json:"decisions"`
	// Urgent means that Next is more than to carry on.
	Urgent bool `json:"urgent"`
	Footer
}

// Watcher remembers how far it has read. The zero value is ready to use.
type Watcher struct{ followers map[string]*follower }

// Look reads what the sessions that were active in the query's span have gained. The decisions are oldest first.
func (w *Watcher) Look(q Query, config policy.Config, decisions []Stored) Watch {
	known, view := w.followers, Watch{Sessions: []Live{}, Decisions: []Decision{}}
	w.followers = map[string]*follower{}
	var active []*follower
	var sessions []*history.Session
	covered := q.sessions()
	if slices.ContainsFunc(covered, func(s *history.Session) bool { return known[s.Key()] != nil && known[s.Key()].tail.Behind(s) }) {
		q.History.Secrets.Forget() // the new records may show a value that is new too
	}
	if fresh := history.Filter(covered, func(s *history.Session) bool { return known[s.Key()] == nil }); fresh != nil {
		for i, f := range q.followers(fresh) {
			w.followers[fresh[i].Key()] = f
		}
	}
	for _, s := range covered {
		f := cmp.Or(known[s.Key()], w.followers[s.Key()])
		w.followers[s.Key()] = f
		f.update(q, s)
		if !f.live.Last.Before(q.Since) { // a client also writes to a log that is idle
			s.Malformed = f.malformed
			active, sessions, view.Sessions = append(active, f), append(sessions, s), append(view.Sessions, f.live)
		}
	}
	begun := map[string]time.Time{} // the last session in each checkout
	for _, f := range active {
		if span := f.spans[""]; span != nil {
			begun[f.tree.Root] = latest(begun[f.tree.Root], span[0])
		}
	}
	for i, f := range active {
		view.Sessions[i].Superseded = begun[f.tree.Root].After(f.live.Last)
	}
	slices.SortStableFunc(view.Sessions, func(a, b Live) int {
		if a.trouble(config) == heavy && b.trouble(config) == heavy {
			return b.Context - a.Context
		}
		return cmp.Or(cmp.Compare(b.trouble(config), a.trouble(config)), b.Last.Compare(a.Last))
	})
	owners := q.History.Owners(q.Project)
	for _, e := range slices.Backward(decisions) {
		madeIn := func(s *history.Session) bool { return s.ID.String() == e.Session }
		if len(view.Decisions) < maxDecisions && !e.Time.Before(q.Since) && (len(q.Agents) == 0 || slices.ContainsFunc(sessions, madeIn)) {
			view.Decisions = append(view.Decisions, decisionOf(owners.Of(e.Session, e.Dir), e.Entry))
		}
	}
	view.Clashes = q.clashes(active)
	view.Footer = footer("", sessions...)
	view.Next, view.Urgent = view.advise(config)
	return view
}

// trouble is what is wrong with a live session, from the least urgent.
type trouble int

const (
	fine trouble = iota
	flooded
	heavy
	stuck
)

func (l Live) trouble(config policy.Config) trouble {
	switch {
	case l.Superseded:
		return fine
	case len(l.Loops) > 0:
		return stuck
	case config.ContextWarn > 0 && l.Context >= config.ContextWarn:
		return heavy
	case len(l.Floods) > 0 && l.calls-l.Floods[len(l.Floods)-1].Number < freshCalls:
		return flooded
	}
	return fine
}

func (w Watch) advise(config policy.Config) (next privacy.Text, urgent bool) {
	if len(w.Sessions) == 0 {
		return "start an agent in this project", false
	}
	l := w.Sessions[0]
	switch trouble, id := l.trouble(config), l.Session.Short; {
	case trouble == stuck:
		loop := l.Loops[len(l.Loops)-1]
		return privacy.Sprintf("interrupt %s, which has hit one error %d times, "+
			"and start afresh with the prompt from `enforce watch --rescue %s`", id, loop.Attempts, id), true
	case len(w.Clashes) > 0:
		c := w.Clashes[0]
		return privacy.Sprintf("check %s, which %s have each edited; give one of them its own worktree",
			c.File, privacy.Join(c.Agents, " and ")), true
	case trouble == heavy:
		return privacy.Sprintf("/compact %s, or start afresh if its task is done: each request carries %s tokens",
			id, privacy.Tokens(l.Context)), true
	case trouble == flooded:
		flood := l.Floods[len(l.Floods)-1]
		return privacy.Sprintf("tell %s to search or read ranges: %s added %s that each request now carries",
			id, flood.Label.Clip(60).CodeSpan(), privacy.Size(flood.Bytes)), true
	}
	return "nothing needs you; carry on", false
}

// writer is a thread that wrote a file, and when it last did.
type writer struct {
	*follower
	thread string
	time   time.Time
	// whole is its session's span.
	whole *[2]time.Time
}

func overlap(a, b *[2]time.Time) bool { return a[0].Before(b[1]) && b[0].Before(a[1]) }

// span is when the thread could get in the way of another in its session. The
// main one outlasts them all, and mostly waits, so only its write counts.
func (w writer) span() *[2]time.Time {
	if w.thread == "" {
		return &[2]time.Time{w.time, w.time}
	}
	return w.spans[w.thread]
}

// clashes finds the files that two sessions, or two threads of one, wrote within
// the query's span. One that began after the other had ended is only taking over.
func (q Query) clashes(active []*follower) []Clash {
	byFile, clashes := map[string][]writer{}, map[string]*Clash{}
	for _, f := range active {
		for key, when := range f.wrote {
			if !when.Before(q.Since) {
				byFile[key.file] = append(byFile[key.file], writer{f, key.thread, when, f.spans[""]})
			}
		}
	}
	for file, writers := range byFile {
		names := map[privacy.Text]bool{}
		bySession := map[*follower][]writer{}
		for _, w := range writers {
			bySession[w.follower] = append(bySession[w.follower], w)
		}
		for _, a := range writers {
			note := func(name privacy.Text, among []writer, clash func(writer) bool) {
				if slices.ContainsFunc(among, func(b writer) bool { return clash(b) && (a.holds(file) || b.holds(file)) }) {
					c := entry(clashes, file)
					names[name], c.Last = true, latest(c.Last, a.time)
				}
			}
			id := a.live.Session.Short
			note(id, writers, func(b writer) bool { return a.follower != b.follower && overlap(a.whole, b.whole) })
			thread := (id + "/" + q.History.Secrets.Of(a.tree).Line(a.thread, 20)).TrimSuffix("/")
			note(thread, bySession[a.follower], func(b writer) bool { return a != b && overlap(a.span(), b.span()) })
		}
		if c := clashes[file]; c != nil {
			secrets := q.History.Secrets.Of(writers[slices.IndexFunc(writers, func(w writer) bool { return w.holds(file) })].tree)
			c.File, c.Agents = q.relative(secrets, q.Project.Root, file), slices.Sorted(maps.Keys(names))
		}
	}
	return sorted(clashes, func(a, b *Clash) int { return b.Last.Compare(a.Last) })
}
