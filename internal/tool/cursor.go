package tool

import (
	"cmp"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// Cursor translates one of Cursor's tools, and returns the folder that it runs in.
// Its hooks and its transcripts spell some names and inputs differently.
func Cursor(name string, input gjson.Result, dir string) (Call, string) {
	c, in := Call{Tool: name, Input: input.Raw}, arguments{input, dir}
	path := func() string { return in.path("file_path", "path", "target_file") }
	switch name {
	case "Shell", "run_terminal_cmd":
		c.Action, c.Command, c.Background = Shell, in.text("command"), input.Get("is_background").Bool()
		c.Input, dir = input.Get("timeout").Raw+"\x00"+input.Get("required_permissions").Raw, disk.Clean(in.path("cwd", "working_directory"))
	case "Read", "ReadFile", "read_file":
		c.read(path(), in)
		if input.Get("offset").Int() < 0 { // from the end
			c.Limit = cmp.Or(c.Limit, int(min(-input.Get("offset").Int(), 1<<30)))
		}
	case "Grep", "rg", "grep":
		c.Action, c.Path, c.Pattern, c.Globs = Search, path(), in.text("pattern"), splitGlobs(in.text("glob"))
		c.Limit, c.NamesOnly = in.count("head_limit"), text.Listed("files_with_matches count", in.text("output_mode"))
		c.Capped = c.Limit == 0
	case "Glob":
		c.Action, c.Path, c.Globs, c.Capped = List, in.path("target_directory"), anyDepth(in.text("glob_pattern", "pattern")), true
	case "LS", "List":
		c.Action, c.Path, c.Globs = List, in.path("target_directory", "file_path", "path"), []string{"*"}
	case "Write", "StrReplace", "Edit":
		c.Action, c.Path = Write, path()
		switch {
		case input.Get("old_string").Exists():
			c.Edits = func() []Edit { return claudeEdits(input) }
		case input.Get("content").Exists():
			c.overwrite(c.Path, input, "content")
		case input.Get("contents").Exists():
			c.overwrite(c.Path, input, "contents")
		}
	case "EditNotebook":
		c.Action, c.Path = Write, in.path("target_notebook")
	case "Delete":
		c.patch([]Patched{{Path: disk.Clean(path()), Deleted: true}})
		c.Edits = nil
	case "ApplyPatch":
		c.Input = cmp.Or(input.Str, in.text("patch", "input"))
		c.patch(Patch(c.Input, dir))
	case "TodoWrite":
		c.Action, c.Todos.Replace = Plan, !input.Get("merge").Bool()
		for _, todo := range input.Get("todos").Array() {
			c.Todos.Items = append(c.Todos.Items, Todo{ID: todo.Get("id").String(), Text: todo.Get("content").Str, Status: status(todo)})
		}
	case "Await", "AwaitShell":
		c.Action = Wait
	case "SemanticSearch", "ReadLints", "WebSearch", "WebFetch", "ListMcpResources", "FetchMcpResource":
		c.Action = Inert
	case "Task", "Subagent", "AskQuestion", "CreatePlan", "SwitchMode":
		c.Harmless = true
	}
	return c, dir
}
