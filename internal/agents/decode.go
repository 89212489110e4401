package agents

import (
	"fmt"
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/text"
)

// Decode reads an event for the named agent, and returns the adapter with which to answer it.
func Decode(name, input string, kind event.Kind, host agent.Host) (agent.Adapter, *event.Event, error) {
	adapter := For(name)
	if adapter == nil {
		return nil, nil, fmt.Errorf("this build knows no agent %q", text.Clip(name, 40))
	}
	input = strings.TrimPrefix(input, "\ufeff")
	if !agent.IsObject(input) {
		return nil, nil, fmt.Errorf("the event is not a JSON object (%d bytes)", len(input))
	}
	e, err := adapter.Decode(input, kind, host)
	if err == nil || name != "" {
		return adapter, e, err
	}
	for _, other := range adapters {
		if other.SentToDefault(input) {
			e, err = other.Decode(input, kind, host)
			return other, e, err
		}
	}
	return adapter, e, err
}

// StartDir returns where the named agent was started, as far as that can be told without an event.
func StartDir(name string, host agent.Host) string {
	if adapter := For(name); adapter != nil {
		return host.Dir(adapter.ProjectDir(host))
	}
	return host.Dir("")
}
