package agents_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"enforce/internal/agents/cursor"
	"enforce/internal/agents/gemini"
	"enforce/internal/agents/opencode"
	"enforce/internal/agents/pi"
	"enforce/internal/tool"
)

func TestVocabularies(t *testing.T) {
	const patch = `*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n*** End Patch`
	for _, c := range []struct {
		translate         func(string, gjson.Result, string) (tool.Call, string)
		name, input, want string
	}{
		{gemini.Translate, "run_shell_command", `{"command":"ls","dir_path":"web"}`, "shell ls in /p/web"},
		{gemini.Translate, "read_file", `{"file_path":"a","start_line":11,"end_line":20}`, "read /p/a 10+10"},
		{gemini.Translate, "read_file", `{"file_path":"a","start_line":11}`, "read /p/a 10+0"},
		{
			gemini.Translate, "grep_search", `{"pattern":"x","dir_path":"web","include_pattern":"*.ts","total_max_matches":5}`,
			"search /p/web [*.ts] 5",
		},
		{gemini.Translate, "list_directory", `{"dir_path":"web"}`, "list /p/web [*]"},
		{gemini.Translate, "replace", `{"file_path":"a","old_string":"x","new_string":"y","allow_multiple":true}`, "write /p/a x>y all"},
		{gemini.Translate, "write_todos", `{"todos":[{"description":"x","status":"cancelled"}]}`, "plan [{0 x 3}]"},
		{cursor.Translate, "Shell", `{"command":"ls","cwd":""}`, "shell ls in /p"},
		{cursor.Translate, "Shell", `{"command":"ls","working_directory":"/q"}`, "shell ls in /q"},
		{cursor.Translate, "Read", `{"path":"a","offset":-20}`, "read /p/a 0+20"},
		{cursor.Translate, "Write", `{"path":"a","contents":"y"}`, "write /p/a >y"},
		{cursor.Translate, "Delete", `{"file_path":"a"}`, "write /p/a and 1 patched"},
		{cursor.Translate, "ApplyPatch", `"` + patch + `"`, "write /p/a >x\n and 2 patched"},
		{opencode.Translate, "bash", `{"command":"ls","workdir":"../q"}`, "shell ls in /q"},
		{opencode.Translate, "read", `{"filePath":"/a","offset":1,"limit":2}`, "read /a 0+2"},
		{opencode.Translate, "glob", `{"pattern":"*.ts"}`, "list /p/. [**/*.ts]"},
		{opencode.Translate, "edit", `{"filePath":"a","oldString":"x","newString":"y"}`, "write /p/a x>y"},
		{opencode.Translate, "apply_patch", `{"patchText":"` + patch + `"}`, "write /p/a >x\n and 2 patched"},
		{pi.Translate, "edit", `{"path":"a","edits":[{"oldText":"x","newText":"y"},{"oldText":"v","newText":"w"}]}`, "write /p/a x>y v>w"},
		{pi.Translate, "grep", `{"pattern":"x","glob":"*.go","limit":9}`, "search /p/. [*.go] 9"},
	} {
		if got := describeCall(c.translate(c.name, gjson.Parse(c.input), "/p")); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.name, c.input, got, c.want)
		}
	}
}

func describeCall(c tool.Call, dir string) string {
	switch c.Action {
	case tool.Shell:
		return "shell " + c.Command + " in " + dir
	case tool.Read:
		return fmt.Sprintf("read %s %d+%d", c.Path, c.Skip, c.Limit)
	case tool.Search:
		return fmt.Sprint("search ", c.Path, " ", c.Globs, c.Limit)
	case tool.List:
		return fmt.Sprint("list ", c.Path, " ", c.Globs)
	case tool.Plan:
		return fmt.Sprint("plan ", c.Todos.Items)
	default:
	}
	s := "write " + c.Path
	if c.Edits != nil {
		for _, edit := range c.Edits() {
			s += " " + edit.Old + ">" + edit.New
			if edit.All {
				s += " all"
			}
		}
	}
	if c.Patch != nil {
		s += fmt.Sprintf(" and %d patched", len(c.Patch))
	}
	return s
}
