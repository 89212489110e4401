package transcript

import (
	"strings"

	"github.com/valyala/fastjson"

	"enforce/internal/text"
)

// queue follows what the user types while the agent works. What is dequeued becomes
// a prompt, and what is removed is given to the model at once, though it may be logged nowhere else.
func (c *claude) queue(line *fastjson.Value, at Record) {
	switch operation := peek(line, "operation"); {
	case operation == "enqueue":
		if typed, _ := content(line.Get("content")); !strings.HasPrefix(typed, `{"task_id"`) { // some versions queue those, and never take them
			c.queued = append(c.queued, strings.Clone(ClaudeUserText(typed)))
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
func (c *claude) remarks(line, block *fastjson.Value, at Record) {
	switch {
	case peek(block, "type") == "text":
		c.remark(ClaudeUserText(peek(block, "text")), at)
	case block.GetBool("is_error"):
		if message := peek(block, "content"); text.HasAnyPrefix(message, "The user doesn't want to") {
			_, said, _ := strings.Cut(message, "the user said:\n")
			c.remark(said, at)
		}
	case line.Exists("toolUseResult", "questions"):
		line.GetObject("toolUseResult", "answers").Visit(func(question []byte, answer *fastjson.Value) {
			c.remark("(Asked: "+string(question)+") "+peek(answer), at)
		})
	}
}

func (c *claude) remark(said string, at Record) {
	at.Kind, at.Text = Remarked, strings.Clone(strings.TrimSpace(said))
	if at.Text != "" {
		c.emit(at)
	}
}
