package agent

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
)

// claudeCall translates one of Claude Code's tools. One that is not named here may change anything.
func claudeCall(tool string, input gjson.Result, dir string) event.Call {
	c := event.Call{Tool: tool, Input: input.Raw}
	path := func(key string) string { return disk.Abs(dir, cmp.Or(input.Get(key).Str, ".")) }
	count := func(key string) int { return int(min(max(input.Get(key).Int(), 0), 1<<30)) }
	switch tool {
	case "Bash":
		c.Action, c.Command, c.Background = event.Shell, input.Get("command").Str, input.Get("run_in_background").Bool()
		c.Input = input.Get("timeout").Raw + "\x00" + input.Get("dangerouslyDisableSandbox").Raw
	case "Read":
		c.Action, c.Path = event.Read, path("file_path")
		c.Ranged = input.Get("offset").Exists() || input.Get("limit").Exists() || input.Get("allow_large").Bool()
		if !strings.HasSuffix(c.Path, ".ipynb") { // a notebook is always read whole
			c.Skip, c.Limit = max(count("offset")-1, 0), count("limit")
		}
	case "NotebookRead":
		c.Action, c.Path = event.Read, path("notebook_path")
	case "Grep":
		c.Action, c.Path, c.Pattern = event.Search, path("path"), input.Get("pattern").Str
		c.Globs, c.Limit = splitGlobs(input.Get("glob").Str), count("head_limit")
		c.Capped = !input.Get("head_limit").Exists() // at 250
		c.NamesOnly = input.Get("output_mode").Str != "content"
	case "Glob":
		c.Action, c.Path, c.Globs, c.Capped = event.List, path("path"), []string{input.Get("pattern").Str}, true
	case "Write":
		c.Action, c.Path, c.Overwrites = event.Write, path("file_path"), true
		c.Edits = func() []event.Edit { return []event.Edit{{New: input.Get("content").Str, Whole: true}} }
	case "Edit":
		c.Action, c.Path = event.Write, path("file_path")
		c.Edits = func() []event.Edit { return claudeEdits(input) }
	case "MultiEdit":
		c.Action, c.Path = event.Write, path("file_path")
		c.Edits = func() []event.Edit { return claudeEdits(input.Get("edits").Array()...) }
	case "NotebookEdit":
		c.Action, c.Path = event.Write, path("notebook_path")
	case "TodoWrite":
		c.Action, c.Todos.Replace = event.Plan, true
		for i, todo := range input.Get("todos").Array() {
			c.Todos.Items = append(c.Todos.Items, event.Todo{ID: strconv.Itoa(i), Text: todo.Get("content").Str, Status: claudeStatus(todo)})
		}
	case "TaskCreate", "TaskUpdate":
		c.Action = event.Plan
		c.Todos.Items = []event.Todo{{ID: input.Get("taskId").String(), Text: input.Get("subject").Str, Status: claudeStatus(input)}}
	case "TaskOutput", "BashOutput", "Monitor", "ScheduleWakeup", "Sleep":
		c.Action = event.Wait
	default:
		if text.Listed("LS LSP WebFetch WebSearch ToolSearch TaskList TaskGet ListAgents ListMcpResourcesTool ReadMcpResourceTool", tool) {
			c.Action = event.Inert
		}
		// A filesystem server's tools name what they do.
		if strings.HasPrefix(tool, "mcp__") && text.HasAnySuffix(tool, "write_file", "edit_file", "create_file") && input.Get("path").Exists() {
			c.Action, c.Path = event.Write, path("path")
		}
	}
	return c
}

func claudeEdits(inputs ...gjson.Result) []event.Edit {
	var edits []event.Edit
	for _, edit := range inputs {
		old := edit.Get("old_string").Str
		edits = append(edits, event.Edit{Old: old, New: edit.Get("new_string").Str, All: edit.Get("replace_all").Bool(), Whole: old == ""})
	}
	return edits
}

func claudeStatus(todo gjson.Result) event.Status {
	switch todo.Get("status").Str {
	case "pending":
		return event.Pending
	case "in_progress":
		return event.Started
	case "completed", "deleted":
		return event.Closed
	}
	return event.Unchanged
}

// splitGlobs splits at spaces and at commas outside braces, and leaves out exclusions.
func splitGlobs(s string) []string {
	var globs []string
	for field := range strings.FieldsSeq(s) {
		parts := []string{field}
		if !strings.Contains(field, "{") {
			parts = strings.Split(field, ",")
		}
		for _, glob := range parts {
			if glob != "" && glob[0] != '!' {
				globs = append(globs, glob)
			}
		}
	}
	return globs
}
