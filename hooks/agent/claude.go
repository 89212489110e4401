// Package agent holds the agents' wire formats. They translate and never decide.
package agent

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// Claude is Claude Code's side of the hooks.
type Claude struct{}

// Hook is one of a client's events that we handle.
type Hook struct {
	Name string
	Kind event.Kind
}

// Program is the name of the hook's executable.
func (h Hook) Program() string { return "enforce-" + strings.ToLower(h.Name) }

var claudeHooks = [...]Hook{
	{"PreToolUse", event.BeforeTool},
	{"PostToolUse", event.AfterTool},
	{"PostToolUseFailure", event.ToolFailed},
	{"PostToolBatch", event.AfterBatch},
	{"UserPromptSubmit", event.Prompt},
	{"PreCompact", event.BeforeCompact},
	{"SessionStart", event.SessionStart},
}

// Hooks lists the events that we handle.
func (Claude) Hooks() []Hook { return claudeHooks[:] }

func claudeName(kind event.Kind) string {
	for _, h := range claudeHooks {
		if h.Kind == kind {
			return h.Name
		}
	}
	return ""
}

// ProjectDir returns the folder that the client was started in, or "".
func (Claude) ProjectDir(getenv func(string) string) string {
	if dir := getenv("CLAUDE_PROJECT_DIR"); disk.IsAbs(dir) {
		return dir
	}
	return ""
}

// isObject reports whether s is a JSON object. gjson's validator recurses, so
// text with enough brackets to go deep is only checked to be closed. Nothing
// else that reads an event recurses, and so nesting needs no limit.
func isObject(s string) bool {
	if s = strings.TrimSpace(s); !strings.HasPrefix(s, "{") || !strings.HasSuffix(s, "}") {
		return false
	}
	return strings.Count(s, "[")+strings.Count(s, "{") > 10000 || gjson.Valid(s)
}

// Decode reads the event that a hook of the given kind gets. dir stands in for a missing cwd.
func (Claude) Decode(input string, kind event.Kind, dir func() string) (*event.Event, error) {
	if input = strings.TrimPrefix(input, "\ufeff"); !isObject(input) {
		return nil, fmt.Errorf("the event is not a JSON object (%d bytes)", len(input))
	}
	e := &event.Event{Kind: kind}
	var name, toolName, failure string
	var toolInput, response, batch gjson.Result
	gjson.Parse(input).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "hook_event_name":
			name = value.Str
		case "session_id":
			e.Thread.Session = text.Clip(value.Str, 128)
		case "agent_id":
			e.Thread.Agent = text.Clip(value.Str, 128)
		case "prompt_id":
			e.PromptID = text.Clip(value.Str, 128)
		case "cwd":
			e.Dir = value.Str
		case "transcript_path":
			e.Transcript = value.Str
		case "tool_name":
			toolName = value.Str
		case "tool_input":
			toolInput = value
		case "tool_response":
			response = value
		case "tool_calls":
			batch = value
		case "error":
			failure = value.Str
		case "is_interrupt":
			e.Result.Unfinished = value.Bool()
		case "duration_ms":
			e.Result.Duration = time.Duration(max(value.Int(), 0)) * time.Millisecond
		case "prompt":
			e.Text = transcript.ClaudeUserText(value.Str)
		case "source":
			e.Start = claudeStart(value.Str)
		}
		return true
	})
	if name != claudeName(kind) && (name != "" || toolName == "") {
		return nil, fmt.Errorf("the event is %q, not %s", text.Clip(name, 40), claudeName(kind))
	}
	if !disk.IsAbs(e.Dir) {
		e.Dir = dir()
	}
	e.Dir = disk.Clean(e.Dir)
	if kind == event.BeforeTool || kind == event.AfterTool || kind == event.ToolFailed {
		if toolName == "" || !toolInput.IsObject() {
			return nil, errors.New("the event has no tool_name or tool_input")
		}
		e.Call = tool.Claude(toolName, toolInput, e.Dir)
		claudeResult(e, response, failure)
	}
	claudeRejected(e, batch)
	return e, nil
}

// claudeRejected finds the edits that failed the client's own validation. A batch has no error flag, only the text.
func claudeRejected(e *event.Event, batch gjson.Result) {
	if !strings.Contains(batch.Raw, "tool_use_error") {
		return
	}
	for _, item := range batch.Array() {
		message, cancelled := tool.ClaudeRejection(item.Get("tool_response").Str)
		if message == "" || cancelled {
			continue
		}
		if call := tool.Claude(item.Get("tool_name").Str, item.Get("tool_input"), e.Dir); call.Action == tool.Write {
			e.Rejected = append(e.Rejected, event.Event{
				Kind: event.ToolFailed, Thread: e.Thread, PromptID: e.PromptID, Dir: e.Dir, Call: call, Result: tool.Result{Output: message},
			})
		}
	}
}

func claudeStart(source string) event.Start {
	switch source {
	case "startup", "clear":
		return event.Fresh
	case "compact":
		return event.Compacted
	}
	return event.Resumed
}

func claudeResult(e *event.Event, response gjson.Result, failure string) {
	r := &e.Result
	e.Reply = response.Raw
	switch {
	case e.Kind == event.ToolFailed:
		failed := tool.ClaudeFailure(failure)
		failed.Duration, failed.Unfinished = r.Duration, r.Unfinished
		*r = failed
	case e.Call.Action == tool.Shell:
		response.ForEach(func(key, value gjson.Result) bool {
			switch key.Str {
			case "stdout":
				r.Output = value.Str + r.Output
			case "stderr":
				if value.Str != "" {
					r.Output += "\n" + value.Str
				}
			case "interrupted":
				r.Unfinished = r.Unfinished || value.Bool()
			case "persistedOutputPath":
				r.File = value.Str
			case "backgroundTaskId":
				r.Unfinished = true
			}
			return true
		})
	case e.Call.Action == tool.Search || e.Call.Action == tool.List:
		r.Output = cmp.Or(response.Get("content").Str, response.Get("filenames").Raw)
	case e.Call.Tool == "TaskCreate":
		e.Call.Todos.Items[0].ID = response.Get("task.id").String()
	case e.Call.Action == tool.Read:
		r.Output = response.Raw
		// The counts follow the content, which is not worth decoding.
		if i := strings.LastIndex(response.Raw, `"numLines"`); i > 0 {
			counts := gjson.Parse("{" + response.Raw[i:])
			r.Skip, r.Lines, r.TotalLines = int(max(counts.Get("startLine").Int()-1, 0)), int(counts.Get("numLines").Int()), int(counts.Get("totalLines").Int())
		}
	default:
		r.Output = response.Raw
	}
}
