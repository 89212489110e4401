package claude

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

// pendingCall is a call that waits for its result.
type pendingCall struct {
	id, dir string
	call    tool.Call
	size    int
	began   time.Time
}

// earlyResult is a result that was logged before its call, as a quick tool's can be.
type earlyResult struct {
	id   string
	line []byte
	at   transcript.Record
}

const maxEarly = 32

func (c *logDecoder) beginCall(block *fastjson.Value, at transcript.Record) {
	input := field.JSON(block.Get("input"))
	if c.pending == nil {
		c.pending = map[string]pendingCall{}
	}
	id := field.String(block, "id")
	call := Translate(field.String(block, "name"), gjson.Parse(input), at.Dir)
	c.pending[id] = pendingCall{id, at.Dir, call, len(input), at.Time}
	if i := slices.IndexFunc(c.early, func(e earlyResult) bool { return e.id == id }); i >= 0 {
		early := c.early[i]
		c.early = slices.Delete(c.early, i, i+1)
		line, _ := fastjson.ParseBytes(early.line) // it was parsed before
		for _, block := range line.GetArray("message", "content") {
			if field.Peek(block, "tool_use_id") == id {
				c.endCall(line, block, early.at)
			}
		}
	}
}

func (c *logDecoder) endCall(line, block *fastjson.Value, r transcript.Record) {
	use, ok := c.pending[field.Peek(block, "tool_use_id")]
	if !ok {
		c.early = append(c.early[max(len(c.early)-maxEarly, 0):], earlyResult{field.String(block, "tool_use_id"), line.MarshalTo(nil), r})
		return
	}
	delete(c.pending, use.id)
	if c.Detail == transcript.Writes && use.call.Action != tool.Write && use.call.Action != tool.Shell {
		return
	}
	r.Kind = transcript.Called
	r.CallID = use.id
	r.Call = use.call
	r.Began = use.began
	r.Dir = use.dir
	r.Asked = use.size
	shown, size := field.Content(block.Get("content"))
	r.Shown = size
	if block.GetBool("is_error") {
		r.Outcome, r.Result = errorOutcome(line, strings.Clone(shown))
	} else {
		c.setSuccess(&r, shown, line.Get("toolUseResult"))
	}
	r.Result.Duration = max(r.Time.Sub(r.Began), 0)
	c.Emit(r)
}

// errorOutcome tells a failure from a call that never ran. Older versions say which only in words.
func errorOutcome(line *fastjson.Value, message string) (transcript.Outcome, tool.Result) {
	result := parseFailure(message)
	why, cancelled := parseRejection(message)
	first, _, _ := strings.Cut(strings.TrimPrefix(message, "<tool_use_error>"), "\n")
	switch {
	case cancelled, strings.HasPrefix(strings.TrimSpace(result.Output), "[Request interrupted"):
		return transcript.Cancelled, result
	case line.Exists("toolDenialKind"), isDenial(first):
		return transcript.Denied, result
	case why != "":
		return transcript.Rejected, tool.Result{Output: why}
	}
	return transcript.Failed, result
}

func isDenial(firstLine string) bool {
	return text.ContainsAny(firstLine, "denied by your permission settings", "operation blocked by hook") ||
		text.HasAnyPrefix(firstLine, "The user doesn't want to", "Permission to use ", "Permission to read ", "Permission for this ",
			"PreToolUse:", "Hook PreToolUse:", "Claude requested permissions", "This command requires approval", "Blocked: ")
}

// setSuccess fills in a result from the client's structured copy of it, which a subagent's lacks.
func (c *logDecoder) setSuccess(r *transcript.Record, shown string, response *fastjson.Value) {
	switch r.Call.Action {
	case tool.Write:
		r.Changes = []transcript.Change{fileChange(r.Call, shown, response)}
	case tool.Plan:
		if id := response.Get("task", "id"); id != nil && len(r.Call.Todos.Items) == 1 {
			r.Call.Todos.Items[0].ID = gjson.Parse(id.String()).String()
		}
	case tool.Shell:
		r.Result.Unfinished = response.GetBool("interrupted") || response.Exists("backgroundTaskId") || r.Call.Background
		if _, file, ok := strings.Cut(shown, "Full output saved to: "); ok && strings.HasPrefix(shown, "<persisted-output>") {
			file, _, _ = strings.Cut(file, "\n")
			r.Result.File = strings.Clone(file)
			if start := field.Peek(response, "stdout"); start != "" {
				shown = start
			}
		}
	case tool.Read:
		if c.Detail == transcript.Everything {
			setReadResult(r, shown, response.Get("file"))
		}
		return
	default:
	}
	if c.Detail == transcript.Everything {
		r.Result.Output = strings.Clone(shown)
	}
}

// setReadResult makes the output the file's own lines.
func setReadResult(r *transcript.Record, shown string, file *fastjson.Value) {
	if file.Exists("content") {
		r.Result = tool.Result{
			Output:     field.String(file, "content"),
			Skip:       max(field.Count(file, "startLine")-1, 0),
			Lines:      field.Count(file, "numLines"),
			TotalLines: field.Count(file, "totalLines"),
		}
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

func fileChange(call tool.Call, shown string, response *fastjson.Value) transcript.Change {
	change := transcript.Change{Path: call.Path, Created: field.Peek(response, "type") == "create" || strings.HasPrefix(shown, "File created")}
	if call.Edits != nil {
		change.Edits = call.Edits()
	}
	if response.GetBool("userModified") && len(change.Edits) == 1 && response.Exists("newString") { // in the permission prompt
		change.Edits[0].Old = field.String(response, "oldString")
		change.Edits[0].New = field.String(response, "newString")
	}
	if len(change.Edits) == 1 && change.Edits[0].Whole { // the client adds to some files, such as its memories
		if written := field.Peek(response, "content"); written != "" && written != change.Edits[0].New {
			change.Edits[0].New = strings.Clone(written)
		}
	}
	// Asking a string for its type decodes it, and a whole file is seldom needed.
	if original := response.Get("originalFile"); original != nil && !change.Created {
		change.Before = func() (string, bool) { return field.String(original), original.Type() == fastjson.TypeString }
	}
	tabs := false
	for _, edit := range change.Edits {
		tabs = tabs || strings.Contains(edit.Old, "\t") || strings.Contains(edit.New, "\t")
	}
	for _, given := range response.GetArray("structuredPatch") {
		var hunk tool.Hunk
		for _, line := range given.GetArray("lines") {
			s := field.Peek(line)
			if tabs && s != "" { // the client shows a leading tab as two spaces
				pairs := (len(s) - 1 - len(strings.TrimLeft(s[1:], " "))) / 2
				s = s[:1] + strings.Repeat("\t", pairs) + s[1+2*pairs:]
			}
			hunk.Add(s)
		}
		change.Hunks = append(change.Hunks, hunk.Edit(field.Count(given, "newStart")))
	}
	return change
}
