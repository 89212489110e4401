package opencode

import (
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/tool"
)

// Translate translates one of opencode's tools, and returns the folder that it runs in.
func Translate(name string, input gjson.Result, dir string) (tool.Call, string) {
	c := tool.Call{Tool: name, Input: input.Raw}
	in := tool.Arguments{Result: input, Dir: dir}
	switch name {
	case "bash":
		c.Action = tool.Shell
		c.Command = in.Text("command")
		c.Input = input.Get("timeout").Raw
		dir = disk.Clean(in.Path("workdir"))
	case "read":
		c.SetRead(in.Path("filePath"), in)
	case "grep": // at most 100 matches
		c.Action = tool.Search
		c.Path = in.Path("path")
		c.Pattern = in.Text("pattern")
		c.Globs = tool.SplitGlobs(in.Text("include"))
		c.Capped = true
	case "glob":
		c.Action = tool.List
		c.Path = in.Path("path")
		c.Globs = tool.GlobAtAnyDepth(in.Text("pattern"))
		c.Capped = true
	case "list":
		c.Action = tool.List
		c.Path = in.Path("path")
		c.Globs = []string{"*"}
	case "write":
		c.SetOverwrite(in.Path("filePath"), input, "content")
	case "edit":
		c.Action, c.Path = tool.Write, in.Path("filePath")
		c.Edits = func() []tool.Edit {
			return []tool.Edit{tool.Replacement(input, "oldString", "newString", "replaceAll")}
		}
	case "apply_patch", "patch":
		c.Input = in.Text("patchText")
		c.SetPatch(tool.Patch(c.Input, dir))
	case "todowrite":
		c.SetPlan(input.Get("todos"), "content")
	case "todoread", "webfetch", "websearch", "codesearch", "lsp", "skill", "invalid":
		c.Action = tool.Inert
	case "task", "wait", "question", "plan_enter", "plan_exit", "batch":
		c.Harmless = true
	}
	return c, dir
}

// parseCommandOutput reads what came of a command. The text does not say how it ended; the metadata does.
func parseCommandOutput(shown string, metadata gjson.Result) tool.Result {
	r := tool.Result{
		Output: shown, ExitCode: int(metadata.Get("exit").Int()), File: metadata.Get("outputPath").Str,
		Cut: metadata.Get("truncated").Bool(),
	}
	if _, rest, ok := strings.Cut(shown, "Full output saved to: "+r.File+"\n\n"); ok && r.Cut {
		r.Output = rest
	}
	if exit := metadata.Get("exit"); exit.Exists() && exit.Type == gjson.Null { // it was killed
		r.Unfinished = strings.Contains(shown, "User aborted the command")
		if !r.Unfinished {
			r.ExitCode = tool.ExitTimedOut
		}
	}
	if r.Output == "(no output)" {
		r.Output = ""
	}
	return r
}
