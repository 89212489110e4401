package claude

import (
	"strings"

	"github.com/valyala/fastjson"

	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

// decodeQueueOperation follows what the user types while the agent works. What is dequeued becomes
// a prompt, and what is removed is given to the model at once, though it may be logged nowhere else.
func (c *logDecoder) decodeQueueOperation(line *fastjson.Value, at transcript.Record) {
	operation := field.Peek(line, "operation")
	switch {
	case operation == "enqueue":
		typed, _ := field.Content(line.Get("content"))
		if !strings.HasPrefix(typed, `{"task_id"`) { // some versions queue those, and never take them
			c.queued = append(c.queued, strings.Clone(userText(typed)))
		}
	case operation == "popAll": // the user took it back
		c.queued = nil
	case len(c.queued) > 0:
		if operation == "remove" {
			c.emitRemark(c.queued[0], at)
		}
		c.queued = c.queued[1:]
	}
}

// findRemarks finds the user's words in a line with results: beside them, in a refusal, or as answers to the agent's questions.
func (c *logDecoder) findRemarks(line, block *fastjson.Value, at transcript.Record) {
	switch {
	case field.Peek(block, "type") == "text":
		c.emitRemark(userText(field.Peek(block, "text")), at)
	case block.GetBool("is_error"):
		if message := field.Peek(block, "content"); text.HasAnyPrefix(message, "The user doesn't want to") {
			_, said, _ := strings.Cut(message, "the user said:\n")
			c.emitRemark(said, at)
		}
	case line.Exists("toolUseResult", "questions"):
		line.GetObject("toolUseResult", "answers").Visit(func(question []byte, answer *fastjson.Value) {
			c.emitRemark("(Asked: "+string(question)+") "+field.Peek(answer), at)
		})
	}
}

func (c *logDecoder) emitRemark(said string, at transcript.Record) {
	at.Kind = transcript.Remarked
	at.Text = strings.Clone(strings.TrimSpace(said))
	if at.Text != "" {
		c.Emit(at)
	}
}
