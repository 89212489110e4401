// Package compaction carries the essentials of a conversation across its summary.
package compaction

import (
	"slices"
	"time"

	"enforce/hooks/event"
	"enforce/hooks/notes"
	"enforce/internal/failure"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/state"
)

const checkName = "compaction"

const longestCompaction = 10 * time.Minute

// Save stores the thread's snapshot and tells the summariser what to keep.
func Save(e *event.Event, env *event.Env) event.Decision {
	if !env.Project.Config.Compaction || e.Thread.Session == "" {
		return event.Decision{}
	}
	snapshot := env.Scrubber().Scrub(render(gatherFacts(e, env)))
	*env.State.Snapshot(e.Thread) = state.CompactionSnapshot{Text: snapshot, At: e.Time}
	return event.Decision{ // the log gets one line for a compaction, from Restore
		Advice: "Keep word for word: the user's requests and constraints, paths of changed files, and errors that are not fixed yet. " +
			"Say which approaches failed. Leave out file contents and logs.",
	}
}

// Restore hands the snapshot back after a compaction.
func Restore(e *event.Event, env *event.Env) event.Decision {
	if e.Start != event.Compacted || !env.Project.Config.Compaction || e.Thread.Session == "" {
		return event.Decision{}
	}
	saved := env.State.Snapshot(e.Thread)
	snapshot := saved.Text.String()
	// If Save has failed, what is there is from an earlier compaction.
	if snapshot == "" || e.Time.Sub(saved.At) > longestCompaction || env.State.FaultSince(saved.At) {
		snapshot = render(gatherFacts(e, env))
	}
	return restoreDecision(snapshot)
}

// Resume is [Restore] for a client that runs no hook after a compaction. The snapshot goes with the next result or prompt.
func Resume(e *event.Event, env *event.Env) event.Decision {
	canInject := e.Kind != event.Prompt || env.Client.Can(event.InjectsWithPrompt, e)
	if env.Client.Can(event.InjectsAfterCompaction, e) || !canInject || !env.Project.Config.Compaction || e.Thread.Session == "" {
		return event.Decision{}
	}
	saved := env.State.Snapshot(e.Thread)
	snapshot := saved.Text.String()
	*saved = state.CompactionSnapshot{}
	if env.Client.Compacted(env.Files, e, &env.State.Usage(e.Thread).LogPositions) {
		snapshot = render(recordedFacts(e, env))
	}
	if snapshot == "" {
		return event.Decision{}
	}
	d := restoreDecision(snapshot)
	d.NeedsState = true
	return d
}

func restoreDecision(snapshot string) event.Decision {
	return event.Decision{Check: checkName, Summary: "restored a snapshot of " + text.Count(len(snapshot), "byte"), Advice: snapshot}
}

// snapshotFacts is all that a snapshot can hold, each list oldest first.
type snapshotFacts struct {
	state.Notes
	failing, looped []string
}

// recordedFacts returns what the hooks themselves have noted.
func recordedFacts(e *event.Event, env *event.Env) snapshotFacts {
	f := snapshotFacts{Notes: *env.State.Notes(e.Thread)}
	history := env.State.Loops(e.Thread)
	for _, failed := range slices.Backward(history.Failures) {
		if !failed.ReadOnly && !failed.Rejected && len(f.failing) < maxFailing {
			f.failing = slices.Insert(f.failing, 0, describeFailure(failed.Label, failed.KeyLine, env.State.LastEdit().At.After(failed.At)))
		}
	}
	for _, loop := range history.AdvisedLoops {
		f.looped = append(f.looped, loop.Text.String())
	}
	return f
}

// gatherFacts takes the hooks' own record, and fills in from the transcript what they may have missed:
// the time before they were installed, the session that this one forks, a subagent's instructions.
func gatherFacts(e *event.Event, env *event.Env) snapshotFacts {
	f := recordedFacts(e, env)
	own := f.Notes
	history := env.State.Loops(e.Thread)
	if own.FromStart && len(own.Requests) > 0 {
		return f
	}
	sawCalls := len(history.RecentCalls)+len(history.Failures) > 0
	env.State.Unlock()

	past := factsInTranscript(e, env)
	f.Requests = nil
	for _, request := range mergeByTime(past.Requests, own.Requests) {
		f.Requests = notes.AddRequest(f.Requests, request)
	}
	f.Constraints = mergeByTime(past.Constraints, own.Constraints)
	f.Files = mergeByTime(past.Files, own.Files)
	if !own.Planned {
		f.Todos = past.Todos
	}
	if !sawCalls {
		f.failing = past.failing
	}
	return f
}

// mergeByTime merges the transcript's facts with the hooks' own, which may be the same or newer.
func mergeByTime(past, own []state.Note) []state.Note {
	all := slices.Clone(past)
	for _, fact := range own {
		if !slices.ContainsFunc(past, func(p state.Note) bool { return p.Text == fact.Text }) {
			all = append(all, fact)
		}
	}
	slices.SortStableFunc(all, func(a, b state.Note) int { return a.At.Compare(b.At) })
	return all
}

// factsInTranscript takes notes on the transcript, as the hooks would have.
func factsInTranscript(e *event.Event, env *event.Env) snapshotFacts {
	env.Scrubber() // opened before the copy, which then shares it
	scratch := *env
	scratch.State = state.Open("", e.Time, 0)
	type failedRun struct{ command, output string }
	var failed []failedRun
	for past := range env.Client.Past(env.Files, e) {
		if past.Call.Action != tool.Shell {
			notes.Take(past, &scratch)
			continue
		}
		failed = slices.DeleteFunc(failed, func(r failedRun) bool { return r.command == past.Call.Command })
		if past.Result.ExitCode != 0 {
			failed = append(failed[max(len(failed)-maxFailing+1, 0):], failedRun{past.Call.Command, past.Result.Output})
		}
	}
	f := snapshotFacts{Notes: *scratch.State.Notes(e.Thread)}
	for _, r := range failed {
		call := &event.Event{Dir: e.Dir, Call: tool.Call{Action: tool.Shell, Command: r.command}}
		if len(scratch.Script(call).Mutating) > 0 {
			f.failing = append(f.failing, describeFailure(env.Label(call), env.Scrubber().Line(failure.KeyErrorLine(r.output), 160), false))
		}
	}
	return f
}

func describeFailure(call, line privacy.Text, editedSince bool) string {
	if editedSince {
		return "`" + call.String() + "` (not rerun since the last edit): " + line.String()
	}
	return "`" + call.String() + "`: " + line.String()
}
