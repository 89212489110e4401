package agent

import (
	"cmp"
	"iter"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/transcript"
)

// How much of a transcript Past reads, whatever its size.
const (
	pastHead = 2 << 20
	pastTail = 8 << 20
)

// claudeTranscript returns the thread's own transcript. A subagent's events name its parent's.
func claudeTranscript(e *event.Event) string {
	if e.Thread.Agent == "" {
		return e.Transcript
	}
	return strings.TrimSuffix(e.Transcript, ".jsonl") + "/subagents/agent-" + e.Thread.Agent + ".jsonl"
}

// Past implements [event.Client].
func (Claude) Past(files disk.FS, now *event.Event) iter.Seq[*event.Event] {
	wanted := func(tool string) bool {
		return text.Listed("Bash Write Edit MultiEdit NotebookEdit TodoWrite TaskCreate TaskUpdate", tool)
	}
	return func(yield func(*event.Event) bool) {
		var e event.Event
		for step := range transcript.Claude(transcript.Ends(files, claudeTranscript(now), pastHead, pastTail), wanted) {
			if step.Sidechain && now.Thread.Agent == "" {
				continue
			}
			e = event.Event{Kind: event.Prompt, Time: step.Time, Thread: now.Thread, Dir: cmp.Or(step.Dir, now.Dir), Text: claudeUserText(step.Prompt)}
			if step.Tool != "" {
				if e.Kind = event.AfterTool; step.Failed {
					e.Kind = event.ToolFailed
				}
				e.Call = claudeCall(step.Tool, step.Input, e.Dir)
				claudeResult(&e, step.Response, step.Error)
			}
			if !yield(&e) {
				return
			}
		}
	}
}

// LastRequest implements [event.Client].
func (Claude) LastRequest(files disk.FS, e *event.Event) (transcript.Request, bool) {
	return transcript.ClaudeLastRequest(transcript.Backward(files, e.Transcript, pastTail))
}
