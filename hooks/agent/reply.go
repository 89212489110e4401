package agent

import (
	"strconv"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/tool"
)

// Object builds a JSON object.
type Object []byte

// member opens the object for one more member, up to its value. Every object starts
// at one size, since each new size of allocation costs a hook a page fault or two.
func (o Object) member(key string) Object {
	if len(o) == 0 {
		o = append(make(Object, 0, 1<<10), '{')
	} else {
		o[len(o)-1] = ','
	}
	return append(append(append(o, '"'), key...), `":`...)
}

// With adds a member whose value is JSON already, unless that is empty.
func (o Object) With(key string, value []byte) Object {
	if len(value) == 0 {
		return o
	}
	return append(append(o.member(key), value...), '}')
}

// Text adds a string, unless it is empty.
func (o Object) Text(key, value string) Object {
	if value == "" {
		return o
	}
	return append(gjson.AppendJSONString(o.member(key), value), '}')
}

// EventFields adds an event's own fields, if there are any, in a form that several clients share.
func (o Object) EventFields(eventName string, fields Object) Object {
	if len(fields) == 0 {
		return o
	}
	o = append(append(append(o.member("hookSpecificOutput"), `{"hookEventName":"`...), eventName...), `",`...)
	return append(append(o, fields[1:]...), '}')
}

// Advice adds context in that form.
func (o Object) Advice(eventName, advice string) Object {
	return o.EventFields(eventName, Object{}.Text("additionalContext", advice))
}

// PermissionFields returns the fields of a verdict in that form.
func PermissionFields(d event.Decision) Object {
	return Object{}.Text("permissionDecision", d.Verdict.String()).Text("permissionDecisionReason", d.Reason)
}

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
