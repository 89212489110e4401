package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"enforce/internal/history"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/state"
)

const (
	maxDecisions = 8
	// freshCalls is for how many calls a flood is worth speaking of.
	freshCalls = 5
)

// Clash is a file that agents edited while running side by side.
type Clash struct {
	File string `json:"file"`
	// Agents has each as its session's short id, with its own after it for a subagent.
	Agents []string  `json:"agents"`
	Last   time.Time `json:"last"`
}

// Watch is the active sessions at one moment.
type Watch struct {
	// Sessions has the one that needs the user most first, and then the latest.
	Sessions []Live  `json:"sessions"`
	Clashes  []Clash `json:"edited_by_two"`
	// Decisions has the hooks' latest first.
	Decisions []state.Entry `json:"decisions"`
	// Urgent means that Next is more than to carry on.
	Urgent bool `json:"urgent"`
	Footer
}

// Watcher remembers how far it has read. The zero value is ready to use.
type Watcher struct{ followers map[string]*follower }

// Look reads what the sessions that were active in the query's span have gained. The decisions are oldest first.
func (w *Watcher) Look(ctx context.Context, q Query, config policy.Config, decisions []state.Entry) Watch {
	known, view := w.followers, Watch{Sessions: []Live{}, Decisions: []state.Entry{}}
	w.followers = map[string]*follower{}
	var active []*follower
	var sessions []*history.Session
	for _, s := range q.sessions() {
		f := cmp.Or(known[s.Key()], &follower{})
		w.followers[s.Key()] = f
		if f.update(ctx, q, s); !f.live.Last.Before(q.Since) { // a client also writes to a log that is idle
			s.Malformed = f.malformed
			active, sessions, view.Sessions = append(active, f), append(sessions, s), append(view.Sessions, f.live)
		}
	}
	for i, f := range active {
		view.Sessions[i].Superseded = slices.ContainsFunc(active, func(other *follower) bool {
			return other != f && other.tree.Root == f.tree.Root && other.spans[""] != nil && other.spans[""][0].After(f.live.Last)
		})
	}
	slices.SortStableFunc(view.Sessions, func(a, b Live) int {
		if a.trouble(config) == heavy && b.trouble(config) == heavy {
			return b.Context - a.Context
		}
		return cmp.Or(cmp.Compare(b.trouble(config), a.trouble(config)), b.Last.Compare(a.Last))
	})
	for _, e := range slices.Backward(decisions) {
		if len(view.Decisions) < maxDecisions && !e.Time.Before(q.Since) && (len(q.Agents) == 0 || slices.ContainsFunc(sessions, func(s *history.Session) bool { return s.ID == e.Session })) {
			view.Decisions = append(view.Decisions, e)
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

func (w Watch) advise(config policy.Config) (next string, urgent bool) {
	if len(w.Sessions) == 0 {
		return "start an agent in this project", false
	}
	l := w.Sessions[0]
	switch trouble, id := l.trouble(config), l.Session.Short; {
	case trouble == stuck:
		loop := l.Loops[len(l.Loops)-1]
		return fmt.Sprintf("interrupt %s, which has hit one error %d times, and start afresh with the prompt from `enforce watch --rescue %s`", id, loop.Attempts, id), true
	case len(w.Clashes) > 0:
		c := w.Clashes[0]
		return fmt.Sprintf("check %s, which %s have each edited; give one of them its own worktree", c.File, strings.Join(c.Agents, " and ")), true
	case trouble == heavy:
		return fmt.Sprintf("/compact %s, or start afresh if its task is done: each request carries %s tokens", id, text.Tokens(l.Context)), true
	case trouble == flooded:
		flood := l.Floods[len(l.Floods)-1]
		return fmt.Sprintf("tell %s to search or read ranges: %s added %s that each request now carries", id, code(text.Clip(flood.Label, 60)), text.Size(flood.Bytes)), true
	}
	return "nothing needs you; carry on", false
}

// writer is a thread that wrote a file, and when it last did.
type writer struct {
	*follower
	thread string
	time   time.Time
}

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
				byFile[key.file] = append(byFile[key.file], writer{f, key.thread, when})
			}
		}
	}
	for file, writers := range byFile {
		names := map[string]bool{}
		for _, a := range writers {
			for _, b := range writers {
				name, ours, theirs := a.live.Session.Short, a.spans[""], b.spans[""]
				if a == b || !a.holds(file) && !b.holds(file) {
					continue
				} else if a.follower == b.follower {
					name, ours, theirs = strings.TrimSuffix(name+"/"+text.Line(a.thread, 20), "/"), a.span(), b.span()
				}
				if ours[0].Before(theirs[1]) && theirs[0].Before(ours[1]) {
					c := entry(clashes, file)
					names[name], c.Last = true, latest(c.Last, a.time)
				}
			}
		}
		if c := clashes[file]; c != nil {
			c.File, c.Agents = q.relative(q.Project.Root, file), slices.Sorted(maps.Keys(names))
		}
	}
	return sorted(clashes, func(a, b *Clash) int { return b.Last.Compare(a.Last) })
}
