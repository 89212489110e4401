//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"enforce/internal/hooktest"
)

type fields = hooktest.Fields

// step is one tool call that the scripted model makes, and what came of it.
type step struct {
	tool  string
	input fields
	// namespace is the group that Codex has the tool in.
	namespace string
	// subagent is what the subagent of an Agent call does.
	subagent []*step
	// tokens is the size of the context that the response reports.
	tokens int

	result  string
	isError bool
	// context is the other text that reached the model with the result.
	context string
	// asked is the permission prompt, if there was one.
	asked string
}

func (s *step) seen() string { return s.result + "\n" + s.context }

func (s *step) denied() bool { return s.isError && strings.Contains(s.result, "hook error") }

func (s *step) advised() bool { return strings.Contains(s.seen(), "hook additional context") }

// compaction is what the summariser was told, and what the model was sent afterwards.
type compaction struct{ instructions, context string }

// conversation is the main thread or a subagent.
type conversation struct {
	steps     []*step
	last      *step
	compacted *compaction
	tokens    int // the context's size, which stays as the last step set it
}

// mockAPI is a Messages API that plays a script.
type mockAPI struct {
	sync.Mutex
	main        conversation
	subagents   map[string]*conversation // by the id of the Agent call
	calls       map[string]*step
	compactions []*compaction
	// prompted is the text sent with each prompt.
	prompted string
	replies  int
	// sent has every request, whole.
	sent strings.Builder
}

func (a *mockAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch r.URL.Path {
	case "/v1/messages/count_tokens":
		fmt.Fprintf(w, `{"input_tokens":%d}`, len(body)/4)
	case "/v1/messages":
		a.Lock()
		defer a.Unlock()
		a.sent.Write(body)
		request := gjson.ParseBytes(body)
		block, tokens := a.reply(request, r.Header.Get("X-Claude-Code-Agent-Id") != "")
		a.stream(w, request.Get("model").Str, block, tokens)
	default:
		http.NotFound(w, r)
	}
}

func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, part := range content.Get("#.text").Array() {
		text.WriteString(part.Str + "\n")
	}
	return text.String()
}

func say(text string) fields { return fields{"type": "text", "text": text} }

func (a *mockAPI) reply(request gjson.Result, fromSubagent bool) (block fields, tokens int) {
	if len(request.Get("tools").Array()) == 0 { // a title, or the like
		return say("ok"), 0
	}
	c := &a.main
	for id, subagent := range a.subagents {
		if fromSubagent && strings.Contains(request.Get("messages").Raw, id) {
			c = subagent
		}
	}
	var fresh, all string
	for _, message := range request.Get("messages").Array() {
		if message.Get("role").Str == "assistant" {
			fresh = ""
			continue
		}
		fresh += textOf(message.Get("content"))
		all += textOf(message.Get("content"))
		for _, result := range message.Get(`content.#(type=="tool_result")#`).Array() {
			if s := a.calls[result.Get("tool_use_id").Str]; s != nil && s.result == "" {
				s.result = textOf(result.Get("content"))
				s.isError = result.Get("is_error").Bool()
			}
		}
	}
	if strings.Contains(fresh, "detailed summary of") && strings.Contains(fresh, "<summary>") {
		c.compacted, c.tokens = &compaction{instructions: fresh}, 0
		a.compactions = append(a.compactions, c.compacted)
		// A subagent is recognised by the id of its call, so that has to survive.
		for id, subagent := range a.subagents {
			if subagent == c {
				return say("<summary>Work on " + id + ".</summary>"), 0
			}
		}
		return say("<summary>Work so far.</summary>"), 0
	}
	if c.compacted != nil {
		c.compacted.context, c.compacted = all, nil
	}
	if c.last != nil {
		c.last.context, c.last = fresh, nil
	} else {
		a.prompted += fresh
	}
	if len(c.steps) == 0 {
		return say("Done."), c.tokens
	}
	c.last = c.steps[0]
	c.steps = c.steps[1:]
	c.tokens = max(c.tokens, c.last.tokens)
	id, input := fmt.Sprintf("toolu_%024d", len(a.calls)), c.last.input
	a.calls[id] = c.last
	if c.last.subagent != nil {
		a.subagents[id] = &conversation{steps: c.last.subagent}
		input = fields{"description": "Subtask", "prompt": fmt.Sprint(input["prompt"], " ", id), "run_in_background": false}
	}
	return fields{"type": "tool_use", "id": id, "name": c.last.tool, "input": input}, c.tokens
}

func (a *mockAPI) stream(w http.ResponseWriter, model string, block fields, tokens int) {
	a.replies++
	delta := fields{"type": "text_delta", "text": block["text"]}
	stop := "end_turn"
	if input, isCall := block["input"]; isCall {
		block = block.With("input", fields{})
		delta = fields{"type": "input_json_delta", "partial_json": encode(input)}
		stop = "tool_use"
	} else {
		block = say("")
	}
	usage := fields{"input_tokens": 12, "cache_read_input_tokens": max(tokens, 9000), "cache_creation_input_tokens": 300, "output_tokens": 1}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []fields{
		{"type": "message_start", "message": fields{
			"id": fmt.Sprintf("msg_%024d", a.replies), "type": "message", "role": "assistant", "model": model, "content": []fields{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": fields{"stop_reason": stop}, "usage": fields{"output_tokens": 40}},
		{"type": "message_stop"},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event))
	}
}
