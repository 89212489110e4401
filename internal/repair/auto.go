package repair

import (
	"fmt"
	"slices"

	"enforce/internal/report/spend"
	"enforce/internal/session/timeline"
	"enforce/internal/text"
	"enforce/state"
)

// Auto plans the one next step. It changes one thing at a time, so that each verdict is of one change.
func (p *Planner) Auto(decisions []state.LogEntry) Step {
	if step, ok := p.loosen(decisions); ok {
		return step
	}
	if len(p.Verdicts) > 0 {
		if step, ok := p.followUp(p.Verdicts[len(p.Verdicts)-1]); ok {
			return step
		}
	}
	if p.Recent.Sessions < minSessions {
		const why = "Waiting: a repair needs %d sessions in the last 14 days to be judged against, and there were %d."
		return Step{Why: fmt.Sprintf(why, minSessions, p.Recent.Sessions), Next: nextRunAuto}
	}
	var best Step
	most := spend.MinShare
	for _, f := range fixes() {
		if _, tried := p.latest(f.cause); tried || f.limits == nil || f.switchedOff(p.userConfig) {
			continue
		}
		share := p.reachableShare(f)
		if share < most {
			continue
		}
		if step, err := p.Fix(f.cause, false); err == nil {
			best, most = step, share
			best.Why = fmt.Sprintf("The costliest cause left is %s, with %.1f%% of the cost. %s",
				f.cause, 100*step.Repair.Before.Share, step.Why)
		}
	}
	if best.Repair == nil {
		why := fmt.Sprintf("No cause that is left, and that a limit can reach, has %.0f%% of the cost.", 100*spend.MinShare)
		return Step{Why: why, Next: "look for what recurs with `enforce friction`"}
	}
	return best
}

const nextRunAuto = "work as usual, then run `enforce repair auto` again"

// followUp plans what comes after the latest repair, unless that is settled.
func (p *Planner) followUp(v Verdict) (Step, bool) {
	f := fixFor(v.Cause)
	if v.isSettled() || f.limits == nil {
		return Step{}, false
	}
	if v.Outcome == TooFew {
		return Step{Why: fmt.Sprintf("Waiting: the repair of %s has had %s. A verdict needs %d, or up to %d if they differ much.",
			v.Cause, text.Count(v.After.Sessions, "session"), minSessions, enoughSessions), Next: nextRunAuto}, true
	}
	if step, err := p.Fix(v.Cause, true); err == nil && !f.switchedOff(p.userConfig) {
		step.Why = "The repair of " + string(v.Cause) + " did not help, so this is one tier stricter. " + step.Why
		return step, true
	}
	return Step{
		Why:  "Holding for you: the strictest repair of " + string(v.Cause) + " did not help.",
		Next: "take it back with `enforce repair " + f.name + " --undo`, or keep it and name another cause",
	}, true
}

// isSettled reports whether a repair needs no next step: it worked, is gone, or can never be judged.
func (v Verdict) isSettled() bool {
	if v.Action == Loosened || v.Lapsed || v.Outcome == Improved {
		return true
	}
	negligibleNow := v.After.Sessions >= minSessions && v.After.Share < spend.MinShare
	return negligibleNow || v.Before.Sessions < minSessions
}

// reachableShare returns the part of the recent cost that a cause had in the agents that its fix affects.
func (p *Planner) reachableShare(f causeFix) float64 {
	sessions := slices.Clone(p.Recent.BySession)
	for i, session := range sessions {
		if !f.reaches(session.Agent.String()) {
			sessions[i].Causes = slices.Clone(session.Causes)
			for j := range session.Causes {
				sessions[i].Causes[j].Cause = timeline.OtherResults
			}
		}
	}
	return measure(f.cause, sessions).Share
}
