package tool

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Pi translates one of pi's tools, or Prism's, and returns the folder that it runs in.
func Pi(name string, input gjson.Result, dir string) (Call, string) {
	c, in := Call{Tool: name, Input: input.Raw}, arguments{input, dir}
	switch name {
	case "bash":
		c.Action, c.Command, c.Input = Shell, in.text("command"), input.Get("timeout").Raw
	case "read":
		c.read(in.path("path"), in)
	case "grep":
		c.Action, c.Path, c.Pattern, c.Globs = Search, in.path("path"), in.text("pattern"), splitGlobs(in.text("glob"))
		c.Limit, c.LimitName = in.count("limit"), "limit"
		c.Capped = c.Limit == 0 // at 100
	case "find":
		c.Action, c.Path, c.Globs, c.Limit = List, in.path("path"), anyDepth(in.text("pattern")), in.count("limit")
		c.Capped = c.Limit == 0 // at 1,000
	case "ls":
		c.Action, c.Path, c.Globs = List, in.path("path"), []string{"*"}
	case "subagent", "todo", "question", "questionnaire", "codemode": // of its extensions
		c.Harmless = true
	case "write":
		c.overwrite(in.path("path"), input, "content")
	case "edit":
		c.Action, c.Path = Write, in.path("path")
		c.Edits = func() (edits []Edit) {
			for _, edit := range append(input.Get("edits").Array(), input) { // older versions take one, at the top
				if old := edit.Get("oldText"); old.Exists() {
					edits = append(edits, Edit{Old: old.Str, New: edit.Get("newText").Str})
				}
			}
			return edits
		}
	}
	return c, dir
}

// PiOutput takes off what pi adds to a command's output: how it ended, and where the rest of a long one is.
func PiOutput(shown string, failed bool) Result {
	r := Result{Output: shown}
	if rest, last := lastParagraph(shown); failed {
		if code, ok := strings.CutPrefix(last, "Command exited with code "); ok {
			r.Output = rest
			r.ExitCode, _ = strconv.Atoi(code)
		} else if strings.HasPrefix(last, "Command timed out") {
			r.ExitCode = timedOut
		}
		r.Unfinished = last == "Command aborted"
	}
	if rest, last := lastParagraph(r.Output); strings.HasPrefix(last, "[Showing l") {
		_, file, _ := strings.Cut(last, ". Full output: ")
		r.Output, r.File, r.Cut = rest, strings.TrimSuffix(file, "]"), true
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
