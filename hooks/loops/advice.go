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

func adviseOnFailure(history *state.Loops, f *state.Failure, env *event.Env) event.Decision {
	c := env.Project.Config
	if f.Streak == c.LoopAdvise {
		return advise(history, f.Call, f.Label, "`"+f.Label+"` has failed "+privacy.Sprintf("%d", f.Streak)+" times with the same error and nothing changed in between: "+f.Line,
			"Running it again will not help. Find the cause, or change your approach.")
	}
	if f.Rounds > c.LoopAdvise && history.Advised.Add(mix(f.Call, f.Gist)) {
		return advise(history, f.Call, f.Label, "`"+f.Label+"` has given the same error after each of "+privacy.Sprintf("%d", f.Rounds-1)+" rounds of edits: "+f.Line,
			"The edits are not reaching the cause. Check your assumptions, or change your approach.")
	}
	calls := 0
	for _, other := range history.Failures {
		if other.Gist == f.Gist && !other.Stale {
			calls++
		}
	}
	if f.Gist != 0 && !f.Stale && calls >= c.LoopAdvise && history.Advised.Add(f.Gist) {
		return advise(history, f.Call, f.Label, privacy.Sprintf("%d", calls)+" different calls, the last `"+f.Label+"`, have failed with the same error: "+f.Line,
			"Varying the call is not helping. Find the cause, or change your approach.")
	}
	return event.Decision{}
}

func adviseOnCycle(history *state.Loops, e *event.Event, env *event.Env) event.Decision {
	for period := 2; period*cycles <= len(history.Trail); period++ {
		run := keep(history.Trail, period*cycles)
		if !slices.Equal(run[period:], run[:len(run)-period]) || slices.Min(run) == slices.Max(run) {
			continue
		}
		var id uint64 // a sum, so that it is the same from wherever the cycle is entered
		for _, step := range run[:period] {
			id += step
		}
		// A failing call in the cycle may have had its advice already.
		advised := slices.ContainsFunc(history.Failures, func(f state.Failure) bool {
			return f.Streak >= env.Project.Config.LoopAdvise && slices.Contains(run, mix(f.Call, f.Error))
		})
		if !history.Advised.Add(id) || advised {
			break
		}
		label := env.Label(e)
		return advise(history, id, label, "the same "+privacy.Sprintf("%d", period)+" calls, ending with `"+label+"`, have been repeated "+privacy.Sprintf("%d", cycles)+" times with the same results.",
			"You are going in a circle. Change your approach.")
	}
	return event.Decision{}
}

func advise(history *state.Loops, call uint64, subject, fact privacy.Text, next string) event.Decision {
	history.Looped = slices.DeleteFunc(history.Looped, func(l state.Loop) bool { return l.Call == call })
	history.Looped = keep(append(history.Looped, state.Loop{Call: call, Text: fact}), maxLooped)
	return event.Decision{Check: name, Subject: subject, Summary: fact.String(), Advice: "enforce: " + fact.String() + "\n" + next}
}
