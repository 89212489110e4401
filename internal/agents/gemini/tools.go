package gemini

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// Translate translates one of Gemini CLI's tools, and returns the folder that it runs in.
func Translate(name string, input gjson.Result, dir string) (tool.Call, string) {
	c := tool.Call{Tool: name, Input: input.Raw}
	in := tool.Arguments{Result: input, Dir: dir}
	switch name {
	case "run_shell_command":
		c.Action = tool.Shell
		c.Command = in.Text("command")
		c.Background = input.Get("is_background").Bool()
		c.Input = input.Get("additional_permissions").Raw
		dir = disk.Clean(in.Path("dir_path", "directory"))
	case "read_file":
		c.Action, c.Path = tool.Read, in.Path("file_path", "absolute_path")
		c.Ranged = input.Get("start_line").Exists() || input.Get("end_line").Exists() || input.Get("limit").Exists()
		c.Skip = max(in.Count("start_line")-1, in.Count("offset")) // older versions count an offset from 0
		c.Limit = in.Count("limit")
		if end := in.Count("end_line"); end > 0 {
			c.Limit = max(end-c.Skip, 1)
		}
	case "read_many_files":
		c.Action, c.Path = tool.Search, dir
		for _, glob := range input.Get("include").Array() {
			c.Globs = append(c.Globs, glob.Str)
		}
	case "grep_search", "search_file_content":
		c.Action = tool.Search
		c.Path = in.Path("dir_path", "path")
		c.Pattern = in.Text("pattern")
		c.Globs = tool.SplitGlobs(in.Text("include_pattern", "include"))
		c.NamesOnly = input.Get("names_only").Bool()
		c.Limit, c.LimitName = in.Count("total_max_matches"), "total_max_matches"
		c.Capped = c.Limit == 0 // at 100
	case "glob":
		c.Action = tool.List
		c.Path = in.Path("dir_path", "path")
		c.Globs = []string{in.Text("pattern")}
	case "list_directory":
		c.Action = tool.List
		c.Path = in.Path("dir_path", "path")
		c.Globs = []string{"*"}
	case "write_file":
		c.SetOverwrite(in.Path("file_path"), input, "content")
	case "replace":
		c.Action = tool.Write
		c.Path = in.Path("file_path")
		c.Reveals = tool.RevealsNearbyLines
		c.Edits = func() []tool.Edit {
			return []tool.Edit{tool.Replacement(input, "old_string", "new_string", "allow_multiple")}
		}
	case "write_todos":
		c.SetPlan(input.Get("todos"), "description")
	case "read_background_output", "list_background_processes":
		c.Action = tool.Wait
	case "invoke_agent", "codebase_investigator", "generalist", "cli_help", "ask_user", "enter_plan_mode", "exit_plan_mode",
		"tracker_create_task", "tracker_update_task", "tracker_add_dependency":
		c.Harmless = true
	default:
		if text.Listed("google_web_search web_fetch get_internal_docs activate_skill update_topic complete_task "+
			"read_mcp_resource list_mcp_resources tracker_get_task tracker_list_tasks tracker_visualize", name) {
			c.Action = tool.Inert
		}
	}
	return c, dir
}

// parseCommandOutput takes the client's frame off a command's output, with the process ids that differ in every run.
func parseCommandOutput(shown string) tool.Result {
	var r tool.Result
	if at := strings.LastIndex(shown, "\n\n<hook_context>"); at >= 0 && strings.HasSuffix(shown, "</hook_context>") {
		shown = shown[:at]
	}
	if strings.HasPrefix(shown, "Output too large.") {
		_, shown, r.Cut = strings.Cut(shown, "\n")
	}
	shown = withoutUntrustedTags(shown)
	output, framed := strings.CutPrefix(shown, "Output: ")
	if !framed {
		r.Output = shown
		r.Unfinished = text.HasAnyPrefix(shown, "Command was cancelled", "Command moved to background", "Command is running in background")
		if strings.HasPrefix(shown, "Command was automatically cancelled") {
			r.ExitCode = tool.ExitTimedOut
		}
		return r
	}
	// Each of these is there only if it has a value, and they are taken from the end.
	for _, label := range [...]string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "} {
		at := strings.LastIndexByte(output, '\n')
		value, found := strings.CutPrefix(output[at+1:], label)
		if !found || at < 0 {
			continue
		}
		output = output[:at]
		code, err := strconv.Atoi(value)
		if label == "Exit Code: " && err == nil {
			r.ExitCode = code
		} else if label == "Signal: " && value != "(none)" && value != "0" {
			r.ExitCode = 128 + code
		}
	}
	if output != "(empty)" {
		r.Output = output
	}
	return r
}

// withoutUntrustedTags takes off the tags that mark a result as untrusted.
func withoutUntrustedTags(shown string) string {
	if strings.HasPrefix(shown, "<untrusted_context") {
		_, shown, _ = strings.Cut(shown, "\n")
		return strings.TrimSuffix(shown, "\n</untrusted_context>")
	}
	return shown
}
