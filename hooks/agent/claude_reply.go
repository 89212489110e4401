package agent

import (
	"strconv"
	"strings"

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
	out := []byte("{")
	if d.Notice != "" {
		if out = gjson.AppendJSONString(append(out, `"systemMessage":`...), d.Notice); d.Action() == "notify" {
			return append(out, "}\n"...)
		}
		out = append(out, ',')
	}
	out = append(out, `"hookSpecificOutput":{"hookEventName":"`+claudeName(e.Kind)+`"`...)
	switch {
	case d.Verdict != event.Pass:
		out = append(out, `,"permissionDecision":"`+d.Verdict.String()+`","permissionDecisionReason":`...)
		out = gjson.AppendJSONString(out, d.Reason)
	case d.Limit > 0: // this replaces the whole input, which has no limit of its own
		out = append(out, `,"updatedInput":`+strings.TrimSuffix(e.Call.Input, "}")+`,"limit":`+strconv.Itoa(d.Limit)+"}"...)
	case d.Output != "":
		out = appendResponse(append(out, `,"updatedToolOutput":`...), e, d.Output)
	}
	if d.Advice != "" {
		out = gjson.AppendJSONString(append(out, `,"additionalContext":`...), d.Advice)
	}
	return append(out, "}}\n"...)
}

// appendResponse writes the tool's own response with other text in it. The
// client ignores a response of another shape, and wraps one that names a persisted file.
func appendResponse(out []byte, e *event.Event, output string) []byte {
	if e.Call.Action == tool.Shell {
		out = append(out, `{"stderr":"","interrupted":false,"stdout":`...)
	} else {
		out = append(out, `{"content":`...)
	}
	out = gjson.AppendJSONString(out, output)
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
