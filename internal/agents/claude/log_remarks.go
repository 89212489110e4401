package claude

import (
	"strings"

	"github.com/valyala/fastjson"

	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

// queue follows what the user types while the agent works. What is dequeued becomes
// a prompt, and what is removed is given to the model at once, though it may be logged nowhere else.
func (c *logDecoder) queue(line *fastjson.Value, at transcript.Record) {
	switch operation := field.Peek(line, "operation"); {
	case operation == "enqueue":
		if typed, _ := field.Content(line.Get("content")); !strings.HasPrefix(typed, `{"task_id"`) { // some versions queue those, and never take them
			c.queued = append(c.queued, strings.Clone(userText(typed)))
		}
	case operation == "popAll": // the user took it back
		c.queued = nil
	case len(c.queued) > 0:
		if operation == "remove" {
			c.remark(c.queued[0], at)
		}
		c.queued = c.queued[1:]
	}
}

// remarks finds the user's words in a line with results: beside them, in a refusal, or as answers to the agent's questions.
func (c *logDecoder) remarks(line, block *fastjson.Value, at transcript.Record) {
	switch {
	case field.Peek(block, "type") == "text":
		c.remark(userText(field.Peek(block, "text")), at)
	case block.GetBool("is_error"):
		if message := field.Peek(block, "content"); text.HasAnyPrefix(message, "The user doesn't want to") {
			_, said, _ := strings.Cut(message, "the user said:\n")
			c.remark(said, at)
		}
	case line.Exists("toolUseResult", "questions"):
		line.GetObject("toolUseResult", "answers").Visit(func(question []byte, answer *fastjson.Value) {
			c.remark("(Asked: "+string(question)+") "+field.Peek(answer), at)
		})
	}
}

func (c *logDecoder) remark(said string, at transcript.Record) {
	at.Kind, at.Text = transcript.Remarked, strings.Clone(strings.TrimSpace(said))
	if at.Text != "" {
		c.Emit(at)
	}
}
