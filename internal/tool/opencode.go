package tool

import (
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
)

// Opencode translates one of opencode's tools, and returns the folder that it runs in.
func Opencode(name string, input gjson.Result, dir string) (Call, string) {
	c, in := Call{Tool: name, Input: input.Raw}, arguments{input, dir}
	switch name {
	case "bash":
		c.Action, c.Command, c.Input, dir = Shell, in.text("command"), input.Get("timeout").Raw, disk.Clean(in.path("workdir"))
	case "read":
		c.read(in.path("filePath"), in)
	case "grep": // at most 100 matches
		c.Action, c.Path, c.Pattern, c.Globs, c.Capped = Search, in.path("path"), in.text("pattern"), splitGlobs(in.text("include")), true
	case "glob":
		c.Action, c.Path, c.Globs, c.Capped = List, in.path("path"), anyDepth(in.text("pattern")), true
	case "list":
		c.Action, c.Path, c.Globs = List, in.path("path"), []string{"*"}
	case "write":
		c.overwrite(in.path("filePath"), input, "content")
	case "edit":
		c.Action, c.Path = Write, in.path("filePath")
		c.Edits = func() []Edit { return []Edit{replacement(input, "oldString", "newString", "replaceAll")} }
	case "apply_patch", "patch":
		c.Input = in.text("patchText")
		c.patch(Patch(c.Input, dir))
	case "todowrite":
		c.plan(input.Get("todos"), "content")
	case "todoread", "webfetch", "websearch", "codesearch", "lsp", "skill", "invalid":
		c.Action = Inert
	case "task", "wait", "question", "plan_enter", "plan_exit", "batch":
		c.Harmless = true
	}
	return c, dir
}

// OpencodeOutput reads what came of a command. The text does not say how it ended; the metadata does.
func OpencodeOutput(shown string, metadata gjson.Result) Result {
	r := Result{Output: shown, ExitCode: int(metadata.Get("exit").Int()), File: metadata.Get("outputPath").Str, Cut: metadata.Get("truncated").Bool()}
	if _, rest, ok := strings.Cut(shown, "Full output saved to: "+r.File+"\n\n"); ok && r.Cut {
		r.Output = rest
	}
	if exit := metadata.Get("exit"); exit.Exists() && exit.Type == gjson.Null { // it was killed
		r.Unfinished = strings.Contains(shown, "User aborted the command")
		if !r.Unfinished {
			r.ExitCode = timedOut
		}
	}
	if r.Output == "(no output)" {
		r.Output = ""
	}
	return r
}
