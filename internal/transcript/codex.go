package transcript

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// CodexLogs lists Codex's logs. Of a compressed one that is also there as plain text, it lists that.
func CodexLogs(getenv func(string) string, home string) []string {
	var logs []string
	for _, folder := range [...]string{"/sessions", "/archived_sessions"} {
		for _, log := range Logs(disk.OS{}, Folder(getenv("CODEX_HOME"), home, ".codex")+folder, ".jsonl", ".jsonl.zst") {
			if plain, compressed := strings.CutSuffix(log, ".zst"); !compressed || !disk.Exists(disk.OS{}, plain) {
				logs = append(logs, log)
			}
		}
	}
	return logs
}

// Codex returns a decoder for one thread's log. What a fork or a subagent has copied from its parent is left out.
func Codex(_ string, detail Detail, yield func(*Record) bool) *Decoder {
	c := &codex{dialogue: dialogue{Decoder: Decoder{detail: detail, yield: yield, isResult: codexResultLine}}, pending: map[string]*codexCall{}, running: map[string]*codexCall{}}
	c.format = c
	return &c.Decoder
}

type codex struct {
	dialogue
	tier       Tier
	lastPrompt string

	// firstOwn is the ordinal of the first line that is not the parent's. Logs
	// without ordinals are replaying until a turn begins that is newer than the thread.
	firstOwn           int
	replaying, turnIDs bool

	// itemised means that requests have records of their own, so the running total is not needed.
	itemised bool
	total    Tokens

	// pending has the calls that wait for their output, and running those whose
	// process outlived it, by both the call's id and the process's.
	pending, running map[string]*codexCall
	script           *codexCall
	// unbilled means that a call's request has not been seen. Results wait for it in held.
	unbilled bool
	held     []Record
}

func (*codex) mayBill(line string) bool {
	return !strings.Contains(line[:min(len(line), 100)], `"response_item"`) && !strings.Contains(line[:min(len(line), 140)], `_end"`)
}

func codexResultLine(line string) bool {
	return text.ContainsAny(line[:min(len(line), 140)], `_call_output"`, `_end"`)
}

func (c *codex) decode(line *fastjson.Value) {
	c.stamp(&c.at.Time, peek(line, "timestamp"))
	kind, payload := peek(line, "type"), line.Get("payload")
	if kind == "event_msg" || kind == "response_item" {
		kind = peek(payload, "type")
	}
	if c.copied(kind, payload) || line.Exists("ordinal") && count(line, "ordinal") < c.firstOwn {
		if kind == "token_count" && payload.Exists("info", "total_token_usage") {
			c.total = codexTokens(payload.Get("info", "total_token_usage"))
		}
		return
	}
	switch kind {
	case "session_meta":
		c.meta(payload, line.Exists("ordinal"))
	case "turn_context":
		c.settings(payload)
	case "thread_settings_applied":
		c.settings(payload.Get("thread_settings"))
		c.tier = codexTier(peek(payload, "thread_settings", "service_tier"))
	case "token_usage_record":
		c.itemised = true
		c.request(peek(payload, "response_id"), cmp.Or(peek(payload, "model"), c.model), codexTokens(payload.Get("usage")))
	case "token_count":
		c.counted(payload.Get("info"))
	case "compacted":
		c.end()
		c.say(Compacted, "", 0)
	default:
		if c.detail > Usage {
			c.conversation(kind, payload)
		}
	}
}

// copied reports whether a log without ordinals is still repeating its parent's.
func (c *codex) copied(kind string, payload *fastjson.Value) bool {
	if !c.replaying {
		return false
	}
	// Threads and turns have UUIDs that sort by time. Where turns have none, the copy is known by its speed.
	if turn := peek(payload, "turn_id"); kind == "task_started" && len(turn) == len(c.Head.ID) {
		c.turnIDs, c.replaying = true, turn < c.Head.ID
	} else if !c.turnIDs && c.at.Time.Sub(c.Head.Start) > time.Second {
		c.replaying = false
	}
	return c.replaying
}

func (c *codex) meta(payload *fastjson.Value, ordinals bool) {
	id := str(payload, "id")
	if c.Head.ID != "" {
		c.replaying = id != c.Head.ID && !ordinals
		return
	}
	c.settings(payload)
	c.at.Scripted = peek(payload, "source") == "exec"
	c.Head = Head{ID: id, Dir: c.at.Dir, Start: c.at.Time, Parent: cmp.Or(str(payload, "parent_thread_id"), str(payload, "source", "subagent", "thread_spawn", "parent_thread_id"))}
	c.firstOwn = count(payload, "subagent_history_start_ordinal")
	if c.Head.Parent != "" {
		c.Head.Subagent, c.at.Thread = true, id
	}
}

func (c *codex) settings(v *fastjson.Value) {
	keep(&c.model, peek(v, "model"))
	if dir := peek(v, "cwd"); disk.IsAbs(dir) {
		keep(&c.at.Dir, disk.Clean(dir))
	}
}

func codexTier(name string) Tier {
	switch name {
	case "", "default", "auto", "standard":
		return Standard
	case "priority", "fast":
		return Fast
	case "flex":
		return Flex
	}
	return OtherTier
}

// codexTokens takes the cached tokens out of the input, which includes them.
func codexTokens(usage *fastjson.Value) Tokens {
	input := count(usage, "input_tokens")
	read := min(count(usage, "cached_input_tokens"), input)
	written := min(count(usage, "cache_write_input_tokens"), input-read)
	return Tokens{Input: input - read - written, CacheRead: read, CacheWrite: written, Output: count(usage, "output_tokens")}
}

// counted finds a request in the running total of older versions, which repeat each line.
func (c *codex) counted(info *fastjson.Value) {
	before, total := c.total, codexTokens(info.Get("total_token_usage"))
	if c.itemised || total == before || total.Total() == 0 {
		return
	}
	c.total = total
	last := codexTokens(info.Get("last_token_usage"))
	if !info.Exists("last_token_usage") {
		last = Tokens{Input: max(total.Input-before.Input, 0), CacheRead: max(total.CacheRead-before.CacheRead, 0), Output: max(total.Output-before.Output, 0)}
	}
	c.request("", c.model, last)
}

func (c *codex) request(id, model string, tokens Tokens) {
	if id == "" {
		id = c.Head.ID + strconv.Itoa(c.total.Total()) + strconv.FormatInt(c.at.Time.UnixMilli(), 10)
	}
	c.bill(id, model, Request{Tokens: tokens, Tier: c.tier})
	c.end()
}

// end lets go of the results that wait for their request.
func (c *codex) end() {
	for _, r := range c.held {
		c.emit(r)
	}
	c.held, c.unbilled = c.held[:0], false
}

func (c *codex) conversation(kind string, payload *fastjson.Value) {
	if kind == "item_completed" {
		payload = payload.Get("item")
		kind = peek(payload, "type")
	}
	switch kind {
	case "user_message", "UserMessage":
		said, size := content(cmp.Or(payload.Get("message"), payload.Get("content")))
		if _, request, ok := strings.Cut(said, "## My request for Codex:"); ok { // after what an editor adds
			said = request
		}
		said = strings.TrimSpace(said)
		if text.HasAnyPrefix(said, "<environment_context>", "<subagent_notification>", "<turn_aborted>") {
			said = ""
		}
		c.end()
		if said != c.lastPrompt || said == "" { // it can be logged in both forms
			c.say(Prompted, said, size)
		}
		keep(&c.lastPrompt, said)
	case "message":
		if peek(payload, "role") == "assistant" {
			said, size := content(payload.Get("content"))
			c.lastPrompt = ""
			c.say(Replied, said, size)
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		c.lastPrompt = ""
		if c.detail > Speech {
			c.call(kind, payload)
		}
	case "function_call_output", "custom_tool_call_output":
		c.output(payload)
	case "exec_command_end", "CommandExecution":
		c.executed(payload)
	case "patch_apply_end", "FileChange":
		c.patched(payload)
	case "mcp_tool_call_end", "McpToolCall":
		c.served(payload)
	}
}
