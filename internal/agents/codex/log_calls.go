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
	// known means that an event has given the outcome.
	known bool
	// steps has the calls that a script made.
	steps []transcript.Record
}

func (c *logDecoder) call(kind string, payload *fastjson.Value) {
	if len(c.held) > 0 { // the last request was never counted
		c.Flush()
	}
	name, input := field.String(payload, "name"), cmp.Or(field.String(payload, "arguments"), field.String(payload, "input"))
	if action := payload.Get("action"); kind == "local_shell_call" && action != nil {
		name, input = "local_shell", action.String()
	}
	if server := field.Peek(payload, "namespace"); strings.HasPrefix(server, "mcp__") {
		name = strings.TrimSuffix(server, "__") + "__" + name
	}
	call := &pendingCall{Record: c.begin(field.String(payload, "call_id"), name, input)}
	c.pending[call.CallID], c.unbilled = call, true
	if name == "exec" {
		c.script = call
	}
}

func (c *logDecoder) begin(id, name, input string) transcript.Record {
	r := c.Current
	r.Kind, r.CallID, r.Began, r.Asked = transcript.Called, id, r.Time, len(input)
	r.Call, r.Dir = Translate(name, input, r.Dir)
	return r
}

func (c *logDecoder) finish(r transcript.Record) {
	r.Time = c.Current.Time
	if r.Result.ExitCode != 0 && r.Outcome == transcript.Succeeded {
		r.Outcome = transcript.Failed
	}
	r.Result.Duration = max(r.Time.Sub(r.Began), 0)
	if r.Outcome != transcript.Succeeded {
		r.Changes = nil
	}
	if c.unbilled {
		c.held = append(c.held, r)
	} else {
		c.Emit(r)
	}
}

// executed takes the client's account of a command.
func (c *logDecoder) executed(event *fastjson.Value) {
	id := cmp.Or(field.String(event, "call_id"), field.String(event, "id"))
	result := tool.Result{ExitCode: event.GetInt("exit_code"), Output: field.String(event, "aggregated_output")}
	outcome := statusOutcome(event)
	if call := c.running[id]; call != nil && !call.known {
		call.Result, call.Outcome, call.known, call.Shown, call.Asked, call.Resumed = result, outcome, true, 0, 0, true
		c.finish(call.Record)
	} else if call := c.pending[id]; call != nil {
		call.Result, call.Outcome, call.known = result, outcome, true
	} else if strings.HasPrefix(id, "exec-") {
		var argv []string
		for _, arg := range event.GetArray("command") {
			argv = append(argv, field.String(arg))
		}
		step := c.begin(id, "exec_command", "{}")
		step.Began = step.Began.Add(-time.Duration(field.Count(event, "duration", "secs")) * time.Second)
		step.Call.Command, step.Result, step.Outcome = commandLine(argv), result, outcome
		// net/url would slow the start of every hook, and %20 is only another way to write \x20.
		if dir, err := strconv.Unquote(`"` + strings.ReplaceAll(strings.TrimPrefix(field.String(event, "cwd"), "file://"), "%", `\x`) + `"`); err == nil && disk.IsAbs(dir) {
			step.Dir = disk.Clean(dir)
		}
		c.step(step)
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

// patched takes the client's account of a patch, which has the positions that the patch lacks.
func (c *logDecoder) patched(event *fastjson.Value) {
	var changes []transcript.Change
	event.GetObject("changes").Visit(func(file []byte, v *fastjson.Value) {
		change := transcript.Change{Path: disk.Clean(disk.Abs(c.Current.Dir, string(file))), Hunks: tool.Hunks(field.String(v, "unified_diff"))}
		if to := field.String(v, "move_path"); to != "" {
			change.MovedTo = disk.Clean(disk.Abs(c.Current.Dir, to))
		}
		switch whole := field.String(v, "content"); field.Peek(v, "type") {
		case "add":
			change.Created, change.Edits = true, []tool.Edit{{New: whole, Whole: true}}
		case "delete":
			change.Deleted, change.Before = true, func() (string, bool) { return whole, whole != "" }
		}
		changes = append(changes, change)
	})
	id := cmp.Or(field.String(event, "call_id"), field.String(event, "id"))
	if call := c.pending[id]; call != nil {
		call.Changes, call.Outcome, call.known = changes, statusOutcome(event), true
	} else if strings.HasPrefix(id, "exec-") && len(changes) > 0 {
		step := c.begin(id, "apply_patch", "")
		step.Call.Path, step.Call.Input, step.Changes, step.Outcome = changes[0].Path, id, changes, statusOutcome(event)
		c.step(step)
	}
}

// served takes the client's account of a call to an MCP server, which is the only one if a script made it.
func (c *logDecoder) served(event *fastjson.Value) {
	if id := cmp.Or(field.String(event, "call_id"), field.String(event, "id")); strings.HasPrefix(id, "exec-") {
		call := cmp.Or(event.Get("invocation"), event)
		step := c.begin(id, "mcp__"+field.String(call, "server")+"__"+field.String(call, "tool"), cmp.Or(call.Get("arguments"), call).String())
		shown, _ := field.Content(event.Get("result", "content"))
		step.Result.Output, step.Outcome = strings.Clone(shown), statusOutcome(event)
		c.step(step)
	}
}

// step takes a call that a script made, which may have outlived the script.
func (c *logDecoder) step(r transcript.Record) {
	if c.script != nil {
		c.script.steps = append(c.script.steps, r)
	} else {
		c.finish(r)
	}
}

// output takes what the model was shown.
func (c *logDecoder) output(payload *fastjson.Value) {
	call := c.pending[field.Peek(payload, "call_id")]
	if call == nil {
		return
	}
	delete(c.pending, call.CallID)
	shown, size := field.Content(payload.Get("output"))
	call.Shown, shown = size, strings.Clone(shown)
	if call.Call.Tool == "exec" {
		c.scriptEnded(call, shown)
		return
	}
	result, process, framed := parseProcessOutput(shown)
	switch waited := c.running[gjson.Get(call.Call.Input, "session_id").Raw]; {
	case call.Call.Tool == "write_stdin":
		if waited != nil && !waited.known && framed {
			waited.Result.Output += result.Output
			if process == "" {
				waited.Result.ExitCode, waited.Result.Unfinished, waited.known = result.ExitCode, false, true
				waited.Shown, waited.Asked, waited.Resumed = size, call.Asked, true
				call = waited
			}
		}
	case process != "" && !call.known:
		call.Result = result
		c.running[process], c.running[call.CallID] = call, call
	case framed:
		call.Result = result
	case !call.known:
		call.Outcome, call.Result = messageOutcome(call.Call, shown), result
	}
	if call.Call.Action == tool.Write && call.Changes == nil {
		call.Changes = transcript.RequestedChanges(call.Call)
	}
	c.finish(call.Record)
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
			r.Unfinished, process = true, number
		}
	}
	return r, process, true
}

// messageOutcome judges a call for which the client has only a message.
func messageOutcome(call tool.Call, message string) transcript.Outcome {
	switch first := text.Line(message, 200); {
	case strings.Contains(first, "blocked by PreToolUse hook"), call.Action != tool.Unknown && text.ContainsAny(first, " rejected", "Rejected("):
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

// scriptEnded shares a script's output among the calls that it made. One that
// was refused has no event, and is known only from the script's text.
func (c *logDecoder) scriptEnded(script *pendingCall, shown string) {
	c.script = nil
	total := 0
	for _, step := range script.steps {
		total += len(step.Result.Output) + 1
	}
	for _, step := range script.steps {
		step.Shown, step.Asked = script.Shown*(len(step.Result.Output)+1)/total, script.Asked/len(script.steps)
		c.finish(step)
	}
	_, message, failed := strings.Cut(shown, "Script error:\n")
	failed = failed && strings.HasPrefix(shown, "Script failed")
	if !failed {
		if len(script.steps) == 0 {
			c.finish(script.Record)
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
	r.Result.Output, r.Outcome = message, messageOutcome(r.Call, message)
	if r.Outcome == transcript.Succeeded {
		if len(script.steps) > 0 && !strings.Contains(message, "Error") { // a hook replaced what a call returned
			return
		}
		r.Call, r.Outcome = script.Call, transcript.Failed
	}
	if len(script.steps) > 0 {
		r.Shown, r.Asked = 0, 0
	}
	c.finish(r)
}
