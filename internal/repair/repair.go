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

// Planner chooses repairs for a project, from its record and its measured waste.
type Planner struct {
	Record
	// Verdicts has one for each repair that is in force, and Recent is the waste of the last 14 days.
	Verdicts []Verdict
	Recent   spend.Waste

	query report.Query
	// config is what holds, and userConfig what the user has set.
	config, userConfig policy.Config
	now                time.Time
}

// NewPlanner measures the sessions that bear on the project's repairs.
func NewPlanner(q report.Query, record Record, project *policy.Project, now time.Time) *Planner {
	standing := record.standing()
	q.All = false
	q.Agents = nil
	q.Since = now.Add(-baselineSpan)
	if len(standing) > 0 && standing[0].Time.Before(q.Since) {
		q.Since = standing[0].Time
	}
	sessions := spend.NewWaste(q).BySession
	p := &Planner{Record: record, Verdicts: []Verdict{}, query: q, now: now}
	p.Recent = spend.SumWaste(sessionsBetween(sessions, now.Add(-baselineSpan), now))
	p.config = project.Config
	p.userConfig = userLimits(project, q.History.Getenv)
	for _, r := range standing {
		since := slices.DeleteFunc(sessionsBetween(sessions, r.Time, now), func(c spend.SessionCost) bool { return c.Partial })
		after := measure(r.Cause, since)
		p.Verdicts = append(p.Verdicts, Verdict{r, after, compare(r.Before, after), p.lapsed(r)})
	}
	return p
}

// CurrentVerdicts returns one for each of the project's repairs that is in force.
func CurrentVerdicts(q report.Query, project *policy.Project, now time.Time) ([]Verdict, error) {
	record, err := Load(project.StateDir)
	if err != nil || len(record.Repairs) == 0 {
		return []Verdict{}, err
	}
	return NewPlanner(q, record, project, now).Verdicts, nil
}

// lapsed reports whether all of a repair's settings have been removed or overridden.
func (p *Planner) lapsed(r Repair) bool {
	holds := func(setting string) bool { return fixFor(r.Cause).holds(setting, p.config) }
	return len(r.Settings) > 0 && !slices.ContainsFunc(r.Settings, holds)
}

// Step is what to do now, which may be nothing.
type Step struct {
	Repair *Repair `json:"repair"`
	// Why gives the reason for the repair, or for making none.
	Why  string `json:"why"`
	Next string `json:"next"`
}

// newRepair starts a repair whose settings take the place of the cause's earlier ones with the same keys.
// One that the user has overridden is dropped, or moving it to the end of the config would bring it back.
func (p *Planner) newRepair(cause timeline.Cause, action Action, tier int, settings []string) *Repair {
	last, _ := p.latest(cause)
	kept := slices.DeleteFunc(slices.Clone(last.Settings), func(old string) bool {
		replaced := slices.ContainsFunc(settings, func(setting string) bool { return keyOf(setting) == keyOf(old) })
		return replaced || !fixFor(cause).holds(old, p.config)
	})
	return &Repair{
		Cause: cause, Action: action, Time: p.now, Tier: tier, Root: last.Root,
		Settings: append(append([]string{}, kept...), settings...), Before: measure(cause, p.Recent.BySession),
	}
}

// Fix plans the repair of a cause. One that is in force is left alone, unless a stricter one is asked for.
func (p *Planner) Fix(cause timeline.Cause, stricter bool) (Step, error) {
	f := fixFor(cause)
	last, done := p.latest(cause)
	done = done && last.Action == Tightened && !p.lapsed(last)
	if done && !stricter {
		next := "`enforce repair " + f.name + " --stricter` goes further, and `--undo` takes it back"
		return Step{Why: "The repair of " + string(cause) + " is in force.", Next: next}, nil
	}
	after := 0
	if done {
		after = last.Tier
	}
	settings, tier := f.tighten(p.config, after)
	if settings == nil && (f.limits != nil || done) {
		return Step{}, fmt.Errorf("the config is already as strict as the repair of %s goes", cause)
	}
	step := Step{Repair: p.newRepair(cause, Tightened, tier, settings), Why: f.description}
	step.Next = fmt.Sprintf("after %d more sessions, see whether it helped with `enforce repair`", minSessions)
	if before := step.Repair.Before; before.Sessions < minSessions {
		step.Next = fmt.Sprintf("judge it yourself with `enforce receipt`; a verdict needs %d sessions in the 14 days before, and there were %d",
			minSessions, before.Sessions)
	} else if p.reachableShare(f) == 0 && before.Share > 0 {
		step.Why += " But this waste was in agents whose hooks cannot do that."
	}
	return step, nil
}

// Undo plans taking back all that was done about a cause, or with "" about the one that was repaired last.
func (p *Planner) Undo(cause timeline.Cause) (Step, error) {
	for _, r := range slices.Backward(p.standing()) {
		if cause == "" || r.Cause == cause {
			return p.undo(r.Cause), nil
		}
	}
	// A teammate's repair is in the config and not in the record.
	if cause != "" && slices.ContainsFunc(fixFor(cause).limits, func(l configLimit) bool { return l.valueIn(p.config) != p.unrepaired(l) }) {
		return p.undo(cause), nil
	}
	return Step{}, errors.New(strings.TrimSuffix("there is no repair in force of "+string(cause), " of "))
}

func (p *Planner) undo(cause timeline.Cause) Step {
	undone := &Repair{Cause: cause, Action: Undone, Time: p.now, Settings: []string{}}
	why := "The repair of " + string(cause) + " is taken back, and `enforce repair auto` will not make it again."
	return Step{Repair: undone, Why: why, Next: "see what else is wasted with `enforce repair`"}
}

// unrepaired returns what a limit would be without any repair.
func (p *Planner) unrepaired(l configLimit) int {
	if own := l.valueIn(p.userConfig); own != unset {
		return own
	}
	return l.valueIn(policy.DefaultConfig())
}
