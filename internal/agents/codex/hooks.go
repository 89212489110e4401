package codex

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

// Adapter is Codex's side of the hooks.
type Adapter struct{ agent.AdapterDefaults }

var hooks = [...]agent.Hook{
	{Name: "PreToolUse", Kind: event.BeforeTool, Agent: name},
	{Name: "PostToolUse", Kind: event.AfterTool, Agent: name},
	{Name: "UserPromptSubmit", Kind: event.Prompt, Agent: name},
	{Name: "PreCompact", Kind: event.BeforeCompact, Agent: name},
	{Name: "SessionStart", Kind: event.SessionStart, Agent: name},
}

// Hooks implements [agent.Adapter].
func (Adapter) Hooks() []agent.Hook { return hooks[:] }

// Can implements [event.Client].
func (Adapter) Can(ability event.Ability, e *event.Event) bool {
	switch ability {
	case event.WithholdsResults, event.InjectsAfterCompaction, event.InjectsAtStart, event.InjectsWithPrompt, event.ReadsUsage:
		return true
	case event.ReplacesResults: // in code mode a result goes to the model's script, in which replacing it throws
		return !strings.HasPrefix(e.CallID, "exec-")
	default:
		return false
	}
}

// Decode implements [agent.Adapter].
func (Adapter) Decode(input string, kind event.Kind, host agent.Host) (*event.Event, error) {
	p, err := agent.ParseEvent(input, "hook_event_name", hooks[:], kind)
	if err != nil {
		return nil, err
	}
	// A hook starts in the session's folder, and cwd is the command's.
	e := &event.Event{
		Kind: kind, Thread: state.Thread{Session: p.ID("session_id"), Agent: p.ID("agent_id")},
		PromptID: p.ID("turn_id"), CallID: p.ID("tool_use_id"),
		Project: host.Dir(""), Dir: host.Dir(p.Get("cwd").Str), Transcript: p.Get("transcript_path").Str,
		Text: strings.TrimSpace(p.Get("prompt").Str), Start: agent.StartOf(p.Get("source").Str),
	}
	id := cmp.Or(e.CallID, e.PromptID)
	if agent.IsCall(kind) {
		err = agent.SetCall(e, translateHookCall, p.Get("tool_name").Str, p.Get("tool_input"))
	} else if kind != event.Prompt { // one turn can have several compactions
		if log, err := host.Files.Stat(e.Transcript); err == nil {
			id = strconv.FormatInt(log.Size(), 10) + p.Get("source").Str
		}
	}
	e.DeliveryID = agent.DeliveryID(e, id)
	if kind == event.AfterTool {
		var r tool.Result
		if e.Call.Action == tool.Shell {
			r = awaitExit(host.Files, e)
		}
		r.Output = p.Get("tool_response").String() // as the model would see it
		r.Cut = strings.HasPrefix(r.Output, "Warning: truncated output")
		e.Shown = len(r.Output)
		agent.SetResult(e, r, false)
	}
	return e, err
}

func translateHookCall(name string, input gjson.Result, dir string) (tool.Call, string) {
	return Translate(name, input.Raw, dir)
}

// awaitExit looks for the exit code, which is only in the transcript. That is
// written by another task, so it gets a moment. A command without one counts as unfinished.
func awaitExit(files disk.FS, e *event.Event) tool.Result {
	for pause := time.Millisecond; e.CallID != "" && disk.Exists(files, e.Transcript); pause *= 4 {
		if r, ok := findExit(transcript.Backward(files, e.Transcript, 2<<20), e.CallID); ok {
			return r
		}
		if pause > 16*time.Millisecond {
			break
		}
		time.Sleep(pause)
	}
	return tool.Result{Unfinished: true}
}

// Encode implements [agent.Adapter]. Codex ignores a reply with any field that the event does not take.
func (Adapter) Encode(e *event.Event, d event.Decision) []byte {
	reply := agent.JSONObject{}.Text("systemMessage", d.Notice)
	name := agent.NameOf(hooks[:], e.Kind)
	switch {
	case e.Kind == event.BeforeCompact:
		return reply
	case d.Verdict == event.Deny:
		return reply.EventFields(name, agent.PermissionFields(d))
	case d.Output != "":
		reply = reply.Text("decision", "block").Text("reason", agent.ReplacementIntro(e)+d.Output)
	}
	if e.Kind == event.ToolFailed {
		name = "PostToolUse"
	}
	return reply.Advice(name, d.Advice)
}

// Past implements [event.Client].
func (Adapter) Past(files disk.FS, e *event.Event) iter.Seq[*event.Event] {
	return agent.PastEvents(files, e.Transcript, NewDecoder, e)
}

// LastRequest implements [event.Client].
func (Adapter) LastRequest(files disk.FS, e *event.Event) (transcript.LatestRequest, bool) {
	return lastRequest(transcript.Backward(files, e.Transcript, agent.LogTail))
}

// NewRequests implements [event.Client]. Subagents have logs elsewhere, which are left out.
func (Adapter) NewRequests(files disk.FS, e *event.Event, marks *[]state.LogPosition, each func(now, before transcript.Request)) {
	agent.NewRequests(files, []string{e.Transcript}, newMidLogDecoder, marks, each)
}

// BytesSent implements [event.Client].
func (Adapter) BytesSent(_ tool.Action, size int) int { return min(size, 40_000) }
