package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// PiLogs lists the logs of pi and of Prism.
func PiLogs(getenv func(string) string, home string) []string {
	var logs []string
	for _, name := range [...]string{"pi", "prism"} {
		variable := strings.ToUpper(name) + "_CODING_AGENT_"
		logs = append(logs, Logs(disk.OS{}, Folder(getenv(variable+"DIR"), home, "."+name+"/agent")+"/sessions", ".jsonl")...)
		if dir := getenv(variable + "SESSION_DIR"); dir != "" {
			logs = append(logs, Logs(disk.OS{}, Folder(dir, home, ""), ".jsonl")...)
		}
	}
	slices.Sort(logs)
	return slices.Compact(logs)
}

// Pi returns a decoder for a session of pi or Prism, with all of its branches.
func Pi(_ string, detail Detail, yield func(*Record) bool) *Decoder {
	p := &pi{dialogue: dialogue{Decoder: Decoder{detail: detail, yield: yield}}, pending: map[string]Record{}}
	p.format = p
	return &p.Decoder
}

type pi struct {
	dialogue
	pending map[string]Record
	// timed means that this version gives the duration of each call that ran.
	timed bool
	// forked means that what is older than the session was copied from another.
	forked bool
}

func (*pi) mayBill(line string) bool {
	return strings.Contains(line, `"usage"`) || strings.HasPrefix(line, `{"type":"compaction"`) || strings.HasPrefix(line, `{"type":"model_change"`)
}

func (p *pi) decode(line *fastjson.Value) {
	p.stamp(&p.at.Time, peek(line, "timestamp"))
	kind, message := peek(line, "type"), line.Get("message")
	if kind == "session" && p.Head.ID == "" {
		if dir := str(line, "cwd"); disk.IsAbs(dir) {
			p.at.Dir = disk.Clean(dir)
		}
		p.Head, p.forked = Head{ID: str(line, "id"), Dir: p.at.Dir, Start: p.at.Time}, line.Exists("parentSession")
	}
	keep(&p.model, peek(line, "modelId"))
	role, billed := peek(message, "role"), cmp.Or(message, line)
	if usage := billed.Get("usage"); usage != nil {
		written := count(usage, "cacheWrite")
		// A fork copies both the id and the time.
		p.bill(peek(line, "id")+peek(line, "timestamp"), peek(billed, "model"), Request{
			Tokens: Tokens{count(usage, "input"), count(usage, "cacheRead"), written, min(count(usage, "cacheWrite1h"), written), count(usage, "output")},
			Aside:  role != "assistant", Copied: p.forked && p.at.Time.Before(p.Head.Start),
		})
	}
	if kind == "compaction" {
		p.say(Compacted, "", 0)
		p.say(Prompted, "", len(peek(line, "summary")))
	}
	if p.detail == Usage {
		return
	}
	switch said, size := content(message.Get("content")); role {
	case "user":
		p.say(Prompted, piUserText(said), size)
	case "assistant":
		p.timed = message.Exists("durationMs")
		if size > 0 {
			p.say(Replied, said, size)
		}
		for _, block := range message.GetArray("content") {
			if id := str(block, "id"); peek(block, "type") == "toolCall" {
				p.pending[id] = p.open(tool.Pi, id, str(block, "name"), block.Get("arguments"))
			}
		}
	case "toolResult":
		p.result(message, size)
	}
}

// piUserText leaves out the files that the client puts ahead of a prompt for each @file.
func piUserText(prompt string) string {
	if at := strings.LastIndex(prompt, "</file>\n"); at >= 0 && strings.HasPrefix(prompt, `<file name="`) {
		prompt = prompt[at+len("</file>\n"):]
	}
	return strings.TrimSpace(prompt)
}

func (p *pi) result(message *fastjson.Value, size int) {
	r, ok := p.pending[peek(message, "toolCallId")]
	if !ok {
		return
	}
	delete(p.pending, r.CallID)
	shown, failed := str(message, "content", "0", "text"), message.GetBool("isError") // an extension's advice follows in a part of its own
	r.Time, r.Shown, r.Result.Output = p.at.Time, size, shown
	switch {
	case failed && text.HasAnyPrefix(shown, "Validation failed", "Tool "+r.Call.Tool+" not found"):
		r.Outcome = Rejected
	case failed && text.HasAnyPrefix(shown, "Operation aborted", "Skipped due to"):
		r.Outcome = Cancelled
	case failed && p.timed && !message.Exists("durationMs"):
		r.Outcome = Denied
	case r.Call.Action == tool.Shell:
		r.Result = tool.PiOutput(shown, failed)
	case r.Call.Action == tool.Read && !failed:
		at := strings.LastIndex(shown, "\n\n[")
		more := at >= 0 && strings.HasSuffix(shown, " to continue.]")
		if more {
			shown = shown[:at]
		}
		r.Result = linesOf(shown, r.Call.Skip, more)
	case r.Call.Action == tool.Write && message.Exists("details", "patch"):
		r.Changes = changesOf(r.Call)
		r.Changes[0].Hunks = tool.Hunks(str(message, "details", "patch"))
	}
	if r.Result.Unfinished {
		r.Outcome = Cancelled
	} else if failed && r.Outcome == Succeeded {
		r.Outcome = Failed
	}
	p.close(r)
	// Of the calls that a script made, the log has no output.
	for _, nested := range message.GetArray("nestedCalls", "calls") {
		call := p.open(tool.Pi, str(nested, "id"), str(nested, "name"), nested.Get("arguments"))
		call.Asked, call.NoResult = 0, true
		if peek(nested, "status") != "ok" {
			call.Outcome, call.Result.Output = Failed, str(nested, "error")
		}
		if nested.Exists("arguments") && peek(nested, "status") != "unfinished" {
			p.close(call)
		}
	}
}
