package agent

import (
	"strconv"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/tool"
)

// JSONObject builds a JSON object.
type JSONObject []byte

// member opens the object for one more member, up to its value. Every object starts
// at one size, since each new size of allocation costs a hook a page fault or two.
func (o JSONObject) member(key string) JSONObject {
	if len(o) == 0 {
		o = append(make(JSONObject, 0, 1<<10), '{')
	} else {
		o[len(o)-1] = ','
	}
	return append(append(append(o, '"'), key...), `":`...)
}

// With adds a member whose value is JSON already, unless that is empty.
func (o JSONObject) With(key string, value []byte) JSONObject {
	if len(value) == 0 {
		return o
	}
	return append(append(o.member(key), value...), '}')
}

// Text adds a string, unless it is empty.
func (o JSONObject) Text(key, value string) JSONObject {
	if value == "" {
		return o
	}
	return append(gjson.AppendJSONString(o.member(key), value), '}')
}

// EventFields adds an event's own fields, if there are any, in a form that several clients share.
func (o JSONObject) EventFields(eventName string, fields JSONObject) JSONObject {
	if len(fields) == 0 {
		return o
	}
	o = append(append(append(o.member("hookSpecificOutput"), `{"hookEventName":"`...), eventName...), `",`...)
	return append(append(o, fields[1:]...), '}')
}

// Advice adds context in that form.
func (o JSONObject) Advice(eventName, advice string) JSONObject {
	return o.EventFields(eventName, JSONObject{}.Text("additionalContext", advice))
}

// PermissionFields returns the fields of a verdict in that form.
func PermissionFields(d event.Decision) JSONObject {
	return JSONObject{}.Text("permissionDecision", d.Verdict.String()).Text("permissionDecisionReason", d.Reason)
}

// HoldsPrompt reports whether the decision keeps a prompt from reaching the model.
func HoldsPrompt(e *event.Event, d event.Decision) bool {
	return e.Kind == event.Prompt && d.Verdict == event.Deny
}

// ReplacementIntro goes before a replaced result that the client presents as an error.
func ReplacementIntro(e *event.Event) string {
	if e.Call.Action != tool.Shell || e.Result.Unfinished {
		return "enforce: the call ran, and this stands for its result.\n"
	}
	return "enforce: the command ran and exited " + strconv.Itoa(e.Result.ExitCode) + ". This stands for its output.\n"
}
