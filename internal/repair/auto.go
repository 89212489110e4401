package repair

import (
	"fmt"
	"slices"

	"enforce/internal/report/hooklog"
	"enforce/internal/report/spend"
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

// Auto plans the one next step. It changes one thing at a time, so that each verdict is of one change.
func (s *Site) Auto(decisions []state.Entry) Step {
	if step, ok := s.loosen(decisions); ok {
		return step
	}
	if len(s.Verdicts) > 0 {
		if step, ok := s.follow(s.Verdicts[len(s.Verdicts)-1]); ok {
			return step
		}
	}
	if s.Recent.Sessions < minSessions {
		return Step{Why: fmt.Sprintf("Waiting: a repair needs %d sessions in the last 14 days to be judged against, and there were %d.", minSessions, s.Recent.Sessions), Next: again}
	}
	var best Step
	most := spend.MinShare
	for _, f := range fixes() {
		if _, tried := s.latest(f.cause); tried || f.limits == nil || f.switchedOff(s.own) {
			continue
		}
		share := s.reachable(f)
		if share < most {
			continue
		}
		if step, err := s.Fix(f.cause, false); err == nil {
			best, most = step, share
			best.Why = fmt.Sprintf("The costliest cause left is %s, with %.1f%% of the cost. %s", f.cause, 100*step.Repair.Before.Share, step.Why)
		}
	}
	if best.Repair == nil {
		return Step{Why: fmt.Sprintf("No cause that is left, and that a limit can reach, has %.0f%% of the cost.", 100*spend.MinShare), Next: "look for what recurs with `enforce friction`"}
	}
	return best
}

const again = "work as usual, then run `enforce repair auto` again"

// follow plans what comes after the latest repair, unless that is settled.
func (s *Site) follow(v Verdict) (Step, bool) {
	f := fixFor(v.Cause)
	switch {
	case v.Action == Loosened || v.Lapsed || v.Outcome == Improved || v.Before.Sessions < minSessions || f.limits == nil,
		v.After.Sessions >= minSessions && v.After.Share < spend.MinShare:
		return Step{}, false
	case v.Outcome == TooFew:
		return Step{Why: fmt.Sprintf("Waiting: the repair of %s has had %s. A verdict needs %d, or up to %d if they differ much.",
			v.Cause, text.Count(v.After.Sessions, "session"), minSessions, enoughSessions), Next: again}, true
	}
	if step, err := s.Fix(v.Cause, true); err == nil && !f.switchedOff(s.own) {
		step.Why = "The repair of " + string(v.Cause) + " did not help, so this is one tier stricter. " + step.Why
		return step, true
	}
	return Step{
		Why:  "Holding for you: the strictest repair of " + string(v.Cause) + " did not help.",
		Next: "take it back with `enforce repair " + f.name + " --undo`, or keep it and name another cause",
	}, true
}

// reachable returns the part of the recent cost that a cause had in the agents that its fix affects.
func (s *Site) reachable(f fix) float64 {
	tolls := slices.Clone(s.Recent.BySession)
	for i, toll := range tolls {
		if !f.reaches(toll.Agent.String()) {
			tolls[i].Causes = slices.Clone(toll.Causes)
			for j := range toll.Causes {
				tolls[i].Causes[j].Cause = timeline.OtherResults
			}
		}
	}
	return measure(f.cause, tolls).Share
}

// loosen plans doubling a limit if, more often than not, agents went on to fetch most of what it kept out.
// It never goes past one that the user has set.
func (s *Site) loosen(decisions []state.Entry) (Step, bool) {
	type tally struct {
		all, refetched int
		sessions       map[string]bool
	}
	tallies, causes := map[string]*tally{}, map[string]timeline.Cause{}
	for _, f := range fixes() {
		for _, l := range f.limits {
			tallies[l.check], causes[l.check] = &tally{sessions: map[string]bool{}}, f.cause
		}
	}
	hooklog.EachFetched(s.query, slices.DeleteFunc(slices.Clone(decisions), func(e state.Entry) bool {
		last, _ := s.latest(causes[e.Check])
		// Of the longest outputs a client shows only a preview, which no limit would bring back whole.
		previewed := e.Action == "replace" && e.Spared < minCut
		return e.Audit || e.Source == "" || e.Spared == 0 || previewed || tallies[e.Check] == nil || e.Time.Before(s.now.Add(-span)) || e.Time.Before(last.Time)
	}), func(e state.Entry, fetched int) {
		t := tallies[e.Check]
		t.all++
		if 2*fetched >= e.Spared {
			t.refetched, t.sessions[e.Session] = t.refetched+1, true
		}
	})
	for _, f := range fixes() {
		var settings []string
		var worst *tally
		for _, l := range f.limits {
			looser := 2 * l.of(s.config)
			if own := l.of(s.own); own > 0 {
				looser = min(looser, own)
			}
			if t := tallies[l.check]; t.refetched >= minRefetched && 2*t.refetched > t.all && len(t.sessions) > 1 && looser > l.of(s.config) {
				settings, worst = append(settings, l.setting(looser)), t
			}
		}
		if settings != nil {
			return Step{
				Repair: s.change(f.cause, Loosened, 0, settings), Next: again,
				Why: fmt.Sprintf("Agents fetched what was kept out anyway, %d of %s in %s, so the limit is raised.", worst.refetched, text.Count(worst.all, "time"), text.Count(len(worst.sessions), "session")),
			}, true
		}
	}
	return Step{}, false
}
