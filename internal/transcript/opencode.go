package transcript

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// Opencode returns a decoder for a session in opencode's database. Its lines
// are the data of each message, each followed by that of its parts.
func Opencode(head Head, detail Detail, yield func(*Record) bool) *Decoder {
	o := &opencode{dialogue: dialogue{Decoder: Decoder{Head: head, detail: detail, yield: yield}, at: Record{Dir: head.Dir, Time: head.Start}}}
	o.format = o
	if head.Subagent {
		o.at.Thread = head.ID
	}
	return &o.Decoder
}

type opencode struct {
	dialogue
	messages int
	// These describe the message whose parts are being read.
	user, summary, copied bool
}

func (*opencode) mayBill(string) bool { return true }

func (o *opencode) decode(line *fastjson.Value) {
	if role := peek(line, "role"); role != "" {
		o.message(line, role)
		return
	}
	switch kind := peek(line, "type"); {
	case o.copied:
	case kind == "text" && o.user && !line.GetBool("synthetic"):
		said := peek(line, "text")
		if gjson.Valid(said) && strings.HasPrefix(said, `"`) { // `opencode run` quotes an argument that has spaces
			said = gjson.Parse(said).Str
		}
		o.say(Prompted, strings.TrimSpace(said), len(said))
	case kind == "text" && (o.user || o.summary):
		o.say(Prompted, "", len(peek(line, "text")))
	case kind == "text":
		o.say(Replied, peek(line, "text"), len(peek(line, "text")))
	case kind == "tool" && text.Listed("completed error", peek(line, "state", "status")):
		o.call(line, line.Get("state"))
	}
}

func (o *opencode) message(m *fastjson.Value, role string) {
	millis(&o.at.Time, m.Get("time", "created"))
	// A fork copies its parent's messages under new ids, and only their times show it.
	o.messages++
	o.user, o.summary, o.copied = role == "user", m.GetBool("summary"), o.at.Time.Before(o.Head.Start)
	if o.copied {
		return
	}
	if dir := peek(m, "path", "cwd"); disk.IsAbs(dir) {
		keep(&o.at.Dir, disk.Clean(dir))
	}
	tokens := m.Get("tokens")
	o.bill(o.Head.ID+strconv.Itoa(o.messages), peek(m, "modelID"), Request{Aside: o.summary, Tokens: Tokens{
		Input: count(tokens, "input"), CacheRead: count(tokens, "cache", "read"), CacheWrite: count(tokens, "cache", "write"), Output: count(tokens, "output") + count(tokens, "reasoning"),
	}})
	if o.summary {
		o.say(Compacted, "", 0)
	}
}

func millis(t *time.Time, v *fastjson.Value) {
	if n := v.GetInt64(); n > 0 && n < 1<<47 {
		*t = time.UnixMilli(n)
	}
}

func (o *opencode) call(part, state *fastjson.Value) {
	r := o.open(tool.Opencode, str(part, "callID"), str(part, "tool"), state.Get("input"))
	millis(&r.Began, state.Get("time", "start"))
	millis(&r.Time, state.Get("time", "end"))
	shown, metadata := str(state, "output")+str(state, "error"), state.Get("metadata")
	r.Shown, r.Result.Output = len(shown), shown
	switch {
	case peek(state, "status") == "error":
		r.Outcome = opencodeError(r.Call, shown)
	case r.Call.Tool == "invalid":
		r.Outcome = Rejected
	case r.Call.Action == tool.Shell:
		r.Result = tool.OpencodeOutput(shown, gjson.Parse(raw(metadata)))
	case r.Call.Action == tool.Read && metadata.Exists("display", "text"):
		display := metadata.Get("display")
		r.Result = linesOf(str(display, "text")+"\n", max(count(display, "lineStart")-1, 0), count(display, "lineEnd") < count(display, "totalLines"))
	case r.Call.Action == tool.Write && r.Call.Patch == nil:
		r.Changes = changesOf(r.Call)
		change := &r.Changes[0]
		change.Hunks, change.Created = indented(str(metadata, "diff"), change.Edits), metadata.Exists("exists") && !metadata.GetBool("exists")
	}
	o.close(r)
}

// indented returns the hunks of a diff from which the client took the indentation
// that all its lines share. A line of the edit that shows it gives it back.
func indented(diff string, edits []tool.Edit) []tool.Edit {
	hunks, indent := tool.Hunks(diff), ""
	if len(hunks) == 0 || len(edits) == 0 {
		return hunks
	}
	shown := map[string]string{}
	for line := range strings.Lines(hunks[0].Old + hunks[0].New) {
		shown[strings.TrimSpace(line)] = strings.TrimRight(line, " \r\n")
	}
	for line := range strings.Lines(edits[0].Old + "\n" + edits[0].New) {
		if before, ok := strings.CutSuffix(strings.TrimRight(line, " \r\n"), shown[strings.TrimSpace(line)]); ok && before != "" && strings.TrimSpace(before) == "" {
			indent = before
			break
		}
	}
	restore := func(lines string) string {
		var out strings.Builder
		for line := range strings.Lines(lines) {
			if line != "\n" {
				out.WriteString(indent)
			}
			out.WriteString(line)
		}
		return out.String()
	}
	for i, h := range hunks {
		hunks[i].Old, hunks[i].New = restore(h.Old), restore(h.New)
	}
	return hunks
}

// opencodeError judges a call that ended in an exception, as one that a plugin denies does. A command that fails has none.
func opencodeError(call tool.Call, message string) Outcome {
	switch {
	case strings.HasPrefix(message, "Tool execution aborted"):
		return Cancelled
	case strings.Contains(message, "called with invalid arguments"):
		return Rejected
	case call.Action == tool.Shell, text.HasAnyPrefix(strings.TrimPrefix(message, "Error: "), "The user ", "enforce: "):
		return Denied
	}
	return Failed
}
