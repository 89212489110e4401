package agent

import (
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
type Claude struct{ settings }

var claudeHooks = [...]Hook{
	{"PreToolUse", event.BeforeTool, ""},
	{"PostToolUse", event.AfterTool, ""},
	{"PostToolUseFailure", event.ToolFailed, ""},
	{"PostToolBatch", event.AfterBatch, ""},
	{"UserPromptSubmit", event.Prompt, ""},
	{"PreCompact", event.BeforeCompact, ""},
	{"SessionStart", event.SessionStart, ""},
	{ClaudeSkillEvent, event.BeforeTool, ""},
}

// ClaudeSkillEvent comes before each !`command` of a skill or a slash command, for which there is no PreToolUse.
const ClaudeSkillEvent = "PreSkillShellCommand"

// Hooks implements [Wire].
func (Claude) Hooks() []Hook { return claudeHooks[:] }

func claudeName(kind event.Kind) string { return NameOf(claudeHooks[:], kind) }

// Can implements [event.Client]. No hook can change a failure's output.
func (Claude) Can(ability event.Ability, e *event.Event) bool {
	return ability != event.Replace && ability != event.Withhold || e.Kind != event.ToolFailed
}

// IsSettings implements [event.Client].
func (Claude) IsSettings(file string) bool {
	return isFile(file, "claude", "settings.json settings.local.json")
}

func claudeProject(host Host) string {
	if dir := host.Getenv("CLAUDE_PROJECT_DIR"); disk.IsAbs(dir) {
		return dir
	}
	return ""
}

// Decode implements [Wire].
func (Claude) Decode(input string, kind event.Kind, host Host) (*event.Event, error) {
	e := &event.Event{Kind: kind, Project: claudeProject(host)}
	var name, toolName, failure string
	var toolInput, response, batch gjson.Result
	gjson.Parse(input).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "hook_event_name":
			name = value.Str
		case "session_id":
			e.Thread.Session = text.Clip(value.Str, maxID)
		case "agent_id":
			e.Thread.Agent = text.Clip(value.Str, maxID)
		case "prompt_id":
			e.PromptID = text.Clip(value.Str, maxID)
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
			e.Text, e.Relayed = transcript.ClaudeUserText(value.Str), claudeMonitorEvent(value.Str)
		case "source":
			e.Start = claudeStart(value.Str)
		}
		return true
	})
	inSkill := name == ClaudeSkillEvent && kind == event.BeforeTool
	if name != claudeName(kind) && !inSkill && (name != "" || toolName == "") {
		return nil, wrongEvent(name, claudeName(kind))
	}
	e.Dir = host.dir(e.Dir)
	e.Attached = host.absolute(e.Dir, claudeMentions(e.Text))
	if isCall(kind) {
		if toolName == "" || !toolInput.IsObject() {
			return nil, errNoCall
		}
		e.Call = tool.Claude(toolName, toolInput, e.Dir)
		if inSkill {
			e.Call, e.InSkill = tool.ClaudeSkillCommand(toolName, toolInput), true
		}
		claudeResult(e, response, failure)
	}
	claudeRejected(e, batch)
	return e, nil
}

// claudeMonitorEvent returns the lines that the Monitor tool sends in a prompt of its own, or "".
func claudeMonitorEvent(prompt string) string {
	if !strings.HasPrefix(strings.TrimSpace(prompt), "<task-notification>") {
		return ""
	}
	_, lines, _ := strings.Cut(prompt, "<event>")
	// The client escapes them for its tags.
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(lines)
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
	case e.Call.Action == tool.Search && response.Get("content").Str != "":
		r.Output = response.Get("content").Str
	case e.Call.Action == tool.Write && !strings.HasPrefix(e.Call.Tool, "mcp__"): // the model is told only the file's name
	case e.Call.Tool == "TaskCreate":
		e.Call.Todos.Items[0].ID = response.Get("task.id").String()
	case e.Call.Action == tool.Read:
		r.Output, r.JSON = response.Raw, true
		// The counts follow the content, which is not worth decoding.
		if i := strings.LastIndex(response.Raw, `"numLines"`); i > 0 {
			counts := gjson.Parse("{" + response.Raw[i:])
			r.Skip, r.Lines, r.TotalLines = int(max(counts.Get("startLine").Int()-1, 0)), int(counts.Get("numLines").Int()), int(counts.Get("totalLines").Int())
		}
	default:
		r.Output, r.JSON = response.Raw, true
	}
}
