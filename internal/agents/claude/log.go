package claude

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

// listLogs lists Claude Code's logs.
func listLogs(getenv func(string) string, home string) []string {
	return logsIn(disk.OS{}, transcript.Folder(getenv("CLAUDE_CONFIG_DIR"), home, ".claude")+"/projects")
}

// logsIn lists those under one folder.
func logsIn(files disk.FS, dir string) []string {
	return transcript.Logs(files, dir, ".jsonl", ".jsonl.record")
}

// NewDecoder returns a decoder for one of Claude Code's logs: a session's, a
// subagent's, or the record of the requests that are part of neither.
func NewDecoder(file string, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	c := &logDecoder{Decoder: transcript.Decoder{Detail: detail, Yield: yield}}
	c.Format = c
	// A resumed session could begin with lines that name an earlier one, so the file's own name comes first.
	session, _, _ := strings.Cut(file, "/subagents/")
	if name := strings.TrimSuffix(path.Base(session), ".jsonl"); len(name) == 36 && strings.Count(name, "-") == 4 {
		c.Head.ID = name
	}
	return &c.Decoder
}

// logDecoder implements [transcript.Format].
type logDecoder struct {
	transcript.Decoder
	now                time.Time
	dir, model, thread string
	last               transcript.Request
	pending            map[string]pendingCall
	early              []earlyResult
	queued             []string
}

// MayHoldUsage looks for "input_tokens" or "preTokens" by their rarest letter, which is quickest.
func (*logDecoder) MayHoldUsage(line string) bool { return strings.Contains(line, `kens"`) }

func (*logDecoder) Flush() {}

func (c *logDecoder) Decode(line *fastjson.Value) {
	at := transcript.Record{Time: c.ParseTime(&c.now, field.Peek(line, "timestamp")), Dir: c.dir}
	if dir := field.Peek(line, "cwd"); dir != c.dir && disk.IsAbs(dir) {
		at.Dir = field.Keep(&c.dir, disk.Clean(dir))
	}
	if line.GetBool("isSidechain") {
		at.Thread = field.Keep(&c.thread, cmp.Or(field.Peek(line, "agentId"), "subagent"))
	}
	kind := field.Peek(line, "type")
	if c.Head.Dir == "" && (c.dir != "" || kind == "user" || kind == "assistant") {
		c.Head.ID = cmp.Or(c.Head.ID, field.String(line, "sessionId"))
		c.Head.Subagent = at.Thread != ""
		c.Head.Dir = c.dir
		c.Head.Start = cmp.Or(c.Head.Start, c.now)
	}
	if kind == "progress" { // a subagent's line, inside its parent's
		at.Thread = field.Keep(&c.thread, field.Peek(line, "data", "agentId"))
		line = line.Get("data", "message")
		if line == nil {
			return
		}
		kind = field.Peek(line, "type")
		at.Thread = cmp.Or(at.Thread, "subagent")
	}
	switch {
	case kind == "assistant":
		c.decodeAssistant(line, at)
	case kind == "user" && c.Detail > transcript.Usage:
		c.decodeUser(line, at)
	case kind == "queue-operation" && c.Detail > transcript.Usage:
		c.decodeQueueOperation(line, at)
	case kind == "attachment":
		c.decodeAttachment(line.Get("attachment"), at)
	case kind == "system" && field.Peek(line, "subtype") == "compact_boundary":
		at.Kind = transcript.Compacted
		at.Request.Input = field.Count(line, "compactMetadata", "postTokens")
		c.Emit(at)
	}
}

func (c *logDecoder) decodeAssistant(line *fastjson.Value, at transcript.Record) {
	message := line.Get("message")
	if field.Peek(message, "model") == "<synthetic>" { // an error that the client made up
		return
	}
	field.Keep(&c.model, field.Peek(message, "model"))
	requester := field.Peek(line, "requestSessionId")
	at.Request.Copied = requester != "" && requester != field.Peek(line, "sessionId")
	if c.Detail != transcript.Writes {
		c.emitRequest(requestID(line), message.Get("usage"), at)
	}
	if c.Detail == transcript.Usage {
		return
	}
	for _, block := range message.GetArray("content") {
		switch field.Peek(block, "type") {
		case "text":
			if c.Detail == transcript.Writes {
				continue
			}
			reply := at
			reply.Kind = transcript.Replied
			reply.Text = field.String(block, "text")
			reply.Shown = len(reply.Text)
			c.Emit(reply)
		case "tool_use":
			if c.Detail > transcript.Speech {
				c.beginCall(block, at)
			}
		}
	}
}

func requestID(line *fastjson.Value) string {
	if id := field.Peek(line, "message", "id"); id != "" {
		return id
	}
	return cmp.Or(field.Peek(line, "requestId"), field.Peek(line, "uuid"))
}

// emitRequest emits a request unless the line before has told as much: each block of a message repeats its usage.
func (c *logDecoder) emitRequest(id string, usage *fastjson.Value, at transcript.Record) {
	r := &at.Request
	r.ID = xxhash.Sum64String(id)
	r.Model = c.model
	r.Searches = field.Count(usage, "server_tool_use", "web_search_requests")
	if id == "" {
		r.ID = uint64(at.Time.UnixNano())
	}
	r.Tokens = transcript.Tokens{
		Input:          field.Count(usage, "input_tokens"),
		Output:         field.Count(usage, "output_tokens"),
		CacheRead:      field.Count(usage, "cache_read_input_tokens"),
		CacheWrite:     field.Count(usage, "cache_creation_input_tokens"),
		CacheWriteHour: field.Count(usage, "cache_creation", "ephemeral_1h_input_tokens"),
	}
	r.CacheWriteHour = min(r.CacheWriteHour, r.CacheWrite)
	if field.Peek(usage, "speed") == "fast" {
		r.Tier = transcript.Fast
	}
	if r.Total() > 0 && *r != c.last {
		at.Kind = transcript.Requested
		c.last = *r
		c.Emit(at)
	}
}

func (c *logDecoder) decodeAttachment(attachment *fastjson.Value, at transcript.Record) {
	switch field.Peek(attachment, "type") {
	case "queued_command":
		at.Queued = true
		c.emitPrompt(attachment.Get("prompt"), false, at)
	case "model_call": // two lines, what was sent and what came
		field.Keep(&c.model, field.Peek(attachment, "sent", "model"))
		at.Request.Aside = true
		c.emitRequest(field.Peek(attachment, "came", "requestId"), attachment.Get("came", "usage"), at)
	}
}

func (c *logDecoder) decodeUser(line *fastjson.Value, at transcript.Record) {
	blocks := line.Get("message", "content")
	results := false
	for _, block := range blocks.GetArray() {
		if field.Peek(block, "type") == "tool_result" {
			results = true
			if c.Detail > transcript.Speech {
				c.endCall(line, block, at)
			}
		}
	}
	if results {
		for _, block := range blocks.GetArray() {
			c.findRemarks(line, block, at)
		}
	} else if at.Thread != "model-calls" {
		at.Scripted = field.Peek(line, "entrypoint") == "sdk-cli"
		c.emitPrompt(blocks, line.GetBool("isMeta") || line.GetBool("isCompactSummary"), at)
	}
}

func (c *logDecoder) emitPrompt(blocks *fastjson.Value, generated bool, at transcript.Record) {
	at.Kind = transcript.Prompted
	_, at.Shown = field.Content(blocks)
	if !generated {
		said := []string{userText(field.Peek(blocks))}
		for _, block := range blocks.GetArray() {
			if s := userText(field.Peek(block, "text")); s != "" {
				said = append(said, s)
			}
		}
		at.Text = strings.Clone(strings.TrimSpace(strings.Join(said, "\n")))
	}
	c.Emit(at)
}

// userText returns what the user wrote in a prompt, which may be nothing.
func userText(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if _, rest, ok := strings.Cut(prompt, "<command-name>"); ok && strings.HasPrefix(prompt, "<command-") {
		name, rest, _ := strings.Cut(rest, "<")
		_, args, _ := strings.Cut(rest, "<command-args>")
		args, _, _ = strings.Cut(args, "</command-args>")
		if text.Listed("/compact /model /effort /plugin /copy", name) ||
			strings.TrimSpace(args) == "" && !strings.HasPrefix(prompt, "<command-message>") { // the client's own commands begin with their name
			return ""
		}
		return strings.TrimSpace(name + " " + args)
	}
	if text.HasAnyPrefix(prompt, "<task-notification>", "<local-command-", "<bash-", "<system-reminder>", "<ide_", "[Request interrupted") {
		return ""
	}
	prompt, _, _ = strings.Cut(prompt, "\n\nIf you need specific details from before exiting plan mode")
	return strings.TrimSpace(prompt)
}
