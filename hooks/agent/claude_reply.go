package agent

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/tool"
)

// Encode returns the hook's output for a decision; nothing for silence.
func (Claude) Encode(e *event.Event, d event.Decision) []byte {
	if d.Action() == "" {
		return nil
	}
	if e.Kind == event.BeforeCompact { // this event takes plain text and rejects JSON
		return []byte(d.Advice + "\n")
	}
	if holdsPrompt(e, d) {
		return append(object{}.text("decision", "block").text("reason", d.Notice), '\n')
	}
	name := claudeName(e.Kind)
	if e.InSkill {
		name = ClaudeSkillEvent
	}
	var fields object
	switch {
	case d.Verdict != event.Pass:
		fields = permission(d)
	case d.Limit > 0: // this replaces the whole input, which has no limit of its own
		fields = fields.with("updatedInput", object(e.Call.Input).with("limit", strconv.AppendInt(nil, int64(d.Limit), 10)))
	case d.Output != "":
		fields = fields.with("updatedToolOutput", claudeResponse(e, d.Output))
	}
	return append(object{}.text("systemMessage", d.Notice).specific(name, fields.text("additionalContext", d.Advice)), '\n')
}

// claudeResponse returns the tool's own response with other text in it. The
// client ignores a response of another shape, and wraps one that names a persisted file.
func claudeResponse(e *event.Event, output string) []byte {
	if e.Result.JSON {
		return []byte(output)
	}
	out := []byte(`{"content":`)
	if e.Call.Action == tool.Shell {
		out = []byte(`{"stderr":"","interrupted":false,"stdout":`)
	}
	out = gjson.AppendJSONString(slices.Grow(out, len(output)+len(output)/8), output) // with room for escapes
	gjson.Parse(e.Reply).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "", "stdout", "stderr", "interrupted", "content", "persistedOutputPath", "persistedOutputSize":
		default:
			out = append(out, ","+key.Raw+":"+value.Raw...)
		}
		return true
	})
	return append(out, '}')
}
