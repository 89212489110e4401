package tool

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"
)

func TestVocabularies(t *testing.T) {
	const patch = `*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n*** End Patch`
	for _, c := range []struct {
		translate         func(string, gjson.Result, string) (Call, string)
		name, input, want string
	}{
		{Gemini, "run_shell_command", `{"command":"ls","dir_path":"web"}`, "shell ls in /p/web"},
		{Gemini, "read_file", `{"file_path":"a","start_line":11,"end_line":20}`, "read /p/a 10+10"},
		{Gemini, "read_file", `{"file_path":"a","start_line":11}`, "read /p/a 10+0"},
		{Gemini, "grep_search", `{"pattern":"x","dir_path":"web","include_pattern":"*.ts","total_max_matches":5}`, "search /p/web [*.ts] 5"},
		{Gemini, "list_directory", `{"dir_path":"web"}`, "list /p/web [*]"},
		{Gemini, "replace", `{"file_path":"a","old_string":"x","new_string":"y","allow_multiple":true}`, "write /p/a x>y all"},
		{Gemini, "write_todos", `{"todos":[{"description":"x","status":"cancelled"}]}`, "plan [{0 x 3}]"},
		{Cursor, "Shell", `{"command":"ls","cwd":""}`, "shell ls in /p"},
		{Cursor, "Shell", `{"command":"ls","working_directory":"/q"}`, "shell ls in /q"},
		{Cursor, "Read", `{"path":"a","offset":-20}`, "read /p/a 0+20"},
		{Cursor, "Write", `{"path":"a","contents":"y"}`, "write /p/a >y"},
		{Cursor, "Delete", `{"file_path":"a"}`, "write /p/a and 1 patched"},
		{Cursor, "ApplyPatch", `"` + patch + `"`, "write /p/a >x\n and 2 patched"},
		{Opencode, "bash", `{"command":"ls","workdir":"../q"}`, "shell ls in /q"},
		{Opencode, "read", `{"filePath":"/a","offset":1,"limit":2}`, "read /a 0+2"},
		{Opencode, "glob", `{"pattern":"*.ts"}`, "list /p/. [**/*.ts]"},
		{Opencode, "edit", `{"filePath":"a","oldString":"x","newString":"y"}`, "write /p/a x>y"},
		{Opencode, "apply_patch", `{"patchText":"` + patch + `"}`, "write /p/a >x\n and 2 patched"},
		{Pi, "edit", `{"path":"a","edits":[{"oldText":"x","newText":"y"},{"oldText":"v","newText":"w"}]}`, "write /p/a x>y v>w"},
		{Pi, "grep", `{"pattern":"x","glob":"*.go","limit":9}`, "search /p/. [*.go] 9"},
	} {
		if got := describe(c.translate(c.name, gjson.Parse(c.input), "/p")); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.name, c.input, got, c.want)
		}
	}
}

func describe(c Call, dir string) string {
	switch c.Action {
	case Shell:
		return "shell " + c.Command + " in " + dir
	case Read:
		return fmt.Sprintf("read %s %d+%d", c.Path, c.Skip, c.Limit)
	case Search:
		return fmt.Sprint("search ", c.Path, " ", c.Globs, c.Limit)
	case List:
		return fmt.Sprint("list ", c.Path, " ", c.Globs)
	case Plan:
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

func TestGeminiOutput(t *testing.T) {
	for shown, want := range map[string]Result{
		"<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 8551\n</untrusted_context>\n\n<hook_context>x</hook_context>": {Output: "no", ExitCode: 2},
		"Output: (empty)\nBackground PIDs: 7, 8\nProcess Group PGID: 6":                                                                   {},
		"Output: Exit Code: 3\nProcess Group PGID: 6":                                                                                     {Output: "Exit Code: 3"},
		"Output: x\nSignal: 9\nProcess Group PGID: 6":                                                                                     {Output: "x", ExitCode: 137},
		"Output too large. For full output see: /f\nOutput: x\nExit Code: 1":                                                              {Output: "x", ExitCode: 1, Cut: true},
		"Command moved to background (PID: 6).":                                                                                           {Output: "Command moved to background (PID: 6).", Unfinished: true},
	} {
		if got := GeminiOutput(shown); got != want {
			t.Errorf("%q: got %+v", shown, got)
		}
	}
}

func TestPiOutput(t *testing.T) {
	for shown, want := range map[string]Result{
		"(no output)\n\nCommand exited with code 1":                                      {ExitCode: 1},
		"x\n\n[Showing lines 2-3 of 3. Full output: /a b]\n\nCommand exited with code 2": {Output: "x", ExitCode: 2, File: "/a b", Cut: true},
		"Command aborted": {Output: "Command aborted", Unfinished: true},
	} {
		if got := PiOutput(shown, true); got != want {
			t.Errorf("%q: got %+v", shown, got)
		}
	}
}

func TestExitOneCanBeAnAnswer(t *testing.T) {
	for command, want := range map[string]bool{
		"rg -n total src": false, "cd web && git diff --exit-code": false, "make 2>&1 | grep error": false, "[ -f x ]": false, "[[ -f x ]] && cat x": false,
		"git -C web --no-pager diff --quiet": false, "(cd web && rg x)": false, "{ make; grep x log; }": false, "command -v jq": false, "lsof -i :3000": false,
		"git -C diff push": true, "git -C": true, "command make": true, "(grep x f; make)": true,
		"make test": true, "grep -q x f && make": true, "grep x f; make": true, "echo 'a | grep x'; false": true, "": true, "grep (": true,
	} {
		if got := Failed(command, 1); got != want {
			t.Errorf("%q: got %v", command, got)
		}
	}
	if Failed("make", 0) || !Failed("grep x missing", 2) {
		t.Error("other codes mean what they say")
	}
}
