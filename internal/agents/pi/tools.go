package pi

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/tool"
)

// Translate translates one of pi's tools, or Prism's, and returns the folder that it runs in.
func Translate(name string, input gjson.Result, dir string) (tool.Call, string) {
	c := tool.Call{Tool: name, Input: input.Raw}
	in := tool.Arguments{Result: input, Dir: dir}
	switch name {
	case "bash":
		c.Action = tool.Shell
		c.Command = in.Text("command")
		c.Input = input.Get("timeout").Raw
	case "read":
		c.SetRead(in.Path("path"), in)
	case "grep":
		c.Action = tool.Search
		c.Path = in.Path("path")
		c.Pattern = in.Text("pattern")
		c.Globs = tool.SplitGlobs(in.Text("glob"))
		c.Limit, c.LimitName = in.Count("limit"), "limit"
		c.Capped = c.Limit == 0 // at 100
	case "find":
		c.Action = tool.List
		c.Path = in.Path("path")
		c.Globs = tool.GlobAtAnyDepth(in.Text("pattern"))
		c.Limit = in.Count("limit")
		c.Capped = c.Limit == 0 // at 1,000
	case "ls":
		c.Action = tool.List
		c.Path = in.Path("path")
		c.Globs = []string{"*"}
	case "subagent", "todo", "question", "questionnaire", "codemode": // of its extensions
		c.Harmless = true
	case "write":
		c.SetOverwrite(in.Path("path"), input, "content")
	case "edit":
		c.Action, c.Path = tool.Write, in.Path("path")
		c.Edits = func() (edits []tool.Edit) {
			for _, edit := range append(input.Get("edits").Array(), input) { // older versions take one, at the top
				if old := edit.Get("oldText"); old.Exists() {
					edits = append(edits, tool.Edit{Old: old.Str, New: edit.Get("newText").Str})
				}
			}
			return edits
		}
	}
	return c, dir
}

// parseCommandOutput takes off what pi adds to a command's output: how it ended, and where the rest of a long one is.
func parseCommandOutput(shown string, failed bool) tool.Result {
	r := tool.Result{Output: shown}
	if failed {
		rest, last := lastParagraph(shown)
		if code, ok := strings.CutPrefix(last, "Command exited with code "); ok {
			r.Output = rest
			r.ExitCode, _ = strconv.Atoi(code)
		} else if strings.HasPrefix(last, "Command timed out") {
			r.ExitCode = tool.ExitTimedOut
		}
		r.Unfinished = last == "Command aborted"
	}
	if rest, last := lastParagraph(r.Output); strings.HasPrefix(last, "[Showing l") {
		_, file, _ := strings.Cut(last, ". Full output: ")
		r.Output = rest
		r.File = strings.TrimSuffix(file, "]")
		r.Cut = true
	}
	if r.Output == "(no output)" {
		r.Output = ""
	}
	return r
}

func lastParagraph(s string) (rest, last string) {
	at := strings.LastIndex(s, "\n\n")
	if at < 0 {
		return "", s
	}
	return s[:at], s[at+2:]
}
