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
	c := tool.Call{Tool: name, Input: input.Raw}
	in := tool.Arguments{Result: input, Dir: dir}
	path := func() string { return in.Path("file_path", "path", "target_file") }
	switch name {
	case "Shell", "run_terminal_cmd":
		c.Action = tool.Shell
		c.Command = in.Text("command")
		c.Background = input.Get("is_background").Bool()
		c.Input = input.Get("timeout").Raw + "\x00" + input.Get("required_permissions").Raw
		dir = disk.Clean(in.Path("cwd", "working_directory"))
	case "Read", "ReadFile", "read_file":
		c.SetRead(path(), in)
		if input.Get("offset").Int() < 0 { // from the end
			c.Limit = cmp.Or(c.Limit, int(min(-input.Get("offset").Int(), 1<<30)))
		}
	case "Grep", "rg", "grep":
		c.Action = tool.Search
		c.Path = path()
		c.Pattern = in.Text("pattern")
		c.Globs = tool.SplitGlobs(in.Text("glob"))
		c.Limit = in.Count("head_limit")
		c.NamesOnly = text.Listed("files_with_matches count", in.Text("output_mode"))
		c.Capped = c.Limit == 0
	case "Glob":
		c.Action = tool.List
		c.Path = in.Path("target_directory")
		c.Globs = tool.GlobAtAnyDepth(in.Text("glob_pattern", "pattern"))
		c.Capped = true
	case "LS", "List":
		c.Action = tool.List
		c.Path = in.Path("target_directory", "file_path", "path")
		c.Globs = []string{"*"}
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
		c.SetPatch([]tool.PatchedFile{{Path: disk.Clean(path()), Deleted: true}})
		c.Edits = nil
	case "ApplyPatch":
		c.Input = cmp.Or(input.Str, in.Text("patch", "input"))
		c.SetPatch(tool.Patch(c.Input, dir))
	case "TodoWrite":
		c.Action = tool.Plan
		c.Todos.Replace = !input.Get("merge").Bool()
		for _, todo := range input.Get("todos").Array() {
			item := tool.Todo{ID: todo.Get("id").String(), Text: todo.Get("content").Str, Status: tool.TodoStatus(todo)}
			c.Todos.Items = append(c.Todos.Items, item)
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
