package agent

import (
	"strconv"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/tool"
)

// object builds a JSON object.
type object []byte

// member opens the object for one more member, up to its value. Every object starts
// at one size, since each new size of allocation costs a hook a page fault or two.
func (o object) member(key string) object {
	if len(o) == 0 {
		o = append(make(object, 0, 1<<10), '{')
	} else {
		o[len(o)-1] = ','
	}
	return append(append(append(o, '"'), key...), `":`...)
}

// with adds a member whose value is JSON already, unless that is empty.
func (o object) with(key string, value []byte) object {
	if len(value) == 0 {
		return o
	}
	return append(append(o.member(key), value...), '}')
}

// text adds a string, unless it is empty.
func (o object) text(key, value string) object {
	if value == "" {
		return o
	}
	return append(gjson.AppendJSONString(o.member(key), value), '}')
}

// specific adds an event's own fields, if there are any, in the form that Codex and Gemini CLI have from Claude Code.
func (o object) specific(eventName string, fields object) object {
	if len(fields) == 0 {
		return o
	}
	o = append(append(append(o.member("hookSpecificOutput"), `{"hookEventName":"`...), eventName...), `",`...)
	return append(append(o, fields[1:]...), '}')
}

// advice adds context in that form.
func (o object) advice(eventName, advice string) object {
	return o.specific(eventName, object{}.text("additionalContext", advice))
}

// permission returns the fields of a verdict in that form.
func permission(d event.Decision) object {
	return object{}.text("permissionDecision", d.Verdict.String()).text("permissionDecisionReason", d.Reason)
}

func holdsPrompt(e *event.Event, d event.Decision) bool {
	return e.Kind == event.Prompt && d.Verdict == event.Deny
}

// preface goes before a replaced result that the client presents as an error.
func preface(e *event.Event) string {
	if e.Call.Action != tool.Shell || e.Result.Unfinished {
		return "enforce: the call ran, and this stands for its result.\n"
	}
	return "enforce: the command ran and exited " + strconv.Itoa(e.Result.ExitCode) + ". This stands for its output.\n"
}
