package agent

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/state"
)

// Cursor is Cursor's side of the hooks. It sends the same events to Claude Code's entries as to its own.
type Cursor struct {
	settings
	unlogged
}

var cursorHooks = [...]Hook{
	{"preToolUse", event.BeforeTool, "cursor"},
	{"postToolUse", event.AfterTool, "cursor"},
	{"postToolUseFailure", event.ToolFailed, "cursor"},
	{"beforeSubmitPrompt", event.Prompt, "cursor"},
	{"preCompact", event.BeforeCompact, "cursor"},
	{"sessionStart", event.SessionStart, "cursor"},
}

// Hooks implements [Wire].
func (Cursor) Hooks() []Hook { return cursorHooks[:] }

// Can implements [event.Client]. Only the result of an MCP tool can be replaced.
func (Cursor) Can(ability event.Ability, e *event.Event) bool {
	if ability == event.Withhold {
		return e.Result.JSON && strings.HasPrefix(e.Call.Tool, "MCP:")
	}
	return ability == event.Greet
}

// IsSettings implements [event.Client].
func (Cursor) IsSettings(file string) bool { return isFile(file, ".cursor", "hooks.json") }

func isCursors(input string) bool {
	return gjson.Get(input, "cursor_version").Exists() || gjson.Get(input, "workspace_roots").Exists()
}

// Decode implements [Wire].
func (Cursor) Decode(input string, kind event.Kind, host Host) (*event.Event, error) {
	p, err := readPayload(input, "hook_event_name", cursorHooks[:], kind)
	if err != nil {
		return nil, err
	}
	e := &event.Event{
		Kind: kind, Thread: state.Thread{Session: cmp.Or(p.id("conversation_id"), p.id("session_id"))}, PromptID: p.id("generation_id"), CallID: p.id("tool_use_id"),
		Project: host.dir(cursorPath(p.get("workspace_roots").Get("0").Str)), Text: strings.TrimSpace(p.get("prompt").Str),
	}
	e.Dir = host.dir(cmp.Or(cursorPath(p.get("cwd").Str), e.Project))
	if kind == event.SessionStart { // of a new conversation, and never after a compaction
		e.Start, e.Delivery = event.Fresh, delivery(e, e.Thread.Session)
		return e, nil
	}
	if !isCall(kind) {
		e.Attached = host.absolute(e.Dir, cursorAttachments(p.get("attachments")))
		e.Delivery = delivery(e, e.PromptID+p.get("context_tokens").Raw)
		return e, nil
	}
	if err := translate(e, tool.Cursor, p.get("tool_name").Str, p.get("tool_input")); err != nil {
		return nil, err
	}
	// Should both events come for a command that fails, it still counts once.
	switch kind {
	case event.AfterTool:
		ended(e, cursorResult(e.Call.Action, p.get("tool_output")), false)
	case event.ToolFailed:
		if p.get("failure_type").Str == "permission_denied" { // it did not run
			return nil, nil
		}
		e.Result = tool.Result{Output: p.get("error_message").Str, Unfinished: p.get("is_interrupt").Bool()}
		// No exit code comes with it, so a search that found nothing cannot be told from one that broke.
		if e.Call.Action == tool.Shell && !tool.Failed(e.Call.Command, 1) {
			e.Kind = event.AfterTool
		}
	default:
	}
	e.Delivery, e.Result.Duration = delivery(e, p.get("tool_use_id").Str), time.Duration(max(p.get("duration").Int(), 0))*time.Millisecond
	return e, nil
}

// cursorPath reads the "/c:/x" that stands for a Windows path.
func cursorPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); disk.IsAbs(rest) && rest[0] != '/' {
		return rest
	}
	return path
}

// cursorResult reads a result, which is JSON inside a string.
func cursorResult(action tool.Action, output gjson.Result) tool.Result {
	r := tool.Result{Output: output.String()}
	r.JSON = action != tool.Shell && isObject(r.Output)
	if result := gjson.Parse(r.Output); action == tool.Shell && result.IsObject() {
		r.Output, r.ExitCode = cmp.Or(result.Get("output").Str, result.Get("stdout").Str), int(result.Get("exitCode").Int())
		if stderr := result.Get("stderr").Str; stderr != "" {
			r.Output += "\n" + stderr
		}
	}
	return r
}

// Encode implements [Wire]. Cursor blocks the call on a reply that does not fit the event.
func (Cursor) Encode(e *event.Event, d event.Decision) []byte {
	switch {
	case holdsPrompt(e, d):
		return object{}.with("continue", []byte("false")).text("user_message", d.Notice)
	case d.Verdict == event.Deny:
		return object{}.text("permission", "deny").text("user_message", d.Reason).text("agent_message", d.Reason)
	case e.Kind == event.AfterTool || e.Kind == event.ToolFailed || e.Kind == event.SessionStart:
		return object{}.with("updated_mcp_tool_output", []byte(d.Output)).text("additional_context", d.Advice)
	}
	return nil
}

// Sends implements [event.Client]. Cursor's limits are not documented, so nothing is claimed.
func (Cursor) Sends(tool.Action, int) int { return 0 }
