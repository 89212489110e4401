package agent

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// MaxID is the limit on the length of an id that is stored.
const MaxID = 128

// ErrNoCall is the fault of a tool's event that lacks its call.
var ErrNoCall = errors.New("the event has no tool_name or tool_input")

// WrongEvent is the fault of an event that was sent to another hook than its own.
func WrongEvent(got, want string) error {
	return fmt.Errorf("the event is %q, not %s", text.Clip(got, 40), want)
}

// EventJSON is the members of an event, found in one pass because some are large.
type EventJSON []jsonMember

type jsonMember struct {
	key   string
	value gjson.Result
}

// ParseEvent splits an event into its members. It also checks that the event, whose name is under key, is the one of this kind.
func ParseEvent(input, key string, hooks []Hook, kind event.Kind) (EventJSON, error) {
	p := make(EventJSON, 0, 16)
	gjson.Parse(input).ForEach(func(key, value gjson.Result) bool {
		p = append(p, jsonMember{key.Str, value})
		return true
	})
	if name := NameOf(hooks, kind); name == "" || p.Get(key).Str != name {
		return nil, WrongEvent(p.Get(key).Str, "one for the "+string(kind)+" hook")
	}
	return p, nil
}

// Get returns a member, or the zero Result.
func (p EventJSON) Get(key string) gjson.Result {
	for i := range p {
		if p[i].key == key {
			return p[i].value
		}
	}
	return gjson.Result{}
}

// ID returns a member that is an id, cut to [MaxID].
func (p EventJSON) ID(key string) string { return text.Clip(p.Get(key).Str, MaxID) }

// IsCall reports whether events of this kind are about a tool call.
func IsCall(kind event.Kind) bool {
	return kind == event.BeforeTool || kind == event.AfterTool || kind == event.ToolFailed
}

// SetCall sets the event's call.
func SetCall(e *event.Event, v tool.Translator, name string, input gjson.Result) error {
	if name == "" || !input.Exists() {
		return ErrNoCall
	}
	e.Call, e.Dir = v(name, input, e.Dir)
	return nil
}

// SetResult sets the result of a call, for a client that has one event for success
// and failure. failed is what the client says, and a command's exit code overrules it.
func SetResult(e *event.Event, r tool.Result, failed bool) {
	if r.ExitCode != 0 {
		failed = tool.Failed(e.Call.Command, r.ExitCode)
	}
	e.Result, e.Kind = r, event.AfterTool
	if failed {
		e.Kind = event.ToolFailed
	}
}

// DeliveryID returns the [event.Event.Delivery] of an event that the client knows by id; 0 without one.
func DeliveryID(e *event.Event, id string) uint64 {
	if id == "" {
		return 0
	}
	sum := xxhash.New()
	parts := [...]string{string(e.Kind), e.Thread.Session, e.Thread.Agent, e.PromptID, id, e.Call.Tool, e.Call.Command, e.Call.Path, e.Text}
	for _, part := range parts {
		_, _ = sum.WriteString(part) // it cannot fail
	}
	return sum.Sum64() | 1
}

// WithFileNames rewrites the results of a search that puts a heading over each
// file's matches, so that every line starts with its file, as grep's do.
func WithFileNames(results string, heading func(line string) (file string, ok bool), isMatch func(line string) bool) string {
	var b strings.Builder
	file := ""
	for line := range strings.Lines(results) {
		if file != "" && isMatch(line) {
			b.WriteString(file + ":" + line)
		} else if name, ok := heading(strings.TrimRight(line, "\r\n")); ok {
			file = name
		} else {
			b.WriteString(line)
		}
	}
	return b.String()
}

// StartOf reads the "source" of a start event, in the words that several clients share.
func StartOf(source string) event.StartReason {
	switch source {
	case "startup", "clear":
		return event.Fresh
	case "compact":
		return event.Compacted
	}
	return event.Resumed
}
