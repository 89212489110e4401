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
	for _, name := range [...]string{"pi", "prism"} {
		variable := strings.ToUpper(name) + "_CODING_AGENT_"
		logs = append(logs, transcript.Logs(disk.OS{}, transcript.Folder(getenv(variable+"DIR"), home, "."+name+"/agent")+"/sessions", ".jsonl")...)
		if dir := getenv(variable + "SESSION_DIR"); dir != "" {
			logs = append(logs, transcript.Logs(disk.OS{}, transcript.Folder(dir, home, ""), ".jsonl")...)
		}
	}
	slices.Sort(logs)
	return slices.Compact(logs)
}

// NewDecoder returns a decoder for a session of pi or Prism, with all of its branches.
func NewDecoder(_ string, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	p := &logDecoder{Conversation: transcript.Conversation{Decoder: transcript.Decoder{Detail: detail, Yield: yield}}, pending: map[string]transcript.Record{}}
	p.Format = p
	return &p.Decoder
}

type logDecoder struct {
	transcript.Conversation
	pending map[string]transcript.Record
	// timed means that this version gives the duration of each call that ran.
	timed bool
	// forked means that what is older than the session was copied from another.
	forked bool
}

func (*logDecoder) MayHoldUsage(line string) bool {
	return strings.Contains(line, `"usage"`) || strings.HasPrefix(line, `{"type":"compaction"`) || strings.HasPrefix(line, `{"type":"model_change"`)
}

func (p *logDecoder) Decode(line *fastjson.Value) {
	p.ParseTime(&p.Current.Time, field.Peek(line, "timestamp"))
	kind, message := field.Peek(line, "type"), line.Get("message")
	if kind == "session" && p.Head.ID == "" {
		if dir := field.String(line, "cwd"); disk.IsAbs(dir) {
			p.Current.Dir = disk.Clean(dir)
		}
		p.Head, p.forked = transcript.Head{ID: field.String(line, "id"), Dir: p.Current.Dir, Start: p.Current.Time}, line.Exists("parentSession")
	}
	field.Keep(&p.Model, field.Peek(line, "modelId"))
	role, billed := field.Peek(message, "role"), cmp.Or(message, line)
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
	switch said, size := field.Content(message.Get("content")); role {
	case "user":
		p.EmitText(transcript.Prompted, userText(said), size)
	case "assistant":
		p.timed = message.Exists("durationMs")
		if size > 0 {
			p.EmitText(transcript.Replied, said, size)
		}
		for _, block := range message.GetArray("content") {
			if id := field.String(block, "id"); field.Peek(block, "type") == "toolCall" {
				p.pending[id] = p.BeginCall(Translate, id, field.String(block, "name"), block.Get("arguments"))
			}
		}
	case "toolResult":
		p.result(message, size)
	}
}

// userText leaves out the files that the client puts ahead of a prompt for each @file.
func userText(prompt string) string {
	if at := strings.LastIndex(prompt, "</file>\n"); at >= 0 && strings.HasPrefix(prompt, `<file name="`) {
		prompt = prompt[at+len("</file>\n"):]
	}
	return strings.TrimSpace(prompt)
}

func (p *logDecoder) result(message *fastjson.Value, size int) {
	r, ok := p.pending[field.Peek(message, "toolCallId")]
	if !ok {
		return
	}
	delete(p.pending, r.CallID)
	shown, failed := field.String(message, "content", "0", "text"), message.GetBool("isError") // an extension's advice follows in a part of its own
	r.Time, r.Shown, r.Result.Output = p.Current.Time, size, shown
	switch {
	case failed && text.HasAnyPrefix(shown, "Validation failed", "Tool "+r.Call.Tool+" not found"):
		r.Outcome = transcript.Rejected
	case failed && text.HasAnyPrefix(shown, "Operation aborted", "Skipped due to"):
		r.Outcome = transcript.Cancelled
	case failed && p.timed && !message.Exists("durationMs"):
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
			call.Outcome, call.Result.Output = transcript.Failed, field.String(nested, "error")
		}
		if nested.Exists("arguments") && field.Peek(nested, "status") != "unfinished" {
			p.EmitCall(call)
		}
	}
}
