// Package agent holds the agents' wire formats. They translate and never decide.
package agent

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
)

// Wire is one agent's side of the hooks.
type Wire interface {
	event.Client
	// Hooks lists the events that we handle.
	Hooks() []Hook
	// Decode reads the JSON object that a hook of the given kind gets. It returns
	// no event for one that says nothing about the agent's work.
	Decode(input string, kind event.Kind, host Host) (*event.Event, error)
	// Encode returns the hook's output for a decision; nothing for silence.
	Encode(*event.Event, event.Decision) []byte
}

// wires has every agent. A hook's command names its agent, except Claude Code's.
var wires = [...]struct {
	name string
	Wire
}{{"claude", Claude{}}, {"codex", Codex{}}, {"gemini", Gemini{}}, {"cursor", Cursor{}}, {"opencode", Opencode{}}, {"pi", Pi{}}}

// For returns the wire of the named agent, or nil.
func For(name string) Wire {
	for _, w := range wires {
		if w.name == name {
			return w.Wire
		}
	}
	return nil
}

// Host is the process that a hook runs in.
type Host struct {
	Getenv func(string) string
	Getwd  func() (string, error)
	Files  disk.FS
}

// dir cleans an event's folder, for which the hook's own stands in.
func (h Host) dir(dir string) string {
	if !disk.IsAbs(dir) {
		dir, _ = h.Getwd()
	}
	return disk.Clean(cmp.Or(dir, "/"))
}

// StartDir returns where the named agent was started, as far as that can be told without an event.
func (h Host) StartDir(name string) string {
	if name == "" {
		return h.dir(claudeProject(h))
	}
	return h.dir("")
}

// Decode reads an event for the named agent, and returns the wire on which to answer it.
func Decode(name, input string, kind event.Kind, host Host) (Wire, *event.Event, error) {
	wire := For(cmp.Or(name, "claude"))
	if wire == nil {
		return nil, nil, fmt.Errorf("this build knows no agent %q", text.Clip(name, 40))
	}
	input = strings.TrimPrefix(input, "\ufeff")
	if !isObject(input) {
		return nil, nil, fmt.Errorf("the event is not a JSON object (%d bytes)", len(input))
	}
	e, err := wire.Decode(input, kind, host)
	if err != nil && name == "" && isCursors(input) { // which runs Claude Code's hooks too
		wire = Cursor{}
		e, err = wire.Decode(input, kind, host)
	}
	return wire, e, err
}

// isObject reports whether s is a JSON object. gjson's validator recurses, so
// text with enough brackets to go deep is only checked to be closed. Nothing
// else that reads an event recurses, and so nesting needs no limit.
func isObject(s string) bool {
	s = strings.TrimSpace(s)
	if !strings.HasPrefix(s, "{") || !strings.HasSuffix(s, "}") {
		return false
	}
	return strings.Count(s, "[")+strings.Count(s, "{") > 10000 || gjson.Valid(s)
}
