// Package loops notices an agent that repeats itself without getting anywhere.
//
// It denies in one case only: the same call, after the same error several times
// over, with nothing changed. Every other sign of a loop gets one piece of advice.
package loops

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/event"
	"enforce/internal/tool"
	"enforce/policy/shell"
	"enforce/state"
)

const checkName = "loops"

// maxReordering is how far out of order parallel hooks can reach the state. Any more is a clock that was set back.
const maxReordering = 10 * time.Second

// Before denies a call that has kept failing in the same way while nothing changed.
func Before(e *event.Event, env *event.Env) event.Decision {
	c := env.Project.Config
	mayRepeat := e.Call.Background || e.Call.Action == tool.Wait || e.Call.Action == tool.Plan
	if !c.Loops || c.LoopDeny == 0 || e.Thread.Session == "" || mayRepeat {
		return event.Decision{}
	}
	history := env.State.Loops(e.Thread)
	isAtLimit := func(f state.CallFailure) bool { return f.Streak >= c.LoopDeny-1 }
	if !slices.ContainsFunc(history.Failures, isAtLimit) || isNewPrompt(history, e) {
		return event.Decision{}
	}
	call := summarize(e, env)
	i := indexOfFailure(history, call.id)
	if i < 0 || call.waits {
		return event.Decision{}
	}
	f := &history.Failures[i]
	// A call that was rejected gets this far only once the client accepts it.
	if !isAtLimit(*f) || f.Rejected {
		return event.Decision{}
	}
	mayShowError := f.ErrorUnseen && f.TrimHash != call.trim
	if mayShowError || changedSince(f, e.Time, e, env) || inputWrittenSince(e, env, f.At) || env.State.FaultSince(f.At) {
		return event.Decision{}
	}
	count := strconv.Itoa(f.Streak)
	return event.Decision{
		Verdict: event.Deny, NeedsState: true, Check: checkName, Subject: f.Label, Summary: "failed " + count + " times: " + f.KeyLine.String(),
		Reason: "enforce: loop guard: `" + f.Label.String() + "` has failed " + count +
			" times with the same error, and nothing has changed since: " +
			f.KeyLine.String() + "\nChange something first, or try another approach. " +
			"If you are waiting for something, run `sleep 5` and then retry.",
	}
}

// Prompted starts the counts afresh, because the user may have changed anything.
func Prompted(e *event.Event, env *event.Env) event.Decision {
	if e.Thread.Session == "" {
		return event.Decision{}
	}
	// The next call will see a new id by itself, which saves a write. A prompt in mid-turn keeps the old one.
	if history := env.State.Loops(e.Thread); history.Prompt == "" || !isNewPrompt(history, e) {
		resetCounts(history, e)
	}
	return event.Decision{}
}

func isNewPrompt(history *state.LoopHistory, e *event.Event) bool {
	return e.PromptID != "" && e.PromptID != history.Prompt
}

func resetCounts(history *state.LoopHistory, e *event.Event) {
	if e.PromptID != "" {
		history.Prompt = e.PromptID
	}
	history.RecentCalls = nil
	for i := range history.Failures {
		f := &history.Failures[i]
		f.Streak, f.Rounds = 0, 0
		f.Stale = true
	}
}

// callSummary is what the guard needs to know of one tool call.
type callSummary struct {
	id uint64
	// trim hashes the "| tail" that the output goes through, and trimmed means that there is one.
	trim uint64
	// steps hashes a shell command, and then each part of it that must have succeeded if it did.
	steps []uint64
	// effects counts the steps that may change something.
	effects               int
	edits, waits, trimmed bool
}

func summarize(e *event.Event, env *event.Env) callSummary {
	c := callSummary{id: hash(e.Call.Tool, e.Call.Input), waits: e.Call.Action == tool.Wait}
	switch e.Call.Action {
	case tool.Shell:
		script := env.Script(e)
		c.id = hash(script.Dir, script.MainCommand, e.Call.Input)
		c.trim = hash(script.DisplaySuffix)
		c.trimmed = script.DisplaySuffix != ""
		c.effects = len(script.Mutating)
		c.edits = script.Edits(e.Failed())
		c.waits = script.Waits
		c.steps = []uint64{hash(script.Dir, script.MainCommand)}
		if !script.MayHideFailure {
			for step := range strings.SplitSeq(script.MainCommand, " && ") {
				c.steps = append(c.steps, hash(script.Dir, step))
			}
		}
	case tool.Write:
		c.effects = 1
		c.edits = e.Kind == event.AfterTool
	case tool.Unknown:
		c.effects = 1
	default:
	}
	return c
}

func hash(parts ...string) uint64 {
	var sum uint64
	for _, part := range parts {
		sum = combineHashes(sum, xxhash.Sum64String(part))
	}
	return sum
}

func combineHashes(a, b uint64) uint64 { return (a<<7|a>>57)*0x9e3779b97f4a7c15 ^ b }

func indexOfFailure(history *state.LoopHistory, id uint64) int {
	return slices.IndexFunc(history.Failures, func(f state.CallFailure) bool { return f.Call == id })
}

// changedSince reports whether a run that starts at the given time follows an edit or a wait.
func changedSince(f *state.CallFailure, start time.Time, e *event.Event, env *event.Env) bool {
	return editedSince(f, e, env) || start.Sub(f.At) >= env.Project.Config.LoopWait || f.At.Sub(e.Time) > maxReordering
}

// editedSince reports an edit that the failed run may not have seen. Another agent's can land while it runs.
func editedSince(f *state.CallFailure, e *event.Event, env *event.Env) bool {
	edit := env.State.LastEdit()
	return !edit.At.Before(f.At) || edit.By != e.Thread.Key() && edit.At.After(f.Began)
}

// inputWrittenSince reports whether a file that the call reads has been written, by anything, since t.
func inputWrittenSince(e *event.Event, env *event.Env, t time.Time) bool {
	looks := []shell.OutputPart{{Path: e.Call.Path}}
	if e.Call.Action == tool.Shell {
		looks = env.Script(e).ShownFiles
	}
	return slices.ContainsFunc(looks, func(l shell.OutputPart) bool {
		info, err := env.Files.Stat(l.Path)
		return err == nil && !l.JustWritten && info.ModTime().After(t.Add(-20*time.Millisecond)) // file times lag the clock
	})
}
