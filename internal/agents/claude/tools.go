package claude

import (
	"path"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/text"
	"enforce/internal/tool"
)

// Translate translates one of Claude Code's tools. One that is not named here may change anything.
func Translate(name string, input gjson.Result, dir string) tool.Call {
	c := tool.Call{Tool: name, Input: input.Raw}
	in := tool.Arguments{Result: input, Dir: dir}
	switch name {
	case "Bash":
		c.Action = tool.Shell
		c.Command = input.Get("command").Str
		c.Background = input.Get("run_in_background").Bool()
		c.Input = input.Get("timeout").Raw + "\x00" + input.Get("dangerouslyDisableSandbox").Raw
	case "Read":
		c.SetRead(in.Path("file_path"), in)
		c.Ranged = c.Ranged || input.Get("allow_large").Bool()
		if strings.HasSuffix(c.Path, ".ipynb") { // a notebook is always read whole
			c.Skip, c.Limit = 0, 0
		}
	case "NotebookRead":
		c.Action, c.Path = tool.Read, in.Path("notebook_path")
	case "Grep":
		c.Action = tool.Search
		c.Path = in.Path("path")
		c.Pattern = input.Get("pattern").Str
		c.Globs = tool.SplitGlobs(input.Get("glob").Str)
		c.Limit = in.Count("head_limit")
		c.Capped, c.LimitName = !input.Get("head_limit").Exists(), "head_limit" // at 250
		c.NamesOnly = input.Get("output_mode").Str != "content"
	case "Glob":
		c.Action = tool.List
		c.Path = in.Path("path")
		c.Globs = []string{input.Get("pattern").Str}
		c.Capped = true
	case "Write":
		c.SetOverwrite(in.Path("file_path"), input, "content")
	case "Edit":
		c.Action, c.Path = tool.Write, in.Path("file_path")
		c.Edits = func() []tool.Edit { return parseEdits(input) }
	case "MultiEdit":
		c.Action, c.Path = tool.Write, in.Path("file_path")
		c.Edits = func() []tool.Edit { return parseEdits(input.Get("edits").Array()...) }
	case "NotebookEdit":
		c.Action, c.Path = tool.Write, in.Path("notebook_path")
	case "TodoWrite":
		c.SetPlan(input.Get("todos"), "content")
	case "TaskCreate", "TaskUpdate":
		c.Action = tool.Plan
		c.Todos.Items = []tool.Todo{{ID: input.Get("taskId").String(), Text: input.Get("subject").Str, Status: tool.TodoStatus(input)}}
	case "TaskOutput", "BashOutput", "Monitor", "ScheduleWakeup", "Sleep":
		c.Action, c.Runs = tool.Wait, in.Text("command")
	case "Agent", "Task", "Workflow", "SendMessage", "SubagentHandback", "TaskStop", "KillShell", "KillBash", "Skill", "SlashCommand",
		"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "StructuredOutput", "SendUserMessage", "PushNotification":
		c.Harmless = true
	default:
		if text.Listed("LS LSP WebFetch WebSearch ToolSearch TaskList TaskGet ListAgents ListMcpResourcesTool ReadMcpResourceTool", name) {
			c.Action = tool.Inert
		}
		// A filesystem server's tools name what they do.
		if strings.HasPrefix(name, "mcp__") && text.HasAnySuffix(name, "write_file", "edit_file", "create_file") && input.Get("path").Exists() {
			c.Action, c.Path = tool.Write, in.Path("path")
			if strings.HasSuffix(name, "edit_file") { // which returns a diff
				c.Reveals = tool.RevealsNearbyLines
			}
			return c
		}
	}
	if c.Action == tool.Write && showsLaterChanges(c.Path) {
		c.Reveals = tool.RevealsLaterChanges
	}
	return c
}

// showsLaterChanges reports whether the client shows the later changes of a file that the agent wrote. It spares a few names.
func showsLaterChanges(file string) bool {
	name := path.Base(file)
	return !strings.HasPrefix(name, ".env.") && !text.HasAnySuffix(name, ".env", ".key", ".pem") && !text.Listed("id_rsa secrets.yaml", name)
}

// skillCommand translates a command that the client runs as it loads a skill. As with Monitor, no hook hears how it ends.
func skillCommand(name string, input gjson.Result) tool.Call {
	c := tool.Call{Tool: name, Input: input.Raw}
	if name == "Bash" {
		c.Action, c.Runs = tool.Wait, input.Get("command").Str
	}
	return c
}

func parseEdits(inputs ...gjson.Result) []tool.Edit {
	var edits []tool.Edit
	for _, edit := range inputs {
		edits = append(edits, tool.Replacement(edit, "old_string", "new_string", "replace_all"))
	}
	return edits
}

// parseFailure reads the text of a call that failed.
func parseFailure(message string) tool.Result {
	first, rest, _ := strings.Cut(message, "\n")
	code, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code "))
	if err != nil || !strings.HasPrefix(first, "Exit") {
		return tool.Result{Output: message}
	}
	r := tool.Result{Output: rest, ExitCode: code}
	r.Cut, r.EndLost = parseTruncation(rest)
	return r
}

// parseRejection returns why the client turned a call away without running it, or "" if it did not.
// A call that was only cancelled along with another has no fault of its own.
func parseRejection(message string) (why string, cancelled bool) {
	message, ok := strings.CutPrefix(message, "<tool_use_error>")
	if !ok {
		return "", false
	}
	why, _, _ = strings.Cut(strings.TrimSuffix(message, "</tool_use_error>"), "\n") // the rest repeats the input
	return why, text.HasAnyPrefix(why, "Cancelled", "Sibling")
}

// parseTruncation reads the mark in a failure's output. The client keeps the two ends
// of the first 30,000 characters, so the true end is gone if there were that many.
func parseTruncation(output string) (cut, endLost bool) {
	before, _, cut := strings.Cut(output, " characters truncated] ...")
	dropped, _ := strconv.Atoi(before[strings.LastIndexByte(before, '[')+1:])
	return cut, cut && dropped >= 19_900
}
