package claude

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/tool"
)

// Encode returns the hook's output for a decision; nothing for silence.
func (Adapter) Encode(e *event.Event, d event.Decision) []byte {
	if d.Action() == "" {
		return nil
	}
	if e.Kind == event.BeforeCompact { // this event takes plain text and rejects JSON
		return []byte(d.Advice + "\n")
	}
	if agent.HoldsPrompt(e, d) {
		return append(agent.JSONObject{}.Text("decision", "block").Text("reason", d.Notice), '\n')
	}
	name := eventName(e.Kind)
	if e.InSkill {
		name = SkillEvent
	}
	var fields agent.JSONObject
	switch {
	case d.Verdict != event.Pass:
		fields = agent.PermissionFields(d)
	case d.Limit > 0: // this replaces the whole input, which has no limit of its own
		fields = fields.With("updatedInput", agent.JSONObject(e.Call.Input).With("limit", strconv.AppendInt(nil, int64(d.Limit), 10)))
	case d.Output != "":
		fields = fields.With("updatedToolOutput", responseWith(e, d.Output))
	}
	return append(agent.JSONObject{}.Text("systemMessage", d.Notice).EventFields(name, fields.Text("additionalContext", d.Advice)), '\n')
}

// responseWith returns the tool's own response with other text in it. The
// client ignores a response of another shape, and wraps one that names a persisted file.
func responseWith(e *event.Event, output string) []byte {
	if e.Result.JSON {
		return []byte(output)
	}
	out := []byte(`{"content":`)
	if e.Call.Action == tool.Shell {
		out = []byte(`{"stderr":"","interrupted":false,"stdout":`)
	}
	out = gjson.AppendJSONString(slices.Grow(out, len(output)+len(output)/8), output) // With room for escapes
	gjson.Parse(e.RawResult).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "", "stdout", "stderr", "interrupted", "content", "persistedOutputPath", "persistedOutputSize":
		default:
			out = append(out, ","+key.Raw+":"+value.Raw...)
		}
		return true
	})
	return append(out, '}')
}
