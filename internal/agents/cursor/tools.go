package cursor

import (
	"cmp"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// Translate translates one of Cursor's tools, and returns the folder that it runs in.
// Its hooks and its transcripts spell some names and inputs differently.
func Translate(name string, input gjson.Result, dir string) (tool.Call, string) {
	c, in := tool.Call{Tool: name, Input: input.Raw}, tool.Arguments{Result: input, Dir: dir}
	path := func() string { return in.Path("file_path", "path", "target_file") }
	switch name {
	case "Shell", "run_terminal_cmd":
		c.Action, c.Command, c.Background = tool.Shell, in.Text("command"), input.Get("is_background").Bool()
		c.Input, dir = input.Get("timeout").Raw+"\x00"+input.Get("required_permissions").Raw, disk.Clean(in.Path("cwd", "working_directory"))
	case "Read", "ReadFile", "read_file":
		c.SetRead(path(), in)
		if input.Get("offset").Int() < 0 { // from the end
			c.Limit = cmp.Or(c.Limit, int(min(-input.Get("offset").Int(), 1<<30)))
		}
	case "Grep", "rg", "grep":
		c.Action, c.Path, c.Pattern, c.Globs = tool.Search, path(), in.Text("pattern"), tool.SplitGlobs(in.Text("glob"))
		c.Limit, c.NamesOnly = in.Count("head_limit"), text.Listed("files_with_matches count", in.Text("output_mode"))
		c.Capped = c.Limit == 0
	case "Glob":
		c.Action, c.Path, c.Globs, c.Capped = tool.List, in.Path("target_directory"), tool.GlobAtAnyDepth(in.Text("glob_pattern", "pattern")), true
	case "LS", "List":
		c.Action, c.Path, c.Globs = tool.List, in.Path("target_directory", "file_path", "path"), []string{"*"}
	case "Write", "StrReplace", "Edit":
		c.Action, c.Path = tool.Write, path()
		switch {
		case input.Get("old_string").Exists():
			c.Edits = func() []tool.Edit {
				return []tool.Edit{tool.Replacement(input, "old_string", "new_string", "replace_all")}
			}
		case input.Get("content").Exists():
			c.SetOverwrite(c.Path, input, "content")
		case input.Get("contents").Exists():
			c.SetOverwrite(c.Path, input, "contents")
		}
	case "EditNotebook":
		c.Action, c.Path = tool.Write, in.Path("target_notebook")
	case "Delete":
		c.SetPatch([]tool.Patched{{Path: disk.Clean(path()), Deleted: true}})
		c.Edits = nil
	case "ApplyPatch":
		c.Input = cmp.Or(input.Str, in.Text("patch", "input"))
		c.SetPatch(tool.Patch(c.Input, dir))
	case "TodoWrite":
		c.Action, c.Todos.Replace = tool.Plan, !input.Get("merge").Bool()
		for _, todo := range input.Get("todos").Array() {
			c.Todos.Items = append(c.Todos.Items, tool.Todo{ID: todo.Get("id").String(), Text: todo.Get("content").Str, Status: tool.TodoStatus(todo)})
		}
	case "Await", "AwaitShell":
		c.Action = tool.Wait
	case "SemanticSearch", "ReadLints", "WebSearch", "WebFetch", "ListMcpResources", "FetchMcpResource":
		c.Action = tool.Inert
	case "Task", "Subagent", "AskQuestion", "CreatePlan", "SwitchMode":
		c.Harmless = true
	}
	return c, dir
}
