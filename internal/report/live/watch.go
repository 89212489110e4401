// Package live follows the sessions that are running now, and says which of them needs the user.
package live

import (
	"cmp"
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/hooklog"
	"enforce/internal/session"
	"enforce/policy"
)

const (
	maxDecisions = 8
	// freshCalls is for how many calls a flood is still worth a warning.
	freshCalls = 5
)

// Snapshot is the active sessions at one moment.
type Snapshot struct {
	// Sessions has the one that needs the user most first, and then the latest.
	Sessions  []SessionStatus `json:"sessions"`
	Conflicts []EditConflict  `json:"edited_by_two"`
	// Decisions has the hooks' latest first.
	Decisions []hooklog.Decision `json:"decisions"`
	// Urgent means that Next asks the user to act.
	Urgent bool `json:"urgent"`
	report.Footer
}

// Watcher takes snapshots, and remembers how far it has read each log. The zero value is ready to use.
type Watcher struct{ trackers map[string]*sessionTracker }

// Look reads what the sessions that were active in the query's span have gained. The decisions are oldest first.
func (w *Watcher) Look(q report.Query, config policy.Config, decisions []hooklog.StoredEntry) Snapshot {
	known := w.trackers
	view := Snapshot{Sessions: []SessionStatus{}, Decisions: []hooklog.Decision{}}
	w.trackers = map[string]*sessionTracker{}
	var active []*sessionTracker
	var sessions []*session.Session
	covered := q.Sessions()
	if slices.ContainsFunc(covered, func(s *session.Session) bool { return known[s.Key()] != nil && known[s.Key()].tail.IsBehind(s) }) {
		q.History.Secrets.Forget() // the new records may show a value that is new too
	}
	if fresh := session.Filter(covered, func(s *session.Session) bool { return known[s.Key()] == nil }); fresh != nil {
		for i, t := range newTrackers(q, fresh) {
			w.trackers[fresh[i].Key()] = t
		}
	}
	for _, s := range covered {
		t := cmp.Or(known[s.Key()], w.trackers[s.Key()])
		w.trackers[s.Key()] = t
		t.update(q, s)
		if !t.status.Last.Before(q.Since) { // a client also writes to a log that is idle
			s.Malformed = t.malformed
			active = append(active, t)
			sessions = append(sessions, s)
			view.Sessions = append(view.Sessions, t.status)
		}
	}
	begun := map[string]time.Time{} // the last session in each checkout
	for _, t := range active {
		if span := t.spans[""]; span != nil {
			begun[t.tree.Root] = collect.Later(begun[t.tree.Root], span.start)
		}
	}
	for i, t := range active {
		view.Sessions[i].Superseded = begun[t.tree.Root].After(t.status.Last)
	}
	slices.SortStableFunc(view.Sessions, func(a, b SessionStatus) int {
		if a.urgency(config) == largeContext && b.urgency(config) == largeContext {
			return b.Context - a.Context
		}
		return cmp.Or(cmp.Compare(b.urgency(config), a.urgency(config)), b.Last.Compare(a.Last))
	})
	owners := q.History.StateScrubbers(q.Project)
	for _, e := range slices.Backward(decisions) {
		madeIn := func(s *session.Session) bool { return s.ID.String() == e.Session }
		if len(view.Decisions) < maxDecisions && !e.Time.Before(q.Since) && (len(q.Agents) == 0 || slices.ContainsFunc(sessions, madeIn)) {
			view.Decisions = append(view.Decisions, hooklog.ShowDecision(owners.Of(e.Session, e.Dir), e.LogEntry))
		}
	}
	view.Conflicts = findConflicts(q, active)
	view.Footer = report.NewFooter("", sessions...)
	view.Next, view.Urgent = view.advise(config)
	return view
}

// urgency is what is wrong with a live session, from the least urgent.
type urgency int

const (
	fine urgency = iota
	flooded
	largeContext
	looping
)

func (status SessionStatus) urgency(config policy.Config) urgency {
	switch {
	case status.Superseded:
		return fine
	case len(status.Loops) > 0:
		return looping
	case config.ContextWarn > 0 && status.Context >= config.ContextWarn:
		return largeContext
	case len(status.Floods) > 0 && status.calls-status.Floods[len(status.Floods)-1].Number < freshCalls:
		return flooded
	}
	return fine
}

func (s Snapshot) advise(config policy.Config) (next privacy.Text, urgent bool) {
	if len(s.Sessions) == 0 {
		return "start an agent in this project", false
	}
	status := s.Sessions[0]
	trouble := status.urgency(config)
	id := status.Session.Short
	switch {
	case trouble == looping:
		loop := status.Loops[len(status.Loops)-1]
		return privacy.Sprintf("interrupt %s, which has hit one error %d times, "+
			"and start afresh with the prompt from `enforce watch --rescue %s`", id, loop.Attempts, id), true
	case len(s.Conflicts) > 0:
		c := s.Conflicts[0]
		return privacy.Sprintf("check %s, which %s have each edited; give one of them its own worktree",
			c.File, privacy.Join(c.Agents, " and ")), true
	case trouble == largeContext:
		return privacy.Sprintf("/compact %s, or start afresh if its task is done: each request carries %s tokens",
			id, privacy.Tokens(status.Context)), true
	case trouble == flooded:
		flood := status.Floods[len(status.Floods)-1]
		return privacy.Sprintf("tell %s to search or read ranges: %s added %s that each request now carries",
			id, flood.Label.Clip(60).CodeSpan(), privacy.Size(flood.Bytes)), true
	}
	return "nothing needs you; carry on", false
}
