package cursor

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/tool"
	"enforce/state"
)

// Adapter is Cursor's side of the hooks. It sends the same events to Claude Code's entries as to its own.
type Adapter struct{ agent.AdapterDefaults }

var hooks = [...]agent.Hook{
	{Name: "preToolUse", Kind: event.BeforeTool, Agent: name},
	{Name: "postToolUse", Kind: event.AfterTool, Agent: name},
	{Name: "postToolUseFailure", Kind: event.ToolFailed, Agent: name},
	{Name: "beforeSubmitPrompt", Kind: event.Prompt, Agent: name},
	{Name: "preCompact", Kind: event.BeforeCompact, Agent: name},
	{Name: "sessionStart", Kind: event.SessionStart, Agent: name},
}

// Hooks implements [agent.Adapter].
func (Adapter) Hooks() []agent.Hook { return hooks[:] }

// Can implements [event.Client]. Only the result of an MCP tool can be replaced.
func (Adapter) Can(ability event.Ability, e *event.Event) bool {
	if ability == event.WithholdsResults {
		return e.Result.JSON && strings.HasPrefix(e.Call.Tool, "MCP:")
	}
	return ability == event.InjectsAtStart
}

// SentToDefault implements [agent.Adapter].
func (Adapter) SentToDefault(input string) bool {
	return gjson.Get(input, "cursor_version").Exists() || gjson.Get(input, "workspace_roots").Exists()
}

// Decode implements [agent.Adapter].
func (Adapter) Decode(input string, kind event.Kind, host agent.Host) (*event.Event, error) {
	p, err := agent.ParseEvent(input, "hook_event_name", hooks[:], kind)
	if err != nil {
		return nil, err
	}
	e := &event.Event{
		Kind: kind, Thread: state.Thread{Session: cmp.Or(p.ID("conversation_id"), p.ID("session_id"))},
		PromptID: p.ID("generation_id"), CallID: p.ID("tool_use_id"),
		Project: host.Dir(agent.FromURLPath(p.Get("workspace_roots").Get("0").Str)), Text: strings.TrimSpace(p.Get("prompt").Str),
	}
	e.Dir = host.Dir(cmp.Or(agent.FromURLPath(p.Get("cwd").Str), e.Project))
	if kind == event.SessionStart { // of a new conversation, and never after a compaction
		e.Start = event.Fresh
		e.DeliveryID = agent.DeliveryID(e, e.Thread.Session)
		return e, nil
	}
	if !agent.IsCall(kind) {
		e.Attached = host.AttachedPaths(e.Dir, attachedFiles(p.Get("attachments")))
		e.DeliveryID = agent.DeliveryID(e, e.PromptID+p.Get("context_tokens").Raw)
		return e, nil
	}
	if err := agent.SetCall(e, Translate, p.Get("tool_name").Str, p.Get("tool_input")); err != nil {
		return nil, err
	}
	// Should both events come for a command that fails, it still counts once.
	switch kind {
	case event.AfterTool:
		agent.SetResult(e, parseResult(e.Call.Action, p.Get("tool_output")), false)
	case event.ToolFailed:
		if p.Get("failure_type").Str == "permission_denied" { // it did not run
			return nil, nil
		}
		e.Result = tool.Result{Output: p.Get("error_message").Str, Unfinished: p.Get("is_interrupt").Bool()}
		// No exit code comes with it, so a search that found nothing cannot be told from one that broke.
		if e.Call.Action == tool.Shell && !tool.Failed(e.Call.Command, 1) {
			e.Kind = event.AfterTool
		}
	default:
	}
	e.DeliveryID = agent.DeliveryID(e, p.Get("tool_use_id").Str)
	e.Result.Duration = time.Duration(max(p.Get("duration").Int(), 0)) * time.Millisecond
	return e, nil
}

// parseResult reads a result, which is JSON inside a string.
func parseResult(action tool.Action, output gjson.Result) tool.Result {
	r := tool.Result{Output: output.String()}
	r.JSON = action != tool.Shell && agent.IsObject(r.Output)
	result := gjson.Parse(r.Output)
	if action == tool.Shell && result.IsObject() {
		r.Output = cmp.Or(result.Get("output").Str, result.Get("stdout").Str)
		r.ExitCode = int(result.Get("exitCode").Int())
		if stderr := result.Get("stderr").Str; stderr != "" {
			r.Output += "\n" + stderr
		}
	}
	return r
}

// Encode implements [agent.Adapter]. Cursor blocks the call on a reply that does not fit the event.
func (Adapter) Encode(e *event.Event, d event.Decision) []byte {
	switch {
	case agent.HoldsPrompt(e, d):
		return agent.JSONObject{}.With("continue", []byte("false")).Text("user_message", d.Notice)
	case d.Verdict == event.Deny:
		return agent.JSONObject{}.Text("permission", "deny").Text("user_message", d.Reason).Text("agent_message", d.Reason)
	case e.Kind == event.AfterTool || e.Kind == event.ToolFailed || e.Kind == event.SessionStart:
		return agent.JSONObject{}.With("updated_mcp_tool_output", []byte(d.Output)).Text("additional_context", d.Advice)
	}
	return nil
}

// BytesSent implements [event.Client]. Cursor's limits are not documented, so nothing is claimed.
func (Adapter) BytesSent(tool.Action, int) int { return 0 }

func attachedFiles(attachments gjson.Result) (names []string) {
	for _, attachment := range attachments.Array() {
		names = append(names, agent.FromURLPath(attachment.Get("file_path").Str))
	}
	return names
}
