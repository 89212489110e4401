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

const name = "compaction"

const longestCompaction = 10 * time.Minute

// Save stores the thread's snapshot and tells the summariser what to keep.
func Save(e *event.Event, env *event.Env) event.Decision {
	if !env.Project.Config.Compaction || e.Thread.Session == "" {
		return event.Decision{}
	}
	snapshot := env.Scrubber().Scrub(render(gather(e, env)))
	*env.State.Snapshot(e.Thread) = state.Snapshot{Text: snapshot, At: e.Time}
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
		snapshot = render(gather(e, env))
	}
	return restored(snapshot)
}

// Resume is [Restore] for a client that runs no hook after a compaction. The snapshot goes with the next result or prompt.
func Resume(e *event.Event, env *event.Env) event.Decision {
	if env.Client.Can(event.Restore, e) || e.Kind == event.Prompt && !env.Client.Can(event.Preface, e) || !env.Project.Config.Compaction || e.Thread.Session == "" {
		return event.Decision{}
	}
	saved := env.State.Snapshot(e.Thread)
	snapshot := saved.Text.String()
	*saved = (state.Snapshot{})
	if env.Client.Compacted(env.Files, e, &env.State.Gauge(e.Thread).Marks) {
		snapshot = render(recorded(e, env))
	}
	if snapshot == "" {
		return event.Decision{}
	}
	d := restored(snapshot)
	d.NeedsState = true
	return d
}

func restored(snapshot string) event.Decision {
	return event.Decision{Check: name, Summary: "restored a snapshot of " + text.Count(len(snapshot), "byte"), Advice: snapshot}
}

// facts is all that a snapshot can hold, each list oldest first.
type facts struct {
	state.Notes
	failing, looped []string
}

// recorded returns what the hooks themselves have noted.
func recorded(e *event.Event, env *event.Env) facts {
	f, history := facts{Notes: *env.State.Notes(e.Thread)}, env.State.Loops(e.Thread)
	for _, failed := range slices.Backward(history.Failures) {
		if !failed.Looking && !failed.Rejected && len(f.failing) < maxFailing {
			f.failing = slices.Insert(f.failing, 0, describe(failed.Label, failed.Line, env.State.LastEdit().At.After(failed.At)))
		}
	}
	for _, loop := range history.Looped {
		f.looped = append(f.looped, loop.Text.String())
	}
	return f
}

// gather takes the hooks' own record, and fills in from the transcript what they may have missed:
// the time before they were installed, the session that this one forks, a subagent's instructions.
func gather(e *event.Event, env *event.Env) facts {
	f := recorded(e, env)
	own, history := f.Notes, env.State.Loops(e.Thread)
	if own.FromStart && len(own.Requests) > 0 {
		return f
	}
	sawCalls := len(history.Trail)+len(history.Failures) > 0
	env.State.Unlock()

	past := replay(e, env)
	f.Requests = nil
	for _, request := range inOrder(past.Requests, own.Requests) {
		f.Requests = notes.AddRequest(f.Requests, request)
	}
	f.Constraints, f.Files = inOrder(past.Constraints, own.Constraints), inOrder(past.Files, own.Files)
	if !own.Planned {
		f.Todos = past.Todos
	}
	if !sawCalls {
		f.failing = past.failing
	}
	return f
}

// inOrder merges the transcript's facts with the hooks' own, which may be the same or newer.
func inOrder(past, own []state.Fact) []state.Fact {
	all := slices.Clone(past)
	for _, fact := range own {
		if !slices.ContainsFunc(past, func(p state.Fact) bool { return p.Text == fact.Text }) {
			all = append(all, fact)
		}
	}
	slices.SortStableFunc(all, func(a, b state.Fact) int { return a.At.Compare(b.At) })
	return all
}

// replay takes notes on the transcript, as the hooks would have.
func replay(e *event.Event, env *event.Env) facts {
	env.Scrubber() // opened before the copy, which then shares it
	scratch := *env
	scratch.State = state.Open("", e.Time, 0)
	type run struct{ command, output string }
	var failed []run
	for past := range env.Client.Past(env.Files, e) {
		if past.Call.Action != tool.Shell {
			notes.Take(past, &scratch)
			continue
		}
		failed = slices.DeleteFunc(failed, func(r run) bool { return r.command == past.Call.Command })
		if past.Result.ExitCode != 0 {
			failed = append(failed[max(len(failed)-maxFailing+1, 0):], run{past.Call.Command, past.Result.Output})
		}
	}
	f := facts{Notes: *scratch.State.Notes(e.Thread)}
	for _, r := range failed {
		call := &event.Event{Dir: e.Dir, Call: tool.Call{Action: tool.Shell, Command: r.command}}
		if len(scratch.Script(call).Mutating) > 0 {
			f.failing = append(f.failing, describe(env.Label(call), env.Scrubber().Line(failure.KeyErrorLine(r.output), 160), false))
		}
	}
	return f
}

func describe(call, line privacy.Text, editedSince bool) string {
	if editedSince {
		return "`" + call.String() + "` (not rerun since the last edit): " + line.String()
	}
	return "`" + call.String() + "`: " + line.String()
}
