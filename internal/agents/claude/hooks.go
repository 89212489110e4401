package claude

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// Adapter is Claude Code's side of the hooks.
type Adapter struct{ agent.AdapterDefaults }

var hooks = [...]agent.Hook{
	{Name: "PreToolUse", Kind: event.BeforeTool},
	{Name: "PostToolUse", Kind: event.AfterTool},
	{Name: "PostToolUseFailure", Kind: event.ToolFailed},
	{Name: "UserPromptSubmit", Kind: event.Prompt},
	{Name: "PreCompact", Kind: event.BeforeCompact},
	{Name: "SessionStart", Kind: event.SessionStart},
	{Name: SkillEvent, Kind: event.BeforeTool, Optional: true, InSkill: true},
}

// SkillEvent comes before each !`command` of a skill or a slash command, for which there is no PreToolUse.
const SkillEvent = "PreSkillShellCommand"

// Hooks implements [agent.Adapter].
func (Adapter) Hooks() []agent.Hook { return hooks[:] }

func eventName(kind event.Kind) string { return agent.NameOf(hooks[:], kind) }

// Can implements [event.Client].
func (Adapter) Can(ability event.Ability, e *event.Event) bool {
	switch ability {
	case event.AsksUser, event.LimitsReads, event.InjectsAfterCompaction, event.InjectsAtStart, event.InjectsWithPrompt,
		event.ReadsUsage, event.ReadsCacheLife, event.ReadsLogAfterCalls:
		return true
	case event.ReplacesResults, event.WithholdsResults: // no hook can change a failure's output
		return e.Kind != event.ToolFailed
	default:
		return false
	}
}

// ProjectDir implements [agent.Adapter].
func (Adapter) ProjectDir(host agent.Host) string {
	if dir := host.Getenv(projectVariable); disk.IsAbs(dir) {
		return dir
	}
	return ""
}

// Decode implements [agent.Adapter].
func (a Adapter) Decode(input string, kind event.Kind, host agent.Host) (*event.Event, error) {
	e := &event.Event{Kind: kind, Project: a.ProjectDir(host)}
	var name, toolName, failure string
	var toolInput, response gjson.Result
	gjson.Parse(input).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "hook_event_name":
			name = value.Str
		case "session_id":
			e.Thread.Session = text.Clip(value.Str, agent.MaxID)
		case "agent_id":
			e.Thread.Agent = text.Clip(value.Str, agent.MaxID)
		case "prompt_id":
			e.PromptID = text.Clip(value.Str, agent.MaxID)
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
		case "error":
			failure = value.Str
		case "is_interrupt":
			e.Result.Unfinished = value.Bool()
		case "duration_ms":
			e.Result.Duration = time.Duration(max(value.Int(), 0)) * time.Millisecond
		case "prompt":
			e.Text = userText(value.Str)
			e.MonitorOutput = monitorLines(value.Str)
		case "source":
			e.Start = agent.StartOf(value.Str)
		}
		return true
	})
	inSkill := name == SkillEvent && kind == event.BeforeTool
	if name != eventName(kind) && !inSkill && (name != "" || toolName == "") {
		return nil, agent.WrongEvent(name, eventName(kind))
	}
	e.Dir = host.Dir(e.Dir)
	e.Attached = host.AttachedPaths(e.Dir, mentionedFiles(e.Text))
	if agent.IsCall(kind) {
		if toolName == "" || !toolInput.IsObject() {
			return nil, agent.ErrNoCall
		}
		e.Call = Translate(toolName, toolInput, e.Dir)
		if inSkill {
			e.Call = skillCommand(toolName, toolInput)
			e.InSkill = true
		}
		setResult(e, response, failure)
	}
	return e, nil
}

// monitorLines returns the lines that the Monitor tool sends in a prompt of its own, or "".
func monitorLines(prompt string) string {
	if !strings.HasPrefix(strings.TrimSpace(prompt), "<task-notification>") {
		return ""
	}
	_, lines, _ := strings.Cut(prompt, "<event>")
	// The client escapes them for its tags.
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(lines)
}

func setResult(e *event.Event, response gjson.Result, failure string) {
	r := &e.Result
	e.RawResult = response.Raw
	switch {
	case e.Kind == event.ToolFailed:
		failed := parseFailure(failure)
		failed.Duration = r.Duration
		failed.Unfinished = r.Unfinished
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
			r.Skip = int(max(counts.Get("startLine").Int()-1, 0))
			r.Lines = int(counts.Get("numLines").Int())
			r.TotalLines = int(counts.Get("totalLines").Int())
		}
	default:
		r.Output, r.JSON = response.Raw, true
	}
}
