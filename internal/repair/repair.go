// Package repair changes the hooks' limits to go after one cause of waste, and
// later measures whether that helped.
package repair

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"enforce/internal/report"
	"enforce/internal/report/spend"
	"enforce/internal/session/timeline"
	"enforce/policy"
)

// Site is a project with its record and its measured waste.
type Site struct {
	Record
	// Verdicts has one for each repair that is in force, and Recent is the waste of the last 14 days.
	Verdicts []Verdict
	Recent   spend.Waste

	query report.Query
	// config is what holds, and own what the user has set.
	config, own policy.Config
	now         time.Time
}

// Open measures the sessions that bear on the project's repairs.
func Open(q report.Query, record Record, project *policy.Project, now time.Time) *Site {
	standing := record.standing()
	q.All, q.Agents, q.Since = false, nil, now.Add(-span)
	if len(standing) > 0 && standing[0].Time.Before(q.Since) {
		q.Since = standing[0].Time
	}
	tolls := spend.NewWaste(q).BySession
	s := &Site{Record: record, Verdicts: []Verdict{}, Recent: spend.SumWaste(between(tolls, now.Add(-span), now)), query: q, now: now}
	s.config, s.own = project.Config, chosen(project, q.History.Getenv)
	for _, r := range standing {
		after := measure(r.Cause, slices.DeleteFunc(between(tolls, r.Time, now), func(t spend.SessionCost) bool { return t.Partial }))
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
func (s *Site) change(cause timeline.Cause, action Action, tier int, settings []string) *Repair {
	last, _ := s.latest(cause)
	kept := slices.DeleteFunc(slices.Clone(last.Settings), func(old string) bool {
		key, _, _ := strings.Cut(old, " ")
		return !fixFor(cause).holds(old, s.config) || slices.ContainsFunc(settings, func(setting string) bool { return strings.HasPrefix(setting, key+" ") })
	})
	return &Repair{Cause: cause, Action: action, Time: s.now, Tier: tier, Settings: append(append([]string{}, kept...), settings...), Root: last.Root, Before: measure(cause, s.Recent.BySession)}
}

// Fix plans the repair of a cause. One that is in force is left alone, unless a stricter one is asked for.
func (s *Site) Fix(cause timeline.Cause, stricter bool) (Step, error) {
	f := fixFor(cause)
	last, done := s.latest(cause)
	done = done && last.Action == Tightened && !s.lapsed(last)
	if done && !stricter {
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
func (s *Site) Undo(cause timeline.Cause) (Step, error) {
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

func (s *Site) undo(cause timeline.Cause) Step {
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
