package pi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

// listLogs lists the logs of pi and of Prism.
func listLogs(getenv func(string) string, home string) []string {
	var logs []string
	for _, program := range [...]string{"pi", "prism"} {
		variable := strings.ToUpper(program) + "_CODING_AGENT_"
		folder := transcript.Folder(getenv(variable+"DIR"), home, "."+program+"/agent")
		logs = append(logs, transcript.Logs(disk.OS{}, folder+"/sessions", ".jsonl")...)
		if dir := getenv(variable + "SESSION_DIR"); dir != "" {
			logs = append(logs, transcript.Logs(disk.OS{}, transcript.Folder(dir, home, ""), ".jsonl")...)
		}
	}
	slices.Sort(logs)
	return slices.Compact(logs)
}

// NewDecoder returns a decoder for a session of pi or Prism, with all of its branches.
func NewDecoder(_ string, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	p := &logDecoder{Conversation: transcript.NewConversation(detail, yield), pending: map[string]transcript.Record{}}
	p.Format = p
	return &p.Decoder
}

// logDecoder implements [transcript.Format].
type logDecoder struct {
	transcript.Conversation
	pending map[string]transcript.Record
	// logsDurations means that this version gives the duration of each call that ran.
	logsDurations bool
	// forked means that what is older than the session was copied from another.
	forked bool
}

func (*logDecoder) MayHoldUsage(line string) bool {
	return strings.Contains(line, `"usage"`) || text.HasAnyPrefix(line, `{"type":"compaction"`, `{"type":"model_change"`)
}

func (p *logDecoder) Decode(line *fastjson.Value) {
	p.ParseTime(&p.Current.Time, field.Peek(line, "timestamp"))
	kind := field.Peek(line, "type")
	message := line.Get("message")
	if kind == "session" && p.Head.ID == "" {
		if dir := field.String(line, "cwd"); disk.IsAbs(dir) {
			p.Current.Dir = disk.Clean(dir)
		}
		p.Head = transcript.Head{ID: field.String(line, "id"), Dir: p.Current.Dir, Start: p.Current.Time}
		p.forked = line.Exists("parentSession")
	}
	field.Keep(&p.Model, field.Peek(line, "modelId"))
	role := field.Peek(message, "role")
	billed := cmp.Or(message, line)
	if usage := billed.Get("usage"); usage != nil {
		written := field.Count(usage, "cacheWrite")
		// A fork copies both the id and the time.
		p.EmitRequest(field.Peek(line, "id")+field.Peek(line, "timestamp"), field.Peek(billed, "model"), transcript.Request{
			Tokens: transcript.Tokens{
				Input: field.Count(usage, "input"), CacheRead: field.Count(usage, "cacheRead"), Output: field.Count(usage, "output"),
				CacheWrite: written, CacheWriteHour: min(field.Count(usage, "cacheWrite1h"), written),
			},
			Aside: role != "assistant", Copied: p.forked && p.Current.Time.Before(p.Head.Start),
		})
	}
	if kind == "compaction" {
		p.EmitText(transcript.Compacted, "", 0)
		p.EmitText(transcript.Prompted, "", len(field.Peek(line, "summary")))
	}
	if p.Detail == transcript.Usage {
		return
	}
	said, size := field.Content(message.Get("content"))
	switch role {
	case "user":
		p.EmitText(transcript.Prompted, userText(said), size)
	case "assistant":
		p.logsDurations = message.Exists("durationMs")
		if size > 0 {
			p.EmitText(transcript.Replied, said, size)
		}
		for _, block := range message.GetArray("content") {
			if field.Peek(block, "type") == "toolCall" {
				id := field.String(block, "id")
				p.pending[id] = p.BeginCall(Translate, id, field.String(block, "name"), block.Get("arguments"))
			}
		}
	case "toolResult":
		p.endCall(message, size)
	}
}

// userText leaves out the files that the client puts ahead of a prompt for each @file.
func userText(prompt string) string {
	if at := strings.LastIndex(prompt, "</file>\n"); at >= 0 && strings.HasPrefix(prompt, `<file name="`) {
		prompt = prompt[at+len("</file>\n"):]
	}
	return strings.TrimSpace(prompt)
}

func (p *logDecoder) endCall(message *fastjson.Value, size int) {
	r, ok := p.pending[field.Peek(message, "toolCallId")]
	if !ok {
		return
	}
	delete(p.pending, r.CallID)
	failed := message.GetBool("isError")
	shown := field.String(message, "content", "0", "text") // an extension's advice follows in a part of its own
	r.Time = p.Current.Time
	r.Shown = size
	r.Result.Output = shown
	switch {
	case failed && text.HasAnyPrefix(shown, "Validation failed", "Tool "+r.Call.Tool+" not found"):
		r.Outcome = transcript.Rejected
	case failed && text.HasAnyPrefix(shown, "Operation aborted", "Skipped due to"):
		r.Outcome = transcript.Cancelled
	case failed && p.logsDurations && !message.Exists("durationMs"):
		r.Outcome = transcript.Denied
	case r.Call.Action == tool.Shell:
		r.Result = parseCommandOutput(shown, failed)
	case r.Call.Action == tool.Read && !failed:
		at := strings.LastIndex(shown, "\n\n[")
		more := at >= 0 && strings.HasSuffix(shown, " to continue.]")
		if more {
			shown = shown[:at]
		}
		r.Result = transcript.ReadResult(shown, r.Call.Skip, more)
	case r.Call.Action == tool.Write && message.Exists("details", "patch"):
		r.Changes = transcript.RequestedChanges(r.Call)
		r.Changes[0].Hunks = tool.Hunks(field.String(message, "details", "patch"))
	}
	if r.Result.Unfinished {
		r.Outcome = transcript.Cancelled
	} else if failed && r.Outcome == transcript.Succeeded {
		r.Outcome = transcript.Failed
	}
	p.EmitCall(r)
	// Of the calls that a script made, the log has no output.
	for _, nested := range message.GetArray("nestedCalls", "calls") {
		call := p.BeginCall(Translate, field.String(nested, "id"), field.String(nested, "name"), nested.Get("arguments"))
		call.Asked, call.NoResult = 0, true
		if field.Peek(nested, "status") != "ok" {
			call.Outcome = transcript.Failed
			call.Result.Output = field.String(nested, "error")
		}
		if nested.Exists("arguments") && field.Peek(nested, "status") != "unfinished" {
			p.EmitCall(call)
		}
	}
}
