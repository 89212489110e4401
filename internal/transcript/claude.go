package transcript

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// ClaudeLogs lists Claude Code's logs.
func ClaudeLogs(getenv func(string) string, home string) []string {
	return ClaudeLogsIn(disk.OS{}, Folder(getenv("CLAUDE_CONFIG_DIR"), home, ".claude")+"/projects")
}

// ClaudeLogsIn lists those under one folder.
func ClaudeLogsIn(files disk.FS, dir string) []string {
	return Logs(files, dir, ".jsonl", ".jsonl.record")
}

// Claude returns a decoder for one of Claude Code's logs: a session's, a
// subagent's, or the record of the requests that are part of neither.
func Claude(file string, detail Detail, yield func(*Record) bool) *Decoder {
	c := &claude{Decoder: Decoder{detail: detail, yield: yield}}
	c.format = c
	// A resumed session could begin with lines that name an earlier one, so the file's own name comes first.
	session, _, _ := strings.Cut(file, "/subagents/")
	if name := strings.TrimSuffix(path.Base(session), ".jsonl"); len(name) == 36 && strings.Count(name, "-") == 4 {
		c.Head.ID = name
	}
	return &c.Decoder
}

type claude struct {
	Decoder
	now                time.Time
	dir, model, thread string
	last               Request
	pending            map[string]claudeUse
	early              []claudeEarly
	queued             []string
}

// mayBill looks for "input_tokens" or "preTokens" by their rarest letter, which is quickest.
func (*claude) mayBill(line string) bool { return strings.Contains(line, `kens"`) }

func (*claude) end() {}

func (c *claude) decode(line *fastjson.Value) {
	at := Record{Time: c.stamp(&c.now, peek(line, "timestamp")), Dir: c.dir}
	if dir := peek(line, "cwd"); dir != c.dir && disk.IsAbs(dir) {
		at.Dir = keep(&c.dir, disk.Clean(dir))
	}
	if line.GetBool("isSidechain") {
		at.Thread = keep(&c.thread, cmp.Or(peek(line, "agentId"), "subagent"))
	}
	kind := peek(line, "type")
	if c.Head.Dir == "" && (c.dir != "" || kind == "user" || kind == "assistant") {
		c.Head = Head{ID: cmp.Or(c.Head.ID, str(line, "sessionId")), Subagent: at.Thread != "", Dir: c.dir, Start: cmp.Or(c.Head.Start, c.now)}
	}
	if kind == "progress" { // a subagent's line, inside its parent's
		at.Thread, line = keep(&c.thread, peek(line, "data", "agentId")), line.Get("data", "message")
		if line == nil {
			return
		}
		kind, at.Thread = peek(line, "type"), cmp.Or(at.Thread, "subagent")
	}
	switch {
	case kind == "assistant":
		c.assistant(line, at)
	case kind == "user" && c.detail > Usage:
		c.user(line, at)
	case kind == "queue-operation" && c.detail > Usage:
		c.queue(line, at)
	case kind == "attachment":
		c.attachment(line.Get("attachment"), at)
	case kind == "system" && peek(line, "subtype") == "compact_boundary":
		at.Kind, at.Request.Input = Compacted, count(line, "compactMetadata", "postTokens")
		c.emit(at)
	}
}

func (c *claude) assistant(line *fastjson.Value, at Record) {
	message := line.Get("message")
	if peek(message, "model") == "<synthetic>" { // an error that the client made up
		return
	}
	keep(&c.model, peek(message, "model"))
	maker := peek(line, "requestSessionId")
	at.Request.Copied = maker != "" && maker != peek(line, "sessionId")
	if c.detail != Writes {
		c.request(claudeRequestID(line), message.Get("usage"), at)
	}
	if c.detail == Usage {
		return
	}
	for _, block := range message.GetArray("content") {
		switch peek(block, "type") {
		case "text":
			if c.detail == Writes {
				continue
			}
			reply := at
			reply.Kind, reply.Text = Replied, str(block, "text")
			reply.Shown = len(reply.Text)
			c.emit(reply)
		case "tool_use":
			if c.detail > Speech {
				c.use(block, at)
			}
		}
	}
}

func claudeRequestID(line *fastjson.Value) string {
	if id := peek(line, "message", "id"); id != "" {
		return id
	}
	return cmp.Or(peek(line, "requestId"), peek(line, "uuid"))
}

// request emits a request unless the line before has told as much: each block of a message repeats its usage.
func (c *claude) request(id string, usage *fastjson.Value, at Record) {
	r := &at.Request
	r.ID, r.Model, r.Searches = xxhash.Sum64String(id), c.model, count(usage, "server_tool_use", "web_search_requests")
	if id == "" {
		r.ID = uint64(at.Time.UnixNano())
	}
	r.Tokens = Tokens{
		Input: count(usage, "input_tokens"), Output: count(usage, "output_tokens"), CacheRead: count(usage, "cache_read_input_tokens"),
		CacheWrite: count(usage, "cache_creation_input_tokens"), CacheWriteHour: count(usage, "cache_creation", "ephemeral_1h_input_tokens"),
	}
	r.CacheWriteHour = min(r.CacheWriteHour, r.CacheWrite)
	if peek(usage, "speed") == "fast" {
		r.Tier = Fast
	}
	if r.Total() > 0 && *r != c.last {
		at.Kind, c.last = Requested, *r
		c.emit(at)
	}
}

func (c *claude) attachment(attachment *fastjson.Value, at Record) {
	switch peek(attachment, "type") {
	case "queued_command":
		at.Queued = true
		c.prompt(attachment.Get("prompt"), false, at)
	case "model_call": // two lines, what was sent and what came
		keep(&c.model, peek(attachment, "sent", "model"))
		at.Request.Aside = true
		c.request(peek(attachment, "came", "requestId"), attachment.Get("came", "usage"), at)
	}
}

func (c *claude) user(line *fastjson.Value, at Record) {
	blocks, results := line.Get("message", "content"), false
	for _, block := range blocks.GetArray() {
		if peek(block, "type") == "tool_result" {
			results = true
			if c.detail > Speech {
				c.result(line, block, at)
			}
		}
	}
	if results {
		for _, block := range blocks.GetArray() {
			c.remarks(line, block, at)
		}
	} else if at.Scripted = peek(line, "entrypoint") == "sdk-cli"; at.Thread != "model-calls" {
		c.prompt(blocks, line.GetBool("isMeta") || line.GetBool("isCompactSummary"), at)
	}
}

func (c *claude) prompt(blocks *fastjson.Value, generated bool, at Record) {
	at.Kind = Prompted
	_, at.Shown = content(blocks)
	if !generated {
		said := []string{ClaudeUserText(peek(blocks))}
		for _, block := range blocks.GetArray() {
			if s := ClaudeUserText(peek(block, "text")); s != "" {
				said = append(said, s)
			}
		}
		at.Text = strings.Clone(strings.TrimSpace(strings.Join(said, "\n")))
	}
	c.emit(at)
}

// ClaudeUserText returns what the user wrote in a prompt, which may be nothing.
func ClaudeUserText(prompt string) string {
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
