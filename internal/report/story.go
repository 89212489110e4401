package report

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

// beat is one record of a session, less its text and with what the checks make of it.
type beat struct {
	kind   transcript.Kind
	time   time.Time
	thread string
	// text is a prompt's, or a call's label.
	text         privacy.Text
	shown, asked int
	// request is the place in the bill of this request, or of the one that made this call; -1 if none.
	request int
	// turn counts the user's prompts so far.
	turn int

	number  int // of the call
	key, id uint64
	tool    privacy.Text
	action  tool.Action
	outcome transcript.Outcome
	// failure is set for a call that failed, openly or not.
	failure *state.Failure
	// family names the command, and core is all of it but the trimming of its output.
	family, core privacy.Text
	// exact means that core is neither cut nor joined from several lines, and sifted that only some of its output was kept.
	exact, sifted bool
	// folder is where it ran, from the project's root, quoted for a shell.
	folder privacy.Text
	// runner means that it runs tests, a build or the like.
	runner, acts, edits, waits, unfinished, noResult bool
	// purposes are those of all the commands in a runner's line.
	purposes purpose
	// echoes means that its output has the error of the thread's last failure.
	echoes bool
	part   Part
	cause  Cause
	// subject is the file that it reads or writes.
	subject privacy.Text
}

func (b *beat) hidden() bool { return b.failure != nil && b.outcome == transcript.Succeeded }

func (b *beat) worked() bool {
	return b.kind == transcript.Called && b.outcome == transcript.Succeeded && b.failure == nil && !b.unfinished && !b.noResult
}

// story is a session as rca, receipt and friction need it.
type story struct {
	beats []beat
	bill  history.Bill
	loops []loop
	numbering
	end time.Time
}

// teller follows a session to write its story.
type teller struct {
	story
	turn    int
	threads map[string]*thread
}

type thread struct {
	request     int
	lastFailure *state.Failure
	// read hashes the results of the reads that are still in its context.
	read map[uint64]bool
}

// tell reads a session. watch, unless nil, sees each step that became a beat.
func tell(s *history.Session, p *replay.Policy, watch func(*replay.Step, *beat)) *story {
	return newTeller().follow(s, p, watch)
}

func newTeller() *teller { return &teller{threads: map[string]*thread{}} }

// follow adds a session's records to the story so far.
func (t *teller) follow(s *history.Session, p *replay.Policy, watch func(*replay.Step, *beat)) *story {
	for step := range replay.Steps(s, p, transcript.Everything) {
		step.Env.Project.Config = policy.DefaultConfig() // what happened does not depend on what is switched on
		th := t.threads[step.Thread]
		if th == nil {
			th = &thread{request: -1, read: map[uint64]bool{}}
			t.threads[step.Thread] = th
		}
		b := beat{kind: step.Kind, time: step.Time, thread: step.Thread, shown: step.Shown, asked: step.Asked, request: th.request}
		switch step.Kind {
		case transcript.Requested:
			var fresh bool
			b.request, fresh = t.bill.Add(s, step.Record)
			if !fresh {
				continue
			}
			if !step.Request.Aside {
				th.request = b.request
			}
		case transcript.Prompted:
			b.text = step.Env.Secrets.Line(step.Text, 2*maxPrompt)
			if b.text != "" && b.thread == "" {
				t.turn++
			}
		case transcript.Compacted:
			clear(th.read)
		case transcript.Called:
			t.call(step, &b, th)
		case transcript.Remarked:
			continue
		case transcript.Replied:
		}
		b.turn = t.turn
		if watch != nil {
			watch(step, &b)
		}
		t.beats = append(t.beats, b)
		if b.time.After(t.end) {
			t.end = b.time
		}
	}
	t.loops = findLoops(t.beats)
	return &t.story
}

func (t *teller) call(step *replay.Step, b *beat, th *thread) {
	e, env, script := &step.Event, step.Env, step.Script()
	b.number, b.key, b.id, b.text = t.number(step.Record), step.Key(), loops.Identify(e, env), step.Label()
	b.tool, b.action, b.outcome, b.unfinished = env.Secrets.Line(step.Call.Tool, 80), step.Call.Action, step.Outcome, step.Result.Unfinished
	b.noResult = step.NoResult
	b.acts, b.waits = len(script.Mutating) > 0, script.Waits || step.Call.Action == tool.Wait
	b.edits = step.Ran && (len(step.Changes) > 0 || script.Edits(step.Outcome != transcript.Succeeded))
	b.sifted = slices.ContainsFunc(script.ShownPrograms, func(l shell.OutputPart) bool { return l.LinesSelected || l.Reformatted })
	if step.Call.Path != "" {
		b.subject = env.Name(step.Call.Path)
	}
	if step.Ran && !b.unfinished {
		if step.Outcome == transcript.Succeeded && step.Call.Action == tool.Shell {
			hidden.Failure(e, env)
			// An error that is known already needs no runner's wording to be seen behind a pipe.
			last := th.lastFailure
			b.echoes = last != nil && script.MayHideFailure && len(last.Line) > 10 && strings.Contains(step.Result.Output, strings.TrimSuffix(last.Line.String(), "…"))
			e.Result.Hidden = e.Result.Hidden || b.echoes && last.Call == b.id
		}
		if e.Failed() {
			e.Result.Output = env.Secrets.Scrub(e.Result.Output).String() // before a line of it is cut
			f := loops.FailureOf(e, env)
			b.failure, th.lastFailure = &f, &f
		}
	}
	if step.Call.Action == tool.Shell {
		line := ""
		if b.failure != nil {
			line = b.failure.Line.String()
		}
		name, runner := family(script, line)
		b.family, b.runner = env.Secrets.Line(name, 80), runner
		if runner {
			b.purposes = purposeOf(script.MainCommand)
		}
		folder := "."
		if script.Dir != env.Project.Root && script.Dir != "" {
			folder = env.Name(script.Dir).String()
		}
		b.folder = env.Secrets.Scrub(shell.QuotePath(folder))
		b.core = b.text
		if step.PrivateWrite() == "" {
			b.core = step.Env.Secrets.Line(script.MainCommand, 200)
			b.exact = !b.core.HasSuffix("…") && !strings.Contains(script.MainCommand, "\n")
		}
	}
	classify(step, b)
	if b.part == Files && b.outcome == transcript.Succeeded && b.shown > minRepeat {
		content := xxhash.Sum64String(step.Result.Output) + xxhash.Sum64String(b.subject.String())
		if th.read[content] && b.cause != Generated {
			b.cause = Repeated
		}
		th.read[content] = true
	}
}

// prompts returns what the user wrote.
func (s *story) prompts() []privacy.Text {
	var prompts []privacy.Text
	for _, b := range s.beats {
		if b.kind == transcript.Prompted && b.thread == "" && b.text != "" {
			prompts = append(prompts, b.text)
		}
	}
	return slices.Compact(prompts)
}
