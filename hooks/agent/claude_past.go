package agent

import (
	"iter"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

func claudeSubagents(e *event.Event) string {
	return strings.TrimSuffix(e.Transcript, ".jsonl") + "/subagents"
}

// Past implements [event.Client].
func (Claude) Past(files disk.FS, e *event.Event) iter.Seq[*event.Event] {
	if e.Thread.Agent != "" { // a subagent's events name its parent's transcript
		return past(files, claudeSubagents(e)+"/agent-"+e.Thread.Agent+".jsonl", transcript.Claude, e)
	}
	return past(files, e.Transcript, transcript.Claude, e)
}

// LastRequest implements [event.Client].
func (Claude) LastRequest(files disk.FS, e *event.Event) (transcript.Latest, bool) {
	return transcript.ClaudeLatest(transcript.Backward(files, e.Transcript, pastTail))
}

// NewRequests implements [event.Client].
func (Claude) NewRequests(files disk.FS, e *event.Event, marks *[]state.Mark, each func(now, before transcript.Request)) {
	newRequests(files, append([]string{e.Transcript}, transcript.ClaudeLogsIn(files, claudeSubagents(e))...), transcript.Claude, marks, each)
}

// Compacted implements [event.Client]. A hook runs for each.
func (Claude) Compacted(disk.FS, *event.Event, *[]state.Mark) bool { return false }

// Sends implements [event.Client].
func (Claude) Sends(action tool.Action, size int) int {
	switch {
	case action == tool.Shell && size > 30_000: // saved in a file, with a preview
		return 2 << 10
	case action == tool.Read && size > 256<<10: // refused
		return 0
	}
	return min(size, 3*25_000) // a read stops at 25,000 tokens
}
