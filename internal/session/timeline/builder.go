package timeline

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy"
	"enforce/policy/shell"
	"enforce/state"
)

// Builder makes a [Timeline], and can extend it as the session grows.
type Builder struct {
	Timeline
	Turn    int
	threads map[string]*threadState
}

// threadState is what a [Builder] remembers about the main conversation or a subagent.
type threadState struct {
	// request is the index of its latest request, or -1.
	request     int
	lastFailure *state.CallFailure
	// read hashes the results of the reads that are still in its context.
	read map[uint64]bool
}

// Build reads a whole session. watch, unless nil, is given each step with the entry that it became.
func Build(s *session.Session, p *replay.Policy, watch func(*replay.Step, *Entry)) *Timeline {
	return NewBuilder().Add(s, p, watch)
}

// NewBuilder returns a builder with an empty timeline.
func NewBuilder() *Builder { return &Builder{threads: map[string]*threadState{}} }

// Add adds a session's records to the timeline so far.
func (b *Builder) Add(s *session.Session, p *replay.Policy, watch func(*replay.Step, *Entry)) *Timeline {
	for step := range replay.Steps(s, p, transcript.Everything) {
		step.Env.Project.Config = policy.DefaultConfig() // what happened does not depend on what is switched on
		thread := b.threads[step.Thread]
		if thread == nil {
			thread = &threadState{request: -1, read: map[uint64]bool{}}
			b.threads[step.Thread] = thread
		}
		e := Entry{
			Kind: step.Kind, Time: step.Time, Thread: step.Thread,
			ShownBytes: step.Shown, AskedBytes: step.Asked, Request: thread.request,
		}
		switch step.Kind {
		case transcript.Requested:
			var fresh bool
			e.Request, fresh = b.Requests.Add(s, step.Record)
			if !fresh {
				continue
			}
			if !step.Request.Aside {
				thread.request = e.Request
			}
		case transcript.Prompted:
			e.Text = step.Env.Secrets.Line(step.Text, 2*MaxPrompt)
			if e.Text != "" && e.Thread == "" {
				b.Turn++
			}
		case transcript.Compacted:
			clear(thread.read)
		case transcript.Called:
			b.describeCall(step, &e, thread)
		case transcript.Remarked:
			continue
		case transcript.Replied:
		}
		e.Turn = b.Turn
		if watch != nil {
			watch(step, &e)
		}
		b.Entries = append(b.Entries, e)
		if e.Time.After(b.End) {
			b.End = e.Time
		}
	}
	b.Loops = findLoops(b.Entries)
	return &b.Timeline
}

func (b *Builder) describeCall(step *replay.Step, entry *Entry, thread *threadState) {
	e := &step.Event
	env := step.Env
	script := step.Script()
	entry.Number = b.Number(step.Record)
	entry.copyKey = step.Key()
	entry.callHash = loops.Identify(e, env)
	entry.Text = step.Label()
	entry.toolName = env.Secrets.Line(step.Call.Tool, 80)
	entry.Action = step.Call.Action
	entry.Outcome = step.Outcome
	entry.unfinished = step.Result.Unfinished
	entry.NoResult = step.NoResult
	entry.hasEffects = len(script.Mutating) > 0
	entry.waits = script.Waits || step.Call.Action == tool.Wait
	entry.EditsFiles = step.Ran && (len(step.Changes) > 0 || script.Edits(step.Outcome != transcript.Succeeded))
	entry.outputFiltered = slices.ContainsFunc(script.ShownPrograms, func(part shell.OutputPart) bool {
		return part.LinesSelected || part.Reformatted
	})
	if step.Call.Path != "" {
		entry.file = env.Name(step.Call.Path)
	}
	if step.Ran && !entry.unfinished {
		findFailure(entry, step, thread)
	}
	if step.Call.Action == tool.Shell {
		describeCommand(entry, step)
	}
	classifyResult(step, entry)
	if entry.Part == FilesPart && entry.Outcome == transcript.Succeeded && entry.ShownBytes > minRepeat {
		content := xxhash.Sum64String(step.Result.Output) + xxhash.Sum64String(entry.file.String())
		if thread.read[content] && entry.Cause != Generated {
			entry.Cause = RepeatedRead
		}
		thread.read[content] = true
	}
}

// findFailure sets Failure for a finished call that failed, whatever its exit code.
func findFailure(entry *Entry, step *replay.Step, thread *threadState) {
	e := &step.Event
	if step.Outcome == transcript.Succeeded && step.Call.Action == tool.Shell {
		hidden.Failure(e, step.Env)
		// Behind a pipe, the previous error shows a failure even if no runner's wording does.
		if last := thread.lastFailure; last != nil && step.Script().MayHideFailure && len(last.KeyLine) > 10 {
			entry.repeatsError = strings.Contains(step.Result.Output, strings.TrimSuffix(last.KeyLine.String(), "…"))
			if entry.repeatsError && last.Call == entry.callHash {
				e.Result.Hidden = true
			}
		}
	}
	if e.Failed() {
		e.Result.Output = step.Env.Secrets.Scrub(e.Result.Output).String() // before a line of it is cut
		entry.Failure = new(loops.FailureOf(e, step.Env))
		thread.lastFailure = entry.Failure
	}
}

// describeCommand sets the fields that only a shell command has.
func describeCommand(entry *Entry, step *replay.Step) {
	env := step.Env
	script := step.Script()
	errorLine := ""
	if entry.Failure != nil {
		errorLine = entry.Failure.KeyLine.String()
	}
	name, isRunner := commandName(script, errorLine)
	entry.CommandName = env.Secrets.Line(name, 80)
	entry.IsRunner = isRunner
	if isRunner {
		entry.purposes = purposeOf(script.MainCommand)
	}
	folder := "."
	if script.Dir != env.Project.Root && script.Dir != "" {
		folder = env.Name(script.Dir).String()
	}
	entry.folder = env.Secrets.Scrub(shell.QuotePath(folder))
	entry.Command = entry.Text
	if step.PrivateWrite() == "" {
		entry.Command = env.Secrets.Line(script.MainCommand, 200)
		entry.commandIsExact = !entry.Command.HasSuffix("…") && !strings.Contains(script.MainCommand, "\n")
	}
}
