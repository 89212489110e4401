package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

// pendingCall is a call whose outcome comes in parts: the client's own event, then what the model was shown.
type pendingCall struct {
	transcript.Record
	// hasOutcome means that an event has given the outcome.
	hasOutcome bool
	// steps has the calls that a script made.
	steps []transcript.Record
}

func (c *logDecoder) addPendingCall(kind string, payload *fastjson.Value) {
	if len(c.held) > 0 { // the last request was never counted
		c.Flush()
	}
	name := field.String(payload, "name")
	input := cmp.Or(field.String(payload, "arguments"), field.String(payload, "input"))
	action := payload.Get("action")
	if kind == "local_shell_call" && action != nil {
		name = "local_shell"
		input = action.String()
	}
	if server := field.Peek(payload, "namespace"); strings.HasPrefix(server, "mcp__") {
		name = strings.TrimSuffix(server, "__") + "__" + name
	}
	call := &pendingCall{Record: c.newCallRecord(field.String(payload, "call_id"), name, input)}
	c.pending[call.CallID] = call
	c.awaitsRequest = true
	if name == "exec" {
		c.script = call
	}
}

func (c *logDecoder) newCallRecord(id, name, input string) transcript.Record {
	r := c.Current
	r.Kind = transcript.Called
	r.CallID = id
	r.Began = r.Time
	r.Asked = len(input)
	r.Call, r.Dir = Translate(name, input, r.Dir)
	return r
}

func (c *logDecoder) finishCall(r transcript.Record) {
	r.Time = c.Current.Time
	if r.Result.ExitCode != 0 && r.Outcome == transcript.Succeeded {
		r.Outcome = transcript.Failed
	}
	r.Result.Duration = max(r.Time.Sub(r.Began), 0)
	if r.Outcome != transcript.Succeeded {
		r.Changes = nil
	}
	if c.awaitsRequest {
		c.held = append(c.held, r)
	} else {
		c.Emit(r)
	}
}

// decodeCommandEvent takes the client's account of a command.
func (c *logDecoder) decodeCommandEvent(event *fastjson.Value) {
	id := cmp.Or(field.String(event, "call_id"), field.String(event, "id"))
	result := tool.Result{ExitCode: event.GetInt("exit_code"), Output: field.String(event, "aggregated_output")}
	outcome := statusOutcome(event)
	if call := c.running[id]; call != nil && !call.hasOutcome {
		call.Result = result
		call.Outcome = outcome
		call.hasOutcome = true
		call.Shown = 0
		call.Asked = 0
		call.Resumed = true
		c.finishCall(call.Record)
	} else if call := c.pending[id]; call != nil {
		call.Result = result
		call.Outcome = outcome
		call.hasOutcome = true
	} else if strings.HasPrefix(id, "exec-") {
		var argv []string
		for _, arg := range event.GetArray("command") {
			argv = append(argv, field.String(arg))
		}
		step := c.newCallRecord(id, "exec_command", "{}")
		step.Began = step.Began.Add(-time.Duration(field.Count(event, "duration", "secs")) * time.Second)
		step.Call.Command = commandLine(argv)
		step.Result = result
		step.Outcome = outcome
		// net/url would slow the start of every hook, and %20 is only another way to write \x20.
		escaped := strings.ReplaceAll(strings.TrimPrefix(field.String(event, "cwd"), "file://"), "%", `\x`)
		if dir, err := strconv.Unquote(`"` + escaped + `"`); err == nil && disk.IsAbs(dir) {
			step.Dir = disk.Clean(dir)
		}
		c.addScriptCall(step)
	}
}

func statusOutcome(event *fastjson.Value) transcript.Outcome {
	switch field.Peek(event, "status") {
	case "declined":
		return transcript.Denied
	case "failed":
		return transcript.Failed
	}
	return transcript.Succeeded
}

// decodePatchEvent takes the client's account of a patch, which has the positions that the patch lacks.
func (c *logDecoder) decodePatchEvent(event *fastjson.Value) {
	var changes []transcript.Change
	event.GetObject("changes").Visit(func(file []byte, v *fastjson.Value) {
		change := transcript.Change{Path: disk.Clean(disk.Abs(c.Current.Dir, string(file))), Hunks: tool.Hunks(field.String(v, "unified_diff"))}
		if to := field.String(v, "move_path"); to != "" {
			change.MovedTo = disk.Clean(disk.Abs(c.Current.Dir, to))
		}
		whole := field.String(v, "content")
		switch field.Peek(v, "type") {
		case "add":
			change.Created = true
			change.Edits = []tool.Edit{{New: whole, Whole: true}}
		case "delete":
			change.Deleted = true
			change.Before = func() (string, bool) { return whole, whole != "" }
		}
		changes = append(changes, change)
	})
	id := cmp.Or(field.String(event, "call_id"), field.String(event, "id"))
	if call := c.pending[id]; call != nil {
		call.Changes = changes
		call.Outcome = statusOutcome(event)
		call.hasOutcome = true
	} else if strings.HasPrefix(id, "exec-") && len(changes) > 0 {
		step := c.newCallRecord(id, "apply_patch", "")
		step.Call.Path = changes[0].Path
		step.Call.Input = id
		step.Changes = changes
		step.Outcome = statusOutcome(event)
		c.addScriptCall(step)
	}
}

// decodeMCPEvent takes the client's account of a call to an MCP server, which is the only one if a script made it.
func (c *logDecoder) decodeMCPEvent(event *fastjson.Value) {
	if id := cmp.Or(field.String(event, "call_id"), field.String(event, "id")); strings.HasPrefix(id, "exec-") {
		call := cmp.Or(event.Get("invocation"), event)
		step := c.newCallRecord(id, "mcp__"+field.String(call, "server")+"__"+field.String(call, "tool"),
			cmp.Or(call.Get("arguments"), call).String())
		shown, _ := field.Content(event.Get("result", "content"))
		step.Result.Output = strings.Clone(shown)
		step.Outcome = statusOutcome(event)
		c.addScriptCall(step)
	}
}

// addScriptCall takes a call that a script made, which may have outlived the script.
func (c *logDecoder) addScriptCall(r transcript.Record) {
	if c.script != nil {
		c.script.steps = append(c.script.steps, r)
	} else {
		c.finishCall(r)
	}
}

// decodeCallOutput takes what the model was shown.
func (c *logDecoder) decodeCallOutput(payload *fastjson.Value) {
	call := c.pending[field.Peek(payload, "call_id")]
	if call == nil {
		return
	}
	delete(c.pending, call.CallID)
	shown, size := field.Content(payload.Get("output"))
	call.Shown = size
	shown = strings.Clone(shown)
	if call.Call.Tool == "exec" {
		c.finishScript(call, shown)
		return
	}
	result, process, framed := parseProcessOutput(shown)
	waited := c.running[gjson.Get(call.Call.Input, "session_id").Raw]
	switch {
	case call.Call.Tool == "write_stdin":
		if waited != nil && !waited.hasOutcome && framed {
			waited.Result.Output += result.Output
			if process == "" {
				waited.Result.ExitCode = result.ExitCode
				waited.Result.Unfinished = false
				waited.hasOutcome = true
				waited.Shown = size
				waited.Asked = call.Asked
				waited.Resumed = true
				call = waited
			}
		}
	case process != "" && !call.hasOutcome:
		call.Result = result
		c.running[process] = call
		c.running[call.CallID] = call
	case framed:
		call.Result = result
	case !call.hasOutcome:
		call.Outcome = messageOutcome(call.Call, shown)
		call.Result = result
	}
	if call.Call.Action == tool.Write && call.Changes == nil {
		call.Changes = transcript.RequestedChanges(call.Call)
	}
	c.finishCall(call.Record)
}

// parseProcessOutput takes the frame off a process's output. If that still runs, it also returns its id.
func parseProcessOutput(shown string) (r tool.Result, process string, framed bool) {
	if strings.HasPrefix(shown, `{"output":`) {
		return tool.Result{Output: gjson.Get(shown, "output").Str, ExitCode: int(gjson.Get(shown, "metadata.exit_code").Int())}, "", true
	}
	frame, output, framed := strings.Cut(shown, "\nOutput:")
	if !framed || !text.HasAnyPrefix(frame, "Chunk ID: ", "Command: ", "Exit code: ", "Wall time") {
		return tool.Result{Output: shown}, "", false
	}
	r.Output = strings.TrimPrefix(output, "\n")
	r.Cut = strings.Contains(r.Output, " truncated…")
	for line := range strings.SplitSeq(frame, "\n") {
		number := line[strings.LastIndexByte(line, ' ')+1:]
		if text.HasAnyPrefix(line, "Process exited with code ", "Exit code: ") {
			r.ExitCode, _ = strconv.Atoi(number)
		} else if strings.HasPrefix(line, "Process running with session ID ") {
			r.Unfinished = true
			process = number
		}
	}
	return r, process, true
}

// messageOutcome judges a call for which the client has only a message.
func messageOutcome(call tool.Call, message string) transcript.Outcome {
	first := text.Line(message, 200)
	switch {
	case strings.Contains(first, "blocked by PreToolUse hook"),
		call.Action != tool.Unknown && text.ContainsAny(first, " rejected", "Rejected("):
		return transcript.Denied
	case strings.HasPrefix(first, "aborted") || strings.Contains(first, "aborted by user"):
		return transcript.Cancelled
	case text.HasAnyPrefix(first, "apply_patch verification failed", "failed to parse function arguments", "unsupported call"):
		return transcript.Rejected
	case text.HasAnyPrefix(first, call.Tool+" failed", "collab spawn failed", "execution error", "failed in sandbox"):
		return transcript.Failed
	}
	return transcript.Succeeded
}

// finishScript shares a script's output among the calls that it made. One that
// was refused has no event, and is known only from the script's text.
func (c *logDecoder) finishScript(script *pendingCall, shown string) {
	c.script = nil
	total := 0
	for _, step := range script.steps {
		total += len(step.Result.Output) + 1
	}
	for _, step := range script.steps {
		step.Shown = script.Shown * (len(step.Result.Output) + 1) / total
		step.Asked = script.Asked / len(script.steps)
		c.finishCall(step)
	}
	_, message, failed := strings.Cut(shown, "Script error:\n")
	failed = failed && strings.HasPrefix(shown, "Script failed")
	if !failed {
		if len(script.steps) == 0 {
			c.finishCall(script.Record)
		}
		return
	}
	r := script.Record
	if at := strings.LastIndex(r.Call.Input, "tools."); at >= 0 {
		name, args, _ := strings.Cut(r.Call.Input[at+len("tools."):], "(")
		args = strings.Replace(args, "{cmd:", `{"cmd":`, 1)
		if name == "apply_patch" {
			args = gjson.Parse(args).Str
		}
		if call, dir := Translate(name, args, r.Dir); call.Command != "" || call.Path != "" {
			r.Call, r.Dir = call, dir
		}
	}
	r.Result.Output = message
	r.Outcome = messageOutcome(r.Call, message)
	if r.Outcome == transcript.Succeeded {
		if len(script.steps) > 0 && !strings.Contains(message, "Error") { // a hook replaced what a call returned
			return
		}
		r.Call = script.Call
		r.Outcome = transcript.Failed
	}
	if len(script.steps) > 0 {
		r.Shown, r.Asked = 0, 0
	}
	c.finishCall(r)
}
