package repair

import (
	"fmt"
	"slices"

	"enforce/internal/report/hooklog"
	"enforce/internal/session/timeline"
	"enforce/internal/text"
	"enforce/state"
)

const (
	// minRefetched is how often what was kept out must have been fetched anyway for its limit to be loosened.
	minRefetched = 5
	// minCut is the lowest limit that output can have.
	minCut = 4 << 10
)

// refetchCount is how often a check kept something out, and how often an agent then fetched most of it anyway.
type refetchCount struct {
	all, refetched int
	// sessions has those in which an agent did.
	sessions map[string]bool
}

func (c *refetchCount) showsLimitTooLow() bool {
	return c.refetched >= minRefetched && 2*c.refetched > c.all && len(c.sessions) > 1
}

// keptOutFetchable reports whether a decision kept out something that a higher limit would have let through.
func keptOutFetchable(e state.LogEntry) bool {
	// Of the longest outputs a client shows only a preview, which no limit would bring back whole.
	previewed := e.Action == "replace" && e.Spared < minCut
	return !e.Audit && e.Source != "" && e.Spared != 0 && !previewed
}

// countRefetches returns the counts by check, of the recent decisions since its cause's latest repair.
func (p *Planner) countRefetches(decisions []state.LogEntry) map[string]*refetchCount {
	counts := map[string]*refetchCount{}
	causes := map[string]timeline.Cause{}
	for _, f := range fixes() {
		for _, l := range f.limits {
			counts[l.check] = &refetchCount{sessions: map[string]bool{}}
			causes[l.check] = f.cause
		}
	}
	relevant := slices.DeleteFunc(slices.Clone(decisions), func(e state.LogEntry) bool {
		last, _ := p.latest(causes[e.Check])
		tooOld := e.Time.Before(p.now.Add(-baselineSpan)) || e.Time.Before(last.Time)
		return tooOld || counts[e.Check] == nil || !keptOutFetchable(e)
	})
	hooklog.EachFetched(p.query, relevant, func(e state.LogEntry, fetched int) {
		count := counts[e.Check]
		count.all++
		if 2*fetched >= e.Spared {
			count.refetched++
			count.sessions[e.Session] = true
		}
	})
	return counts
}

// loosen plans doubling a limit if, more often than not, agents went on to fetch most of what it kept out.
// It never goes past one that the user has set.
func (p *Planner) loosen(decisions []state.LogEntry) (Step, bool) {
	counts := p.countRefetches(decisions)
	for _, f := range fixes() {
		var settings []string
		var evidence *refetchCount
		for _, l := range f.limits {
			looser := 2 * l.valueIn(p.config)
			if own := l.valueIn(p.userConfig); own > 0 {
				looser = min(looser, own)
			}
			if counts[l.check].showsLimitTooLow() && looser > l.valueIn(p.config) {
				settings = append(settings, l.setting(looser))
				evidence = counts[l.check]
			}
		}
		if settings != nil {
			why := fmt.Sprintf("Agents fetched what was kept out anyway, %d of %s in %s, so the limit is raised.",
				evidence.refetched, text.Count(evidence.all, "time"), text.Count(len(evidence.sessions), "session"))
			return Step{Repair: p.newRepair(f.cause, Loosened, 0, settings), Why: why, Next: nextRunAuto}, true
		}
	}
	return Step{}, false
}
