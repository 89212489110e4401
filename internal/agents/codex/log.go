package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

// listLogs lists Codex's logs. Of a compressed one that is also there as plain text, it lists that.
func listLogs(getenv func(string) string, home string) []string {
	var logs []string
	for _, folder := range [...]string{"/sessions", "/archived_sessions"} {
		for _, log := range transcript.Logs(disk.OS{}, transcript.Folder(getenv("CODEX_HOME"), home, ".codex")+folder, ".jsonl", ".jsonl.zst") {
			if plain, compressed := strings.CutSuffix(log, ".zst"); !compressed || !disk.Exists(disk.OS{}, plain) {
				logs = append(logs, log)
			}
		}
	}
	return logs
}

// NewDecoder returns a decoder for one thread's log. What a fork or a subagent has copied from its parent is left out.
func NewDecoder(_ string, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	c := &logDecoder{Conversation: transcript.NewConversation(detail, yield)}
	c.IsResultLine = isResultLine
	c.pending = map[string]*pendingCall{}
	c.running = map[string]*pendingCall{}
	c.Format = c
	return &c.Decoder
}

// logDecoder implements [transcript.Format].
type logDecoder struct {
	transcript.Conversation
	tier       transcript.Tier
	lastPrompt string

	// firstOwnOrdinal is the ordinal of the first line that is not the parent's. Logs
	// without ordinals are replaying until a turn begins that is newer than the thread.
	firstOwnOrdinal    int
	replaying, turnIDs bool

	// hasRequestRecords means that requests have records of their own, so the running total is not needed.
	hasRequestRecords bool
	total             transcript.Tokens

	// pending has the calls that wait for their output, and running those whose
	// process outlived it, by both the call's id and the process's.
	pending, running map[string]*pendingCall
	script           *pendingCall
	// awaitsRequest means that a call's request has not been seen. Results wait for it in held.
	awaitsRequest bool
	held          []transcript.Record
}

func (*logDecoder) MayHoldUsage(line string) bool {
	return !strings.Contains(line[:min(len(line), 100)], `"response_item"`) && !strings.Contains(line[:min(len(line), 140)], `_end"`)
}

func isResultLine(line string) bool {
	return text.ContainsAny(line[:min(len(line), 140)], `_call_output"`, `_end"`)
}

func (c *logDecoder) Decode(line *fastjson.Value) {
	c.ParseTime(&c.Current.Time, field.Peek(line, "timestamp"))
	kind := field.Peek(line, "type")
	payload := line.Get("payload")
	if kind == "event_msg" || kind == "response_item" {
		kind = field.Peek(payload, "type")
	}
	if c.isCopied(kind, payload) || line.Exists("ordinal") && field.Count(line, "ordinal") < c.firstOwnOrdinal {
		if kind == "token_count" && payload.Exists("info", "total_token_usage") {
			c.total = parseTokens(payload.Get("info", "total_token_usage"))
		}
		return
	}
	switch kind {
	case "session_meta":
		c.decodeSessionMeta(payload, line.Exists("ordinal"))
	case "turn_context":
		c.decodeSettings(payload)
	case "thread_settings_applied":
		c.decodeSettings(payload.Get("thread_settings"))
		c.tier = parseTier(field.Peek(payload, "thread_settings", "service_tier"))
	case "token_usage_record":
		c.hasRequestRecords = true
		c.emitRequest(field.Peek(payload, "response_id"), cmp.Or(field.Peek(payload, "model"), c.Model), parseTokens(payload.Get("usage")))
	case "token_count":
		c.decodeRunningTotal(payload.Get("info"))
	case "compacted":
		c.Flush()
		c.EmitText(transcript.Compacted, "", 0)
	default:
		if c.Detail > transcript.Usage {
			c.decodeConversation(kind, payload)
		}
	}
}

// isCopied reports whether a log without ordinals is still repeating its parent's.
func (c *logDecoder) isCopied(kind string, payload *fastjson.Value) bool {
	if !c.replaying {
		return false
	}
	// Threads and turns have UUIDs that sort by time. Where turns have none, the copy is known by its speed.
	turn := field.Peek(payload, "turn_id")
	if kind == "task_started" && len(turn) == len(c.Head.ID) {
		c.turnIDs, c.replaying = true, turn < c.Head.ID
	} else if !c.turnIDs && c.Current.Time.Sub(c.Head.Start) > time.Second {
		c.replaying = false
	}
	return c.replaying
}

func (c *logDecoder) decodeSessionMeta(payload *fastjson.Value, ordinals bool) {
	id := field.String(payload, "id")
	if c.Head.ID != "" {
		c.replaying = id != c.Head.ID && !ordinals
		return
	}
	c.decodeSettings(payload)
	c.Current.Scripted = field.Peek(payload, "source") == "exec"
	spawn := payload.Get("source", "subagent", "thread_spawn")
	parent := cmp.Or(field.String(payload, "parent_thread_id"), field.String(spawn, "parent_thread_id"))
	c.Head = transcript.Head{ID: id, Dir: c.Current.Dir, Start: c.Current.Time, Parent: parent}
	c.firstOwnOrdinal = field.Count(payload, "subagent_history_start_ordinal")
	if c.Head.Parent != "" {
		c.Head.Subagent = true
		c.Current.Thread = id
	}
}

func (c *logDecoder) decodeSettings(v *fastjson.Value) {
	field.Keep(&c.Model, field.Peek(v, "model"))
	if dir := field.Peek(v, "cwd"); disk.IsAbs(dir) {
		field.Keep(&c.Current.Dir, disk.Clean(dir))
	}
}

func parseTier(name string) transcript.Tier {
	switch name {
	case "", "default", "auto", "standard":
		return transcript.Standard
	case "priority", "fast":
		return transcript.Fast
	case "flex":
		return transcript.Flex
	}
	return transcript.OtherTier
}

// parseTokens takes the cached tokens out of the input, which includes them.
func parseTokens(usage *fastjson.Value) transcript.Tokens {
	input := field.Count(usage, "input_tokens")
	read := min(field.Count(usage, "cached_input_tokens"), input)
	written := min(field.Count(usage, "cache_write_input_tokens"), input-read)
	return transcript.Tokens{Input: input - read - written, CacheRead: read, CacheWrite: written, Output: field.Count(usage, "output_tokens")}
}

// decodeRunningTotal finds a request in the running total of older versions, which repeat each line.
func (c *logDecoder) decodeRunningTotal(info *fastjson.Value) {
	before := c.total
	total := parseTokens(info.Get("total_token_usage"))
	if c.hasRequestRecords || total == before || total.Total() == 0 {
		return
	}
	c.total = total
	last := parseTokens(info.Get("last_token_usage"))
	if !info.Exists("last_token_usage") {
		last = transcript.Tokens{
			Input: max(total.Input-before.Input, 0), CacheRead: max(total.CacheRead-before.CacheRead, 0),
			Output: max(total.Output-before.Output, 0),
		}
	}
	c.emitRequest("", c.Model, last)
}

func (c *logDecoder) emitRequest(id, model string, tokens transcript.Tokens) {
	if id == "" {
		id = c.Head.ID + strconv.Itoa(c.total.Total()) + strconv.FormatInt(c.Current.Time.UnixMilli(), 10)
	}
	c.EmitRequest(id, model, transcript.Request{Tokens: tokens, Tier: c.tier})
	c.Flush()
}

// Flush lets go of the results that wait for their request.
func (c *logDecoder) Flush() {
	for _, r := range c.held {
		c.Emit(r)
	}
	c.held, c.awaitsRequest = c.held[:0], false
}

func (c *logDecoder) decodeConversation(kind string, payload *fastjson.Value) {
	if kind == "item_completed" {
		payload = payload.Get("item")
		kind = field.Peek(payload, "type")
	}
	switch kind {
	case "user_message", "UserMessage":
		said, size := field.Content(cmp.Or(payload.Get("message"), payload.Get("content")))
		if _, request, ok := strings.Cut(said, "## My request for Codex:"); ok { // after what an editor adds
			said = request
		}
		said = strings.TrimSpace(said)
		if text.HasAnyPrefix(said, "<environment_context>", "<subagent_notification>", "<turn_aborted>") {
			said = ""
		}
		c.Flush()
		if said != c.lastPrompt || said == "" { // it can be logged in both forms
			c.EmitText(transcript.Prompted, said, size)
		}
		field.Keep(&c.lastPrompt, said)
	case "message":
		if field.Peek(payload, "role") == "assistant" {
			said, size := field.Content(payload.Get("content"))
			c.lastPrompt = ""
			c.EmitText(transcript.Replied, said, size)
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		c.lastPrompt = ""
		if c.Detail > transcript.Speech {
			c.addPendingCall(kind, payload)
		}
	case "function_call_output", "custom_tool_call_output":
		c.decodeCallOutput(payload)
	case "exec_command_end", "CommandExecution":
		c.decodeCommandEvent(payload)
	case "patch_apply_end", "FileChange":
		c.decodePatchEvent(payload)
	case "mcp_tool_call_end", "McpToolCall":
		c.decodeMCPEvent(payload)
	}
}
