//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// protocol is one provider's API.
type protocol struct {
	// messages is where a request has the conversation.
	messages  string
	fromModel func(message gjson.Result) bool
	// respond returns the events of a response with a call, or else with the text.
	respond func(call *step, id, text string, tokens int) []fields
}

// mockModel plays a script of calls to a client other than Claude Code.
type mockModel struct {
	sync.Mutex
	protocol
	steps []*step
	last  *step
	// asides has the requests that were no step of the conversation, and conversation all that the latest step was sent.
	asides       []string
	conversation string
	requests     int
}

// stringsOf returns all the text in a value, a line for each string.
func stringsOf(values ...gjson.Result) string {
	var text strings.Builder
	for _, value := range values {
		if value.IsObject() || value.IsArray() {
			value.ForEach(func(_, inner gjson.Result) bool {
				text.WriteString(stringsOf(inner))
				return true
			})
		} else if value.Str != "" {
			text.WriteString(value.Str + "\n")
		}
	}
	return text.String()
}

func (m *mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.Method != http.MethodPost || strings.HasSuffix(r.URL.Path, ":countTokens") {
		http.NotFound(w, r)
		return
	}
	m.Lock()
	defer m.Unlock()
	m.requests++
	call, text := m.next(gjson.ParseBytes(body))
	tokens := 1000
	if call != nil {
		tokens = max(tokens, call.tokens)
	}
	events := m.respond(call, fmt.Sprint("call_", m.requests), text, tokens)
	if strings.HasSuffix(r.URL.Path, ":generateContent") {
		_ = json.NewEncoder(w).Encode(events[0])
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	if m.messages == chatCompletions.messages {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func (m *mockModel) next(request gjson.Result) (call *step, text string) {
	messages := request.Get(m.messages).Array()
	fresh := len(messages)
	for fresh > 0 && !m.fromModel(messages[fresh-1]) {
		fresh--
	}
	seen := stringsOf(messages[fresh:]...)
	offersTools := len(request.Get("tools").Array()) > 0 ||
		slices.ContainsFunc(messages, func(m gjson.Result) bool { return m.Get("tools").Exists() })
	if !offersTools || strings.Contains(seen, "CONTEXT CHECKPOINT COMPACTION") { // a title or a summary
		m.asides = append(m.asides, stringsOf(messages...))
		return nil, "<state_snapshot>Work so far.</state_snapshot>"
	}
	m.conversation = stringsOf(messages...)
	if m.last != nil {
		m.last.result, m.last = seen, nil
	}
	if len(m.steps) == 0 {
		return nil, "Done."
	}
	m.last, m.steps = m.steps[0], m.steps[1:]
	return m.last, ""
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// responses is OpenAI's Responses API. A call whose input has "raw" is one of a custom tool.
var responses = protocol{
	messages: "input",
	fromModel: func(m gjson.Result) bool {
		return m.Get("role").Str == "assistant" || strings.HasSuffix(m.Get("type").Str, "_call")
	},
	respond: func(call *step, id, text string, tokens int) []fields {
		item := fields{"type": "message", "role": "assistant", "content": []fields{{"type": "output_text", "text": text}}}
		if call != nil && call.input["raw"] != nil {
			item = fields{"type": "custom_tool_call", "name": call.tool, "call_id": id, "input": call.input["raw"]}
		} else if call != nil {
			item = fields{"type": "function_call", "name": call.tool, "call_id": id, "arguments": encode(call.input)}
			if call.namespace != "" {
				item["namespace"] = call.namespace
			}
		}
		return []fields{
			{"type": "response.created", "response": fields{"id": "resp_" + id}},
			{"type": "response.output_item.done", "item": item},
			{
				"type":     "response.completed",
				"response": fields{"id": "resp_" + id, "usage": fields{"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}},
			},
		}
	},
}

var generateContent = protocol{
	messages:  "contents",
	fromModel: func(m gjson.Result) bool { return m.Get("role").Str == "model" },
	respond: func(call *step, _, text string, tokens int) []fields {
		part := fields{"text": text}
		if call != nil {
			part = fields{"functionCall": fields{"name": call.tool, "args": call.input}}
		}
		return []fields{{
			"candidates":    []fields{{"content": fields{"role": "model", "parts": []fields{part}}, "finishReason": "STOP"}},
			"usageMetadata": fields{"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10},
		}}
	},
}

var chatCompletions = protocol{
	messages:  "messages",
	fromModel: func(m gjson.Result) bool { return m.Get("role").Str == "assistant" },
	respond: func(call *step, id, text string, tokens int) []fields {
		delta, finish := fields{"role": "assistant", "content": text}, "stop"
		if call != nil {
			function := fields{"name": call.tool, "arguments": encode(call.input)}
			delta = fields{"role": "assistant", "tool_calls": []fields{{"index": 0, "id": id, "type": "function", "function": function}}}
			finish = "tool_calls"
		}
		return []fields{
			{"id": id, "choices": []fields{{"index": 0, "delta": delta}}},
			{
				"id": id, "choices": []fields{{"index": 0, "delta": fields{}, "finish_reason": finish}},
				"usage": fields{"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10},
			},
		}
	},
}
