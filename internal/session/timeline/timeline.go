package timeline

import (
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/hidden"
	"enforce/hooks/loops"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy"
	"enforce/policy/shell"
	"enforce/state"
)

// Entry is one record of a session, less its text and with what the checks make of it.
type Entry struct {
	Kind   transcript.Kind
	Time   time.Time
	Thread string
	// Text is a prompt's, or a call's label.
	Text                   privacy.Text
	ShownBytes, AskedBytes int
	// Request is the place in the bill of this request, or of the one that made this call; -1 if none.
	Request int
	// Turn counts the user's prompts so far.
	Turn int

	Number            int // of the call
	copyKey, callHash uint64
	toolName          privacy.Text
	Action            tool.Action
	Outcome           transcript.Outcome
	// Failure is set for a call that failed, openly or not.
	Failure *state.Failure
	// CommandName names the command, and Command is all of it but the trimming of its output.
	CommandName, Command privacy.Text
	// commandIsExact means that core is neither cut nor joined from several lines, and outputFiltered that only some of its output was kept.
	commandIsExact, outputFiltered bool
	// folder is where it ran, from the project's root, quoted for a shell.
	folder privacy.Text
	// IsRunner means that it runs tests, a build or the like.
	IsRunner, hasEffects, EditsFiles, waits, unfinished, NoResult bool
	// purposes are those of all the commands in a runner's line.
	purposes runnerPurpose
	// repeatsError means that its output has the error of the thread's last failure.
	repeatsError bool
	Part         ContextPart
	Cause        Cause
	// file is the file that it reads or writes.
	file privacy.Text
}

func (b *Entry) FailedSilently() bool { return b.Failure != nil && b.Outcome == transcript.Succeeded }

func (b *Entry) Succeeded() bool {
	return b.Kind == transcript.Called && b.Outcome == transcript.Succeeded && b.Failure == nil && !b.unfinished && !b.NoResult
}

// Timeline is a session as rca, receipt and friction need it.
type Timeline struct {
	Entries []Entry
	Bill    history.Bill
	Loops   []Loop
	CallNumbers
	End time.Time
}

// Builder follows a session to write its story.
type Builder struct {
	Timeline
	Turn    int
	threads map[string]*threadState
}

type threadState struct {
	request     int
	lastFailure *state.Failure
	// read hashes the results of the reads that are still in its context.
	read map[uint64]bool
}

// Build reads a session. watch, unless nil, sees each step that became a beat.
func Build(s *history.Session, p *replay.Policy, watch func(*replay.Step, *Entry)) *Timeline {
	return NewBuilder().Add(s, p, watch)
}

func NewBuilder() *Builder { return &Builder{threads: map[string]*threadState{}} }

// Add adds a session's records to the story so far.
func (t *Builder) Add(s *history.Session, p *replay.Policy, watch func(*replay.Step, *Entry)) *Timeline {
	for step := range replay.Steps(s, p, transcript.Everything) {
		step.Env.Project.Config = policy.DefaultConfig() // what happened does not depend on what is switched on
		th := t.threads[step.Thread]
		if th == nil {
			th = &threadState{request: -1, read: map[uint64]bool{}}
			t.threads[step.Thread] = th
		}
		b := Entry{Kind: step.Kind, Time: step.Time, Thread: step.Thread, ShownBytes: step.Shown, AskedBytes: step.Asked, Request: th.request}
		switch step.Kind {
		case transcript.Requested:
			var fresh bool
			b.Request, fresh = t.Bill.Add(s, step.Record)
			if !fresh {
				continue
			}
			if !step.Request.Aside {
				th.request = b.Request
			}
		case transcript.Prompted:
			b.Text = step.Env.Secrets.Line(step.Text, 2*MaxPrompt)
			if b.Text != "" && b.Thread == "" {
				t.Turn++
			}
		case transcript.Compacted:
			clear(th.read)
		case transcript.Called:
			t.describeCall(step, &b, th)
		case transcript.Remarked:
			continue
		case transcript.Replied:
		}
		b.Turn = t.Turn
		if watch != nil {
			watch(step, &b)
		}
		t.Entries = append(t.Entries, b)
		if b.Time.After(t.End) {
			t.End = b.Time
		}
	}
	t.Loops = findLoops(t.Entries)
	return &t.Timeline
}

func (t *Builder) describeCall(step *replay.Step, b *Entry, th *threadState) {
	e := &step.Event
	env := step.Env
	script := step.Script()
	b.Number = t.Number(step.Record)
	b.copyKey = step.Key()
	b.callHash = loops.Identify(e, env)
	b.Text = step.Label()
	b.toolName = env.Secrets.Line(step.Call.Tool, 80)
	b.Action = step.Call.Action
	b.Outcome = step.Outcome
	b.unfinished = step.Result.Unfinished
	b.NoResult = step.NoResult
	b.hasEffects = len(script.Mutating) > 0
	b.waits = script.Waits || step.Call.Action == tool.Wait
	b.EditsFiles = step.Ran && (len(step.Changes) > 0 || script.Edits(step.Outcome != transcript.Succeeded))
	b.outputFiltered = slices.ContainsFunc(script.ShownPrograms, func(l shell.OutputPart) bool { return l.LinesSelected || l.Reformatted })
	if step.Call.Path != "" {
		b.file = env.Name(step.Call.Path)
	}
	if step.Ran && !b.unfinished {
		if step.Outcome == transcript.Succeeded && step.Call.Action == tool.Shell {
			hidden.Failure(e, env)
			// An error that is known already needs no runner's wording to be seen behind a pipe.
			last := th.lastFailure
			b.repeatsError = last != nil && script.MayHideFailure && len(last.Line) > 10 && strings.Contains(step.Result.Output, strings.TrimSuffix(last.Line.String(), "…"))
			e.Result.Hidden = e.Result.Hidden || b.repeatsError && last.Call == b.callHash
		}
		if e.Failed() {
			e.Result.Output = env.Secrets.Scrub(e.Result.Output).String() // before a line of it is cut
			f := loops.FailureOf(e, env)
			b.Failure, th.lastFailure = &f, &f
		}
	}
	if step.Call.Action == tool.Shell {
		line := ""
		if b.Failure != nil {
			line = b.Failure.Line.String()
		}
		name, runner := commandName(script, line)
		b.CommandName = env.Secrets.Line(name, 80)
		b.IsRunner = runner
		if runner {
			b.purposes = purposeOf(script.MainCommand)
		}
		folder := "."
		if script.Dir != env.Project.Root && script.Dir != "" {
			folder = env.Name(script.Dir).String()
		}
		b.folder = env.Secrets.Scrub(shell.QuotePath(folder))
		b.Command = b.Text
		if step.PrivateWrite() == "" {
			b.Command = step.Env.Secrets.Line(script.MainCommand, 200)
			b.commandIsExact = !b.Command.HasSuffix("…") && !strings.Contains(script.MainCommand, "\n")
		}
	}
	classifyResult(step, b)
	if b.Part == FilesPart && b.Outcome == transcript.Succeeded && b.ShownBytes > minRepeat {
		content := xxhash.Sum64String(step.Result.Output) + xxhash.Sum64String(b.file.String())
		if th.read[content] && b.Cause != Generated {
			b.Cause = RepeatedRead
		}
		th.read[content] = true
	}
}

// Prompts returns what the user wrote.
func (s *Timeline) Prompts() []privacy.Text {
	var prompts []privacy.Text
	for _, b := range s.Entries {
		if b.Kind == transcript.Prompted && b.Thread == "" && b.Text != "" {
			prompts = append(prompts, b.Text)
		}
	}
	return slices.Compact(prompts)
}

// MinRequest is the length below which a prompt is taken for an answer, such as "yes, go ahead".
const MinRequest = 16

// IsConversationRequest reports a beat that is a step of its thread's conversation.
func (s *Timeline) IsConversationRequest(b *Entry) bool {
	return b.Kind == transcript.Requested && !s.Bill.Requests[b.Request].Aside
}

// MaxPrompt is how much of a prompt reports quote.
const MaxPrompt = 300
