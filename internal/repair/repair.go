// Package repair changes the hooks' limits to go after one cause of waste, and
// later measures whether that helped.
package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"enforce/internal/report"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/state"
)

const (
	// minShare is the part of the cost from which a cause is worth a repair.
	minShare = 0.02
	// minRefetched is how often what was kept out must have been fetched anyway for its limit to be loosened.
	minRefetched = 5
	// minCut is the lowest limit that output can have.
	minCut = 4 << 10
)

// Site is a project with its record and its measured waste.
type Site struct {
	Record
	// Verdicts has one for each repair that is in force, and Recent is the waste of the last 14 days.
	Verdicts []Verdict
	Recent   report.Waste

	query report.Query
	// config is what holds, and own what the user has set.
	config, own policy.Config
	now         time.Time
}

// Open measures the sessions that bear on the project's repairs.
func Open(ctx context.Context, q report.Query, record Record, project *policy.Project, now time.Time) *Site {
	standing := record.standing()
	if q.All, q.Agents, q.Since = false, nil, now.Add(-span); len(standing) > 0 && standing[0].Time.Before(q.Since) {
		q.Since = standing[0].Time
	}
	tolls := q.Waste(ctx).Tolls
	s := &Site{Record: record, Verdicts: []Verdict{}, Recent: report.AddUp(between(tolls, now.Add(-span), now)), query: q, now: now}
	s.config, s.own = project.Config, chosen(project, q.History.Getenv)
	for _, r := range standing {
		after := measure(r.Cause, slices.DeleteFunc(between(tolls, r.Time, now), func(t report.Toll) bool { return t.Partial }))
		s.Verdicts = append(s.Verdicts, Verdict{r, after, compare(r.Before, after), s.lapsed(r)})
	}
	return s
}

func (s *Site) lapsed(r Repair) bool {
	return len(r.Settings) > 0 && !slices.ContainsFunc(r.Settings, func(setting string) bool { return fixFor(r.Cause).holds(setting, s.config) })
}

// Step is what to do now, which may be nothing.
type Step struct {
	Repair *Repair `json:"repair"`
	// Why gives the reason for the repair, or for making none.
	Why  string `json:"why"`
	Next string `json:"next"`
}

// change starts a repair whose settings take the place of the cause's earlier ones with the same keys.
// One that the user has overridden is dropped, or moving it to the end of the config would bring it back.
func (s *Site) change(cause report.Cause, action Action, tier int, settings []string) *Repair {
	last, _ := s.latest(cause)
	kept := slices.DeleteFunc(slices.Clone(last.Settings), func(old string) bool {
		key, _, _ := strings.Cut(old, " ")
		return !fixFor(cause).holds(old, s.config) || slices.ContainsFunc(settings, func(setting string) bool { return strings.HasPrefix(setting, key+" ") })
	})
	return &Repair{Cause: cause, Action: action, Time: s.now, Tier: tier, Settings: append(append([]string{}, kept...), settings...), Root: last.Root, Before: measure(cause, s.Recent.Tolls)}
}

// Fix plans the repair of a cause. One that is in force is left alone, unless a stricter one is asked for.
func (s *Site) Fix(cause report.Cause, stricter bool) (Step, error) {
	f := fixFor(cause)
	last, done := s.latest(cause)
	if done = done && last.Action == Tightened && !s.lapsed(last); done && !stricter {
		return Step{Why: "The repair of " + string(cause) + " is in force.", Next: "`enforce repair " + f.name + " --stricter` goes further, and `--undo` takes it back"}, nil
	}
	after := 0
	if done {
		after = last.Tier
	}
	settings, tier := f.tighten(s.config, after)
	if settings == nil && (f.limits != nil || done) {
		return Step{}, fmt.Errorf("the config is already as strict as the repair of %s goes", cause)
	}
	step := Step{Repair: s.change(cause, Tightened, tier, settings), Why: f.does, Next: fmt.Sprintf("after %d more sessions, see whether it helped with `enforce repair`", minSessions)}
	if before := step.Repair.Before; before.Sessions < minSessions {
		step.Next = fmt.Sprintf("judge it yourself with `enforce receipt`; a verdict needs %d sessions in the 14 days before, and there were %d", minSessions, before.Sessions)
	} else if s.reachable(f) == 0 && before.Share > 0 {
		step.Why += " But this waste was in agents whose hooks cannot do that."
	}
	return step, nil
}

// Undo plans taking back all that was done about a cause, or with "" about the one that was repaired last.
func (s *Site) Undo(cause report.Cause) (Step, error) {
	for _, r := range slices.Backward(s.standing()) {
		if cause == "" || r.Cause == cause {
			return s.undo(r.Cause), nil
		}
	}
	// A teammate's repair is in the config and not in the record.
	if cause != "" && slices.ContainsFunc(fixFor(cause).limits, func(l limit) bool { return l.of(s.config) != s.unrepaired(l) }) {
		return s.undo(cause), nil
	}
	return Step{}, errors.New(strings.TrimSuffix("there is no repair in force of "+string(cause), " of "))
}

func (s *Site) undo(cause report.Cause) Step {
	undone := &Repair{Cause: cause, Action: Undone, Time: s.now, Settings: []string{}}
	return Step{undone, "The repair of " + string(cause) + " is taken back, and `enforce repair auto` will not make it again.", "see what else is wasted with `enforce repair`"}
}

// unrepaired returns what a limit would be without any repair.
func (s *Site) unrepaired(l limit) int {
	if own := l.of(s.own); own != unset {
		return own
	}
	return l.of(policy.DefaultConfig())
}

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
	most := minShare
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
		return Step{Why: fmt.Sprintf("No cause that is left, and that a limit can reach, has %.0f%% of the cost.", 100*minShare), Next: "look for what recurs with `enforce friction`"}
	}
	return best
}

const again = "work as usual, then run `enforce repair auto` again"

// follow plans what comes after the latest repair, unless that is settled.
func (s *Site) follow(v Verdict) (Step, bool) {
	f := fixFor(v.Cause)
	switch {
	case v.Action == Loosened || v.Lapsed || v.Outcome == Improved || v.Before.Sessions < minSessions || f.limits == nil,
		v.After.Sessions >= minSessions && v.After.Share < minShare:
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
	tolls := slices.Clone(s.Recent.Tolls)
	for i, toll := range tolls {
		if !f.reaches(toll.Agent) {
			tolls[i].Causes = slices.Clone(toll.Causes)
			for j := range toll.Causes {
				tolls[i].Causes[j].Cause = report.Results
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
	tallies, causes := map[string]*tally{}, map[string]report.Cause{}
	for _, f := range fixes() {
		for _, l := range f.limits {
			tallies[l.check], causes[l.check] = &tally{sessions: map[string]bool{}}, f.cause
		}
	}
	s.query.Fetches(slices.DeleteFunc(slices.Clone(decisions), func(e state.Entry) bool {
		last, _ := s.latest(causes[e.Check])
		// Of the longest outputs a client shows only a preview, which no limit would bring back whole.
		previewed := e.Action == "replace" && e.Spared < minCut
		return e.Audit || e.Source == "" || e.Spared == 0 || previewed || tallies[e.Check] == nil || e.Time.Before(s.now.Add(-span)) || e.Time.Before(last.Time)
	}), func(e state.Entry, fetched int) {
		t := tallies[e.Check]
		if t.all++; 2*fetched >= e.Spared {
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
