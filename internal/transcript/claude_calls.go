package transcript

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"enforce/internal/text"
	"enforce/internal/tool"
)

// claudeUse is a call that waits for its result.
type claudeUse struct {
	id, dir string
	call    tool.Call
	size    int
	began   time.Time
}

// claudeEarly is a result that was logged before its call, as a quick tool's can be.
type claudeEarly struct {
	id   string
	line []byte
	at   Record
}

const maxEarly = 32

func (c *claude) use(block *fastjson.Value, at Record) {
	input := raw(block.Get("input"))
	if c.pending == nil {
		c.pending = map[string]claudeUse{}
	}
	id, call := str(block, "id"), tool.Claude(str(block, "name"), gjson.Parse(input), at.Dir)
	c.pending[id] = claudeUse{id, at.Dir, call, len(input), at.Time}
	if i := slices.IndexFunc(c.early, func(e claudeEarly) bool { return e.id == id }); i >= 0 {
		early := c.early[i]
		c.early = slices.Delete(c.early, i, i+1)
		line, _ := fastjson.ParseBytes(early.line) // it was parsed before
		for _, block := range line.GetArray("message", "content") {
			if peek(block, "tool_use_id") == id {
				c.result(line, block, early.at)
			}
		}
	}
}

func (c *claude) result(line, block *fastjson.Value, r Record) {
	use, ok := c.pending[peek(block, "tool_use_id")]
	if !ok {
		c.early = append(c.early[max(len(c.early)-maxEarly, 0):], claudeEarly{str(block, "tool_use_id"), line.MarshalTo(nil), r})
		return
	}
	delete(c.pending, use.id)
	if c.detail == Writes && use.call.Action != tool.Write && use.call.Action != tool.Shell {
		return
	}
	r.Kind, r.CallID, r.Call, r.Began, r.Dir, r.Asked = Called, use.id, use.call, use.began, use.dir, use.size
	shown, size := content(block.Get("content"))
	r.Shown = size
	if block.GetBool("is_error") {
		r.Outcome, r.Result = claudeError(line, strings.Clone(shown))
	} else {
		c.success(&r, shown, line.Get("toolUseResult"))
	}
	r.Result.Duration = max(r.Time.Sub(r.Began), 0)
	c.emit(r)
}

// claudeError tells a failure from a call that never ran. Older versions say which only in words.
func claudeError(line *fastjson.Value, message string) (Outcome, tool.Result) {
	result := tool.ClaudeFailure(message)
	why, cancelled := tool.ClaudeRejection(message)
	first, _, _ := strings.Cut(strings.TrimPrefix(message, "<tool_use_error>"), "\n")
	switch {
	case cancelled, strings.HasPrefix(strings.TrimSpace(result.Output), "[Request interrupted"):
		return Cancelled, result
	case line.Exists("toolDenialKind"), text.HasAnyPrefix(first, "The user doesn't want to", "Permission to use ", "Permission to read ", "Permission for this ",
		"PreToolUse:", "Hook PreToolUse:", "Claude requested permissions", "This command requires approval", "Blocked: "),
		text.ContainsAny(first, "denied by your permission settings", "operation blocked by hook"):
		return Denied, result
	case why != "":
		return Rejected, tool.Result{Output: why}
	}
	return Failed, result
}

// success fills in a result from the client's structured copy of it, which a subagent's lacks.
func (c *claude) success(r *Record, shown string, response *fastjson.Value) {
	switch r.Call.Action {
	case tool.Write:
		r.Changes = []Change{claudeChange(r.Call, shown, response)}
	case tool.Plan:
		if id := response.Get("task", "id"); id != nil && len(r.Call.Todos.Items) == 1 {
			r.Call.Todos.Items[0].ID = gjson.Parse(id.String()).String()
		}
	case tool.Shell:
		r.Result.Unfinished = response.GetBool("interrupted") || response.Exists("backgroundTaskId") || r.Call.Background
		if _, file, ok := strings.Cut(shown, "Full output saved to: "); ok && strings.HasPrefix(shown, "<persisted-output>") {
			file, _, _ = strings.Cut(file, "\n")
			r.Result.File = strings.Clone(file)
			if start := peek(response, "stdout"); start != "" {
				shown = start
			}
		}
	case tool.Read:
		if c.detail == Everything {
			claudeRead(r, shown, response.Get("file"))
		}
		return
	default:
	}
	if c.detail == Everything {
		r.Result.Output = strings.Clone(shown)
	}
}

// claudeRead makes the output the file's own lines.
func claudeRead(r *Record, shown string, file *fastjson.Value) {
	if file.Exists("content") {
		r.Result = tool.Result{Output: str(file, "content"), Skip: max(count(file, "startLine")-1, 0), Lines: count(file, "numLines"), TotalLines: count(file, "totalLines")}
		return
	}
	var lines strings.Builder
	for line := range strings.Lines(shown) {
		line = strings.TrimLeft(line, " ")
		rest := strings.TrimLeft(line, "0123456789")
		number, err := strconv.Atoi(line[:len(line)-len(rest)])
		if err != nil {
			break
		}
		r.Result.Lines++
		if r.Result.Lines == 1 {
			r.Result.Skip = max(number-1, 0)
		}
		if after, ok := strings.CutPrefix(rest, "→"); ok {
			lines.WriteString(after)
		} else {
			lines.WriteString(strings.TrimPrefix(rest, "\t"))
		}
	}
	r.Result.Output = lines.String()
}

func claudeChange(call tool.Call, shown string, response *fastjson.Value) Change {
	change := Change{Path: call.Path, Created: peek(response, "type") == "create" || strings.HasPrefix(shown, "File created")}
	if call.Edits != nil {
		change.Edits = call.Edits()
	}
	if response.GetBool("userModified") && len(change.Edits) == 1 && response.Exists("newString") { // in the permission prompt
		change.Edits[0].Old, change.Edits[0].New = str(response, "oldString"), str(response, "newString")
	}
	if len(change.Edits) == 1 && change.Edits[0].Whole { // the client adds to some files, such as its memories
		if written := peek(response, "content"); written != "" && written != change.Edits[0].New {
			change.Edits[0].New = strings.Clone(written)
		}
	}
	// Asking a string for its type decodes it, and a whole file is seldom needed.
	if original := response.Get("originalFile"); original != nil && !change.Created {
		change.Before = func() (string, bool) { return str(original), original.Type() == fastjson.TypeString }
	}
	tabs := false
	for _, edit := range change.Edits {
		tabs = tabs || strings.Contains(edit.Old, "\t") || strings.Contains(edit.New, "\t")
	}
	for _, given := range response.GetArray("structuredPatch") {
		var hunk tool.Hunk
		for _, line := range given.GetArray("lines") {
			s := peek(line)
			if tabs && s != "" { // the client shows a leading tab as two spaces
				pairs := (len(s) - 1 - len(strings.TrimLeft(s[1:], " "))) / 2
				s = s[:1] + strings.Repeat("\t", pairs) + s[1+2*pairs:]
			}
			hunk.Add(s)
		}
		change.Hunks = append(change.Hunks, hunk.Edit(count(given, "newStart")))
	}
	return change
}
