package loops

import "enforce/hooks/event"

// Rejected is [After] for an edit that the client turned away. No hook runs for one, so a
// running hook learns of it from the transcript, after the thread's next call.
func Rejected(e *event.Event, env *event.Env) event.Decision {
	if !env.Project.Config.FailedEdits {
		return event.Decision{}
	}
	outcome := outcomeOf(e, env)
	outcome.failure.Rejected = true
	return recordOutcome(outcome, e, env)
}

// recordRejectedEdits records those that came before the call that has just ended, and returns the first advice.
func recordRejectedEdits(latest callOutcome, e *event.Event, env *event.Env) (d event.Decision) {
	if !env.Project.Config.FailedEdits || !env.Client.Can(event.ReadsLogAfterCalls, e) {
		return d
	}
	edits := env.Client.RejectedEdits(env.Files, e, &env.State.Loops(e.Thread).TranscriptOffset)
	// An edit that works ends a run of rejected ones, whether it is this call or the transcript was late.
	if latest.call.edits && !latest.failed {
		return d
	}
	for i := range edits {
		lastEdit := env.State.LastEdit()
		if lastEdit.By == e.Thread.Key() && lastEdit.At.After(edits[i].Time) {
			continue
		}
		if next := Rejected(&edits[i], env); d.Advice == "" {
			d = next
		}
	}
	return d
}
