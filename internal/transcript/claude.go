package transcript

import (
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Step is a prompt, or a tool call with its result, from Claude Code's transcript.
type Step struct {
	Time      time.Time
	Dir       string
	Sidechain bool // a subagent's
	Prompt    string

	Tool   string
	Input  gjson.Result
	Failed bool
	// Error is the text of a failure, and Response the structured result of a success.
	Error    string
	Response gjson.Result
}

// Claude yields the prompts and the calls of the wanted tools in a transcript's
// lines. Calls that were denied never ran and are left out. A step's strings
// are valid only until the next.
func Claude(lines iter.Seq[string], wanted func(tool string) bool) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		pending := map[string]Step{}
		for line := range lines {
			if !strings.Contains(line, `"user"`) && !strings.Contains(line, `"tool_use"`) && !strings.Contains(line, `"queued_command"`) {
				continue
			}
			l := parseClaudeLine(line)
			step := l.Step
			if l.content.Type == gjson.String {
				step.Prompt = l.content.Str
			}
			more := true
			l.content.ForEach(func(_, block gjson.Result) bool {
				switch block.Get("type").Str {
				case "text":
					if text := block.Get("text").Str; !strings.HasPrefix(text, "<system-reminder>") && !strings.HasPrefix(text, "<ide_") {
						step.Prompt += text + "\n"
					}
				case "tool_use":
					if tool := block.Get("name").Str; wanted(tool) {
						input := gjson.Parse(strings.Clone(block.Get("input").Raw))
						pending[strings.Clone(block.Get("id").Str)] = Step{Tool: strings.Clone(tool), Input: input}
					}
				case "tool_result":
					id := block.Get("tool_use_id").Str
					if call, ok := pending[id]; ok && !l.denied {
						more = yield(l.result(call, block))
					}
					delete(pending, id)
				}
				return more
			})
			if !more || l.fromUser && step.Prompt != "" && !yield(step) {
				return
			}
		}
	}
}

type claudeLine struct {
	Step
	content          gjson.Result
	fromUser, denied bool
}

func parseClaudeLine(line string) claudeLine {
	var l claudeLine
	var kind string
	generated := false
	gjson.Parse(strings.TrimPrefix(line, "\ufeff")).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value.Str
			return kind == "user" || kind == "assistant" || kind == "attachment"
		case "message":
			l.content = value.Get("content")
		case "attachment": // a prompt typed while the agent was working
			if value.Get("type").Str == "queued_command" {
				l.content = value.Get("prompt")
			}
		case "timestamp":
			l.Time = value.Time()
		case "cwd":
			l.Dir = value.Str
		case "isSidechain":
			l.Sidechain = value.Bool()
		case "isMeta", "isCompactSummary":
			generated = generated || value.Bool()
		case "toolDenialKind":
			l.denied = true
		case "toolUseResult":
			l.Response = value
		}
		return true
	})
	if l.fromUser = (kind == "user" || kind == "attachment") && !generated; !l.fromUser && kind != "assistant" {
		l.content = gjson.Result{}
	}
	return l
}

func (l claudeLine) result(call Step, block gjson.Result) Step {
	step := l.Step
	step.Tool, step.Input = call.Tool, call.Input
	if step.Failed = block.Get("is_error").Bool(); step.Failed {
		content := block.Get("content")
		if step.Error = content.Str; content.IsArray() {
			step.Error = content.Get("0.text").Str
		}
	}
	return step
}
