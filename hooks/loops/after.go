package loops

import (
	"cmp"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/failure"
	"enforce/internal/privacy"
	"enforce/internal/tool"
	"enforce/state"
)

const (
	maxFailures     = 16
	maxAdvisedLoops = 5
	maxLine         = 160
	// maxOutput is how much of each end of an output is compared.
	maxOutput = 16 << 10
)

// After records how a call ended, and advises if it is part of a loop.
// Compaction needs the record too, so it is kept even with the guard switched off.
func After(e *event.Event, env *event.Env) event.Decision {
	if e.Thread.Session == "" || e.Call.Action == tool.Plan {
		return event.Decision{}
	}
	outcome := outcomeOf(e, env) // this takes time, so it comes before the state is locked
	earlier := recordRejectedEdits(outcome, e, env)
	d := recordOutcome(outcome, e, env)
	if earlier.Advice == "" {
		return d
	}
	earlier.Merge(d)
	return earlier
}

// callOutcome is how a call ended.
type callOutcome struct {
	call   callSummary
	failed bool
	// failure has only its ErrorHash if the call did not fail, and that then hashes the output.
	failure state.CallFailure
}

func outcomeOf(e *event.Event, env *event.Env) callOutcome {
	outcome := callOutcome{call: summarize(e, env), failed: e.Failed() && !e.Result.Unfinished}
	if outcome.failed {
		outcome.failure = failureOf(outcome.call, e, env)
	} else {
		outcome.failure.ErrorHash = hash(headAndTail(e.Result.Output))
	}
	return outcome
}

func recordOutcome(outcome callOutcome, e *event.Event, env *event.Env) event.Decision {
	call := outcome.call
	history := env.State.Loops(e.Thread)
	if isNewPrompt(history, e) {
		resetCounts(history, e)
	}
	if !outcome.failed && call.trimmed && env.Project.Config.HiddenFailures {
		outcome = withKnownError(outcome, history, e, env)
	}
	if call.edits {
		recordEdit(e, env)
	}
	// A failed run is no change, but an earlier step of the same command may have been.
	if call.waits || !outcome.failed && call.effects > 0 || call.effects > 1 {
		endStreaks(history, call)
	}
	history.RecentCalls = lastN(append(history.RecentCalls, combineHashes(call.id, outcome.failure.ErrorHash)), maxPeriod*cycles)
	if call.waits {
		history.RecentCalls = nil
	}

	var d event.Decision
	if outcome.failed {
		d = adviseOnFailure(history, recordFailure(history, outcome.failure, call, e, env), env)
	} else if !e.Result.Unfinished {
		forgetFailures(history, call)
	}
	if d.Advice == "" {
		d = adviseOnCycle(history, e, env)
	}
	if !env.Project.Config.Loops {
		return event.Decision{}
	}
	return d
}

// withKnownError makes a failure of a piped call whose output is the error that it gave before. That needs no runner's wording.
func withKnownError(outcome callOutcome, history *state.LoopHistory, e *event.Event, env *event.Env) callOutcome {
	i := indexOfFailure(history, outcome.call.id)
	if i < 0 {
		return outcome
	}
	again := failureOf(outcome.call, e, env)
	if again.KeyLineHash != 0 && again.ErrorHash == history.Failures[i].ErrorHash {
		outcome.failure, outcome.failed = again, true
	}
	return outcome
}

func recordEdit(e *event.Event, env *event.Env) {
	last := env.State.LastEdit()
	if e.Time.After(last.At) || last.At.Sub(e.Time) > maxReordering {
		*last = state.LastEdit{At: e.Time, By: e.Thread.Key()}
	}
}

// endStreaks is for a call that may have changed something. Only a wait ends the call's own streak.
func endStreaks(history *state.LoopHistory, call callSummary) {
	for i := range history.Failures {
		if f := &history.Failures[i]; f.Call != call.id || call.waits {
			f.Streak = 0
		}
	}
}

func failureOf(call callSummary, e *event.Event, env *event.Env) state.CallFailure {
	output := headAndTail(e.Result.Output)
	line := e.KeyErrorLine(output)
	trimmed := strings.TrimRight(output, " \r\n")
	f := state.CallFailure{
		Call: call.id, TrimHash: call.trim, Label: env.Label(e), KeyLine: env.Scrubber().Line(withoutPrivateQuote(line, e, env), maxLine),
		ErrorHash: cmp.Or(failure.Fingerprint(output), uint64(e.Result.ExitCode)), KeyLineHash: failure.Fingerprint(line),
		LastLineHash: failure.Fingerprint(trimmed[strings.LastIndexByte(trimmed, '\n')+1:]),
		Began:        e.Time.Add(-e.Result.Duration), At: e.Time, Streak: 1, Rounds: 1,
		ReadOnly: call.effects == 0, ErrorUnseen: e.Result.Cut || call.trimmed && failure.FailedWithoutCause(output),
	}
	if len(call.steps) > 0 {
		f.Step = call.steps[0]
	}
	if f.KeyLine == "" {
		f.KeyLine = privacy.Sprintf("exit code %d and no output", e.Result.ExitCode)
	}
	return f
}

func headAndTail(output string) string {
	if len(output) <= 2*maxOutput {
		return output
	}
	return output[:maxOutput] + "\n" + output[len(output)-maxOutput:]
}

// SameError reports whether two failures of one call are the same. It allows
// for a different "| tail", which shows a different part of one error.
func SameError(a, b *state.CallFailure) bool {
	return a.ErrorHash == b.ErrorHash || a.TrimHash != b.TrimHash && (a.KeyLineHash == b.KeyLineHash || a.LastLineHash == b.LastLineHash)
}

// recordFailure makes now the call's latest failure, carrying the counts on if it is the same one.
func recordFailure(history *state.LoopHistory, now state.CallFailure, call callSummary, e *event.Event, env *event.Env) *state.CallFailure {
	if i := indexOfFailure(history, now.Call); i >= 0 {
		if before := &history.Failures[i]; SameError(before, &now) && !call.waits {
			now.Rounds = max(before.Rounds, 1)
			if editedSince(before, e, env) && !before.Stale {
				now.Rounds++
			}
			if !changedSince(before, now.Began, e, env) {
				now.Streak += before.Streak
			}
		}
		history.Failures = slices.Delete(history.Failures, i, i+1)
	}
	now.Stale = call.waits // polling is no sign of a loop
	// To make room, an older call that was read-only is dropped first.
	if len(history.Failures) >= maxFailures {
		i := max(slices.IndexFunc(history.Failures[:maxFailures-4], func(f state.CallFailure) bool { return f.ReadOnly }), 0)
		history.Failures = slices.Delete(history.Failures, i, i+1)
	}
	history.Failures = append(history.Failures, now)
	return &history.Failures[len(history.Failures)-1]
}

// forgetFailures drops what is known against a call that has now succeeded. An edit that works ends a run of rejected ones.
func forgetFailures(history *state.LoopHistory, call callSummary) {
	history.Failures = slices.DeleteFunc(history.Failures, func(f state.CallFailure) bool {
		return f.Call == call.id || slices.Contains(call.steps, f.Step) || f.Rejected && call.edits
	})
	history.AdvisedLoops = slices.DeleteFunc(history.AdvisedLoops, func(l state.AdvisedLoop) bool { return l.Call == call.id })
}

// lastN returns the last n items.
func lastN[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }
