package loops

import (
	"slices"

	"enforce/hooks/event"
	"enforce/internal/privacy"
	"enforce/state"
)

const (
	// A cycle is 2 to maxPeriod calls that come round this many times.
	maxPeriod = 4
	cycles    = 3
)

func adviseOnFailure(history *state.LoopHistory, f *state.CallFailure, env *event.Env) event.Decision {
	c := env.Project.Config
	if f.Streak == c.LoopAdvise {
		fact := privacy.Sprintf("`%s` has failed %d times with the same error and nothing changed in between: %s", f.Label, f.Streak, f.KeyLine)
		return advise(history, f.Call, f.Label, fact, "Running it again will not help. Find the cause, or change your approach.")
	}
	if f.Rounds > c.LoopAdvise && history.Advised.Add(combineHashes(f.Call, f.KeyLineHash)) {
		fact := privacy.Sprintf("`%s` has given the same error after each of %d rounds of edits: %s", f.Label, f.Rounds-1, f.KeyLine)
		return advise(history, f.Call, f.Label, fact, "The edits are not reaching the cause. Check your assumptions, or change your approach.")
	}
	calls := 0
	for _, other := range history.Failures {
		if other.KeyLineHash == f.KeyLineHash && !other.Stale {
			calls++
		}
	}
	if f.KeyLineHash != 0 && !f.Stale && calls >= c.LoopAdvise && history.Advised.Add(f.KeyLineHash) {
		fact := privacy.Sprintf("%d different calls, the last `%s`, have failed with the same error: %s", calls, f.Label, f.KeyLine)
		return advise(history, f.Call, f.Label, fact, "Varying the call is not helping. Find the cause, or change your approach.")
	}
	return event.Decision{}
}

func adviseOnCycle(history *state.LoopHistory, e *event.Event, env *event.Env) event.Decision {
	for period := 2; period*cycles <= len(history.RecentCalls); period++ {
		run := lastN(history.RecentCalls, period*cycles)
		if !slices.Equal(run[period:], run[:len(run)-period]) || slices.Min(run) == slices.Max(run) {
			continue
		}
		var id uint64 // a sum, so that it is the same from wherever the cycle is entered
		for _, step := range run[:period] {
			id += step
		}
		// A failing call in the cycle may have had its advice already.
		advised := slices.ContainsFunc(history.Failures, func(f state.CallFailure) bool {
			return f.Streak >= env.Project.Config.LoopAdvise && slices.Contains(run, combineHashes(f.Call, f.ErrorHash))
		})
		isNew := history.Advised.Add(id)
		if !isNew || advised {
			break
		}
		label := env.Label(e)
		fact := privacy.Sprintf("the same %d calls, ending with `%s`, have been repeated %d times with the same results.", period, label, cycles)
		return advise(history, id, label, fact, "You are going in a circle. Change your approach.")
	}
	return event.Decision{}
}

func advise(history *state.LoopHistory, call uint64, subject, fact privacy.Text, next string) event.Decision {
	history.AdvisedLoops = slices.DeleteFunc(history.AdvisedLoops, func(l state.AdvisedLoop) bool { return l.Call == call })
	history.AdvisedLoops = lastN(append(history.AdvisedLoops, state.AdvisedLoop{Call: call, Text: fact}), maxAdvisedLoops)
	return event.Decision{Check: checkName, Subject: subject, Summary: fact.String(), Advice: "enforce: " + fact.String() + "\n" + next}
}
