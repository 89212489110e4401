package live

import (
	"slices"
	"time"

	"enforce/internal/report"
	"enforce/internal/report/hooklog"
	"enforce/internal/session"
	"enforce/policy"
	"enforce/state"
)

// The time between two listings of the logs is listingShare times as long as one took, within these bounds.
const (
	minListingInterval = 2 * time.Second
	maxListingInterval = 30 * time.Second
	listingShare       = 200
)

// HistoryRefresher lists every log again from time to time, which finds the new and the resumed sessions.
type HistoryRefresher struct{ due time.Time }

// NewHistoryRefresher is for a history that has just been opened.
func NewHistoryRefresher() HistoryRefresher {
	return HistoryRefresher{time.Now().Add(minListingInterval)}
}

// Refresh gives the query a new history and new scrubbers if that is due, and reports whether it did.
func (r *HistoryRefresher) Refresh(q *report.Query) bool {
	start := time.Now()
	if start.Before(r.due) {
		return false
	}
	q.History.Secrets.Forget()
	h, err := session.Open(q.History.Secrets)
	r.due = start.Add(min(max(minListingInterval, listingShare*time.Since(start)), maxListingInterval))
	if err == nil {
		q.History = h
	}
	return err == nil
}

// decisionsPerProject is how many of the hooks' latest decisions are read, to choose from.
const decisionsPerProject = 100

// Monitor takes one snapshot after another of the active sessions and the hooks' decisions.
type Monitor struct {
	query report.Query
	// activeFor is how long a session counts as active.
	activeFor time.Duration
	watcher   Watcher
	refresher HistoryRefresher
	decisions state.DecisionPoller
}

// NewMonitor follows the sessions that the query covers. Its Since moves on with the time.
func NewMonitor(q report.Query) *Monitor {
	return &Monitor{query: q, activeFor: time.Since(q.Since), refresher: NewHistoryRefresher()}
}

// Snapshot returns how things stand now.
func (m *Monitor) Snapshot(project *policy.Project) Snapshot {
	m.refresher.Refresh(&m.query)
	m.query.Since = time.Now().Add(-m.activeFor)
	dirs, _ := hooklog.StateDirs(project, m.query.All) // the sessions are worth seeing without the decisions
	var decisions []hooklog.StoredEntry
	for _, dir := range dirs {
		for _, e := range m.decisions.Latest([]string{dir}, decisionsPerProject) {
			decisions = append(decisions, hooklog.StoredEntry{Dir: dir, LogEntry: e})
		}
	}
	slices.SortStableFunc(decisions, func(a, b hooklog.StoredEntry) int { return a.Time.Compare(b.Time) })
	return m.watcher.Look(m.query, project.Config, decisions)
}
