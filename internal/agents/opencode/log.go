package opencode

import (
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

// NewDecoder returns a decoder for a session in opencode's database. Its lines
// are the data of each message, each followed by that of its parts.
func NewDecoder(head transcript.Head, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	o := &logDecoder{Conversation: transcript.NewConversation(detail, yield)}
	o.Head = head
	o.Current = transcript.Record{Dir: head.Dir, Time: head.Start}
	o.Format = o
	if head.Subagent {
		o.Current.Thread = head.ID
	}
	return &o.Decoder
}

// logDecoder implements [transcript.Format].
type logDecoder struct {
	transcript.Conversation
	messages int
	// These describe the message whose parts are being read.
	user, summary, copied bool
}

func (*logDecoder) MayHoldUsage(string) bool { return true }

func (o *logDecoder) Decode(line *fastjson.Value) {
	if role := field.Peek(line, "role"); role != "" {
		o.decodeMessage(line, role)
		return
	}
	kind := field.Peek(line, "type")
	switch {
	case o.copied:
	case kind == "text" && o.user && !line.GetBool("synthetic"):
		said := field.Peek(line, "text")
		if gjson.Valid(said) && strings.HasPrefix(said, `"`) { // `opencode run` quotes an argument that has spaces
			said = gjson.Parse(said).Str
		}
		o.EmitText(transcript.Prompted, strings.TrimSpace(said), len(said))
	case kind == "text" && (o.user || o.summary):
		o.EmitText(transcript.Prompted, "", len(field.Peek(line, "text")))
	case kind == "text":
		o.EmitText(transcript.Replied, field.Peek(line, "text"), len(field.Peek(line, "text")))
	case kind == "tool" && text.Listed("completed error", field.Peek(line, "state", "status")):
		o.decodeCall(line, line.Get("state"))
	}
}

func (o *logDecoder) decodeMessage(m *fastjson.Value, role string) {
	setMillis(&o.Current.Time, m.Get("time", "created"))
	// A fork copies its parent's messages under new ids, and only their times show it.
	o.messages++
	o.user = role == "user"
	o.summary = m.GetBool("summary")
	o.copied = o.Current.Time.Before(o.Head.Start)
	if o.copied {
		return
	}
	if dir := field.Peek(m, "path", "cwd"); disk.IsAbs(dir) {
		field.Keep(&o.Current.Dir, disk.Clean(dir))
	}
	tokens := m.Get("tokens")
	o.EmitRequest(o.Head.ID+strconv.Itoa(o.messages), field.Peek(m, "modelID"), transcript.Request{Aside: o.summary, Tokens: transcript.Tokens{
		Input:      field.Count(tokens, "input"),
		CacheRead:  field.Count(tokens, "cache", "read"),
		CacheWrite: field.Count(tokens, "cache", "write"),
		Output:     field.Count(tokens, "output") + field.Count(tokens, "reasoning"),
	}})
	if o.summary {
		o.EmitText(transcript.Compacted, "", 0)
	}
}

func setMillis(t *time.Time, v *fastjson.Value) {
	if n := v.GetInt64(); n > 0 && n < 1<<47 {
		*t = time.UnixMilli(n)
	}
}

func (o *logDecoder) decodeCall(part, state *fastjson.Value) {
	r := o.BeginCall(Translate, field.String(part, "callID"), field.String(part, "tool"), state.Get("input"))
	setMillis(&r.Began, state.Get("time", "start"))
	setMillis(&r.Time, state.Get("time", "end"))
	shown := field.String(state, "output") + field.String(state, "error")
	metadata := state.Get("metadata")
	r.Shown = len(shown)
	r.Result.Output = shown
	switch {
	case field.Peek(state, "status") == "error":
		r.Outcome = errorOutcome(r.Call, shown)
	case r.Call.Tool == "invalid":
		r.Outcome = transcript.Rejected
	case r.Call.Action == tool.Shell:
		r.Result = parseCommandOutput(shown, gjson.Parse(field.JSON(metadata)))
	case r.Call.Action == tool.Read && metadata.Exists("display", "text"):
		display := metadata.Get("display")
		skip := max(field.Count(display, "lineStart")-1, 0)
		more := field.Count(display, "lineEnd") < field.Count(display, "totalLines")
		r.Result = transcript.ReadResult(field.String(display, "text")+"\n", skip, more)
	case r.Call.Action == tool.Write && r.Call.Patch == nil:
		r.Changes = transcript.RequestedChanges(r.Call)
		change := &r.Changes[0]
		change.Hunks = reindentedHunks(field.String(metadata, "diff"), change.Edits)
		change.Created = metadata.Exists("exists") && !metadata.GetBool("exists")
	}
	o.EmitCall(r)
}

// reindentedHunks returns the hunks of a diff from which the client took the indentation
// that all its lines share. A line of the edit that shows it gives it back.
func reindentedHunks(diff string, edits []tool.Edit) []tool.Edit {
	hunks := tool.Hunks(diff)
	indent := ""
	if len(hunks) == 0 || len(edits) == 0 {
		return hunks
	}
	shown := map[string]string{}
	for line := range strings.Lines(hunks[0].Old + hunks[0].New) {
		shown[strings.TrimSpace(line)] = strings.TrimRight(line, " \r\n")
	}
	for line := range strings.Lines(edits[0].Old + "\n" + edits[0].New) {
		before, ok := strings.CutSuffix(strings.TrimRight(line, " \r\n"), shown[strings.TrimSpace(line)])
		if ok && before != "" && strings.TrimSpace(before) == "" {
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
		hunks[i].Old = restore(h.Old)
		hunks[i].New = restore(h.New)
	}
	return hunks
}

// errorOutcome judges a call that ended in an exception, as one that a plugin denies does. A command that fails has none.
func errorOutcome(call tool.Call, message string) transcript.Outcome {
	switch {
	case strings.HasPrefix(message, "Tool execution aborted"):
		return transcript.Cancelled
	case strings.Contains(message, "called with invalid arguments"):
		return transcript.Rejected
	case call.Action == tool.Shell, text.HasAnyPrefix(strings.TrimPrefix(message, "Error: "), "The user ", "enforce: "):
		return transcript.Denied
	}
	return transcript.Failed
}
