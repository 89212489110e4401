// Package agent holds the agents' wire formats. They translate and never decide.
package agent

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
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
	var name, tool, failure string
	var toolInput, response gjson.Result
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
			tool = value.Str
		case "tool_input":
			toolInput = value
		case "tool_response":
			response = value
		case "error":
			failure = value.Str
		case "is_interrupt":
			e.Result.Unfinished = value.Bool()
		case "duration_ms":
			e.Result.Duration = time.Duration(max(value.Int(), 0)) * time.Millisecond
		case "prompt":
			e.Text = claudeUserText(value.Str)
		case "source":
			e.Start = claudeStart(value.Str)
		}
		return true
	})
	if name != claudeName(kind) && (name != "" || tool == "") {
		return nil, fmt.Errorf("the event is %q, not %s", text.Clip(name, 40), claudeName(kind))
	}
	if !disk.IsAbs(e.Dir) {
		e.Dir = dir()
	}
	e.Dir = disk.Clean(e.Dir)
	if kind == event.BeforeTool || kind == event.AfterTool || kind == event.ToolFailed {
		if tool == "" || !toolInput.IsObject() {
			return nil, errors.New("the event has no tool_name or tool_input")
		}
		e.Call = claudeCall(tool, toolInput, e.Dir)
		claudeResult(e, response, failure)
	}
	return e, nil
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

// claudeUserText returns what the user wrote in a prompt, which may be nothing.
func claudeUserText(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if _, rest, ok := strings.Cut(prompt, "<command-name>"); ok && strings.HasPrefix(prompt, "<command-") {
		name, rest, _ := strings.Cut(rest, "<")
		_, args, _ := strings.Cut(rest, "<command-args>")
		if args, _, _ = strings.Cut(args, "</command-args>"); strings.TrimSpace(args) == "" || text.Listed("/compact /model /effort", name) {
			return ""
		}
		return name + " " + args
	}
	if text.HasAnyPrefix(prompt, "<task-notification>", "<local-command-", "<bash-", "<system-reminder>", "<ide_", "[Request interrupted") {
		return ""
	}
	return prompt
}

func claudeResult(e *event.Event, response gjson.Result, failure string) {
	r := &e.Result
	switch {
	case e.Kind == event.ToolFailed:
		r.Output = failure
		first, rest, _ := strings.Cut(failure, "\n")
		if code, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code ")); err == nil && strings.HasPrefix(first, "Exit") {
			r.ExitCode, r.Output = code, rest
			r.Cut = strings.Contains(rest, " characters truncated] ...")
		}
	case e.Call.Action == event.Shell:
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
			case "backgroundTaskId":
				r.Unfinished = true
			}
			return true
		})
	case e.Call.Action == event.Search || e.Call.Action == event.List:
		r.Output = cmp.Or(response.Get("content").Str, response.Get("filenames").Raw)
	case e.Call.Tool == "TaskCreate":
		e.Call.Todos.Items[0].ID = response.Get("task.id").String()
	default:
		r.Output = response.Raw
	}
}

// Encode returns the hook's output for a decision; nothing for silence.
func (Claude) Encode(e *event.Event, d event.Decision) []byte {
	if d.Action() == "" {
		return nil
	}
	if e.Kind == event.BeforeCompact { // this event takes plain text and rejects JSON
		return []byte(d.Advice + "\n")
	}
	out := []byte(`{"hookSpecificOutput":{"hookEventName":"` + claudeName(e.Kind) + `"`)
	if d.Verdict != event.Pass {
		out = append(out, `,"permissionDecision":"`+d.Verdict.String()+`","permissionDecisionReason":`...)
		out = gjson.AppendJSONString(out, d.Reason)
	}
	if d.Advice != "" {
		out = gjson.AppendJSONString(append(out, `,"additionalContext":`...), d.Advice)
	}
	return append(out, "}}\n"...)
}
