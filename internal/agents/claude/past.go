package claude

import (
	"iter"
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

func subagentLogFolder(e *event.Event) string {
	return strings.TrimSuffix(e.Transcript, ".jsonl") + "/subagents"
}

// threadLog returns the log of the event's thread. A subagent's events name its parent's transcript.
func threadLog(e *event.Event) string {
	if e.Thread.Agent != "" {
		return subagentLogFolder(e) + "/agent-" + e.Thread.Agent + ".jsonl"
	}
	return e.Transcript
}

// Past implements [event.Client].
func (Adapter) Past(files disk.FS, e *event.Event) iter.Seq[*event.Event] {
	return agent.PastEvents(files, threadLog(e), NewDecoder, e)
}

// LastRequest implements [event.Client].
func (Adapter) LastRequest(files disk.FS, e *event.Event) (transcript.LatestRequest, bool) {
	return lastRequest(transcript.Backward(files, e.Transcript, agent.LogTail))
}

// NewRequests implements [event.Client].
func (Adapter) NewRequests(files disk.FS, e *event.Event, marks *[]state.LogPosition, each func(now, before transcript.Request)) {
	agent.NewRequests(files, append([]string{e.Transcript}, logsIn(files, subagentLogFolder(e))...), NewDecoder, marks, each)
}

// BytesSent implements [event.Client].
func (Adapter) BytesSent(action tool.Action, size int) int {
	switch {
	case action == tool.Shell && size > 30_000: // saved in a file, with a preview
		return 2 << 10
	case action == tool.Read && size > 256<<10: // refused
		return 0
	}
	return min(size, 3*25_000) // a read stops at 25,000 tokens
}
