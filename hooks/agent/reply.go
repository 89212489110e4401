package agent

import (
	"strconv"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/tool"
)

// object builds a JSON object.
type object []byte

// with adds a member whose value is JSON already, unless that is empty.
func (o object) with(key string, value []byte) object {
	if len(value) == 0 {
		return o
	}
	separator := `{"`
	if len(o) > 0 {
		o, separator = o[:len(o)-1], `,"`
	}
	return append(append(append(o, separator+key+`":`...), value...), '}')
}

// text adds a string, unless it is empty.
func (o object) text(key, value string) object {
	if value == "" {
		return o
	}
	return o.with(key, gjson.AppendJSONString(nil, value))
}

// specific adds an event's own fields, if there are any, in the form that Codex and Gemini CLI have from Claude Code.
func (o object) specific(eventName string, fields object) object {
	if len(fields) == 0 {
		return o
	}
	return o.with("hookSpecificOutput", append([]byte(`{"hookEventName":"`+eventName+`",`), fields[1:]...))
}

// advice adds context in that form.
func (o object) advice(eventName, advice string) object {
	return o.specific(eventName, object{}.text("additionalContext", advice))
}

// permission returns the fields of a verdict in that form.
func permission(d event.Decision) object {
	return object{}.text("permissionDecision", d.Verdict.String()).text("permissionDecisionReason", d.Reason)
}

// preface goes before a replaced result that the client presents as an error.
func preface(e *event.Event) string {
	if e.Call.Action != tool.Shell || e.Result.Unfinished {
		return "enforce: the call ran, and this stands for its result.\n"
	}
	return "enforce: the command ran and exited " + strconv.Itoa(e.Result.ExitCode) + ". This stands for its output.\n"
}
