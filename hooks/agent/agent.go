// Package agent says what enforce must know of a coding agent, and has the parts that the agents' adapters share.
// An adapter translates and never decides. Each is in its own folder under internal/agents.
package agent

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
)

// Adapter is one agent's side of the hooks, and the way to all else that is known of the agent.
type Adapter interface {
	event.Client
	// Name is the value of --agent, and a hook's argument.
	Name() string
	// Describe returns what only the command line needs. No hook may call it: the linker
	// then leaves the method out of the hooks, with the log readers and installer code that it refers to.
	Describe() Descriptor

	// Hooks lists the events that we handle.
	Hooks() []Hook
	// Decode reads the JSON object that a hook of the given kind gets. It returns
	// no event for one that says nothing about the agent's work.
	Decode(input string, kind event.Kind, host Host) (*event.Event, error)
	// Encode returns the hook's output for a decision; nothing for silence.
	Encode(*event.Event, event.Decision) []byte
	// ProjectDir returns where the client was started, if its environment says so; otherwise "".
	ProjectDir(Host) string
	// SentToDefault reports whether an event that came to the default agent's hooks is from this client, which runs those too.
	SentToDefault(input string) bool

	// SettingsIn lists the settings files that a folder of this name, in lower case, would hold. Paths are relative to it.
	SettingsIn(folder string) []string
	// IsOpaqueSettings reports a file that can switch the hooks off, in a format that no hook parses.
	IsOpaqueSettings(file string) bool
	// AllowsComments reports whether the client runs the hooks of a JSON file that has comments.
	AllowsComments() bool
	// SwitchScore falls below 0 for each setting in a JSON file that turns hooks off from outside their entries.
	SwitchScore(settings gjson.Result) int
}

// AllOff is the [Adapter.SwitchScore] of a setting that turns off the hooks of every file.
const AllOff = -1000

// ExitTrapClient is a client that lets no hook change a failed command's output, but whose shell can be given an exit trap.
type ExitTrapClient interface {
	Adapter
	// StartupFile returns the file whose lines are run before each command of the session that is starting, or "".
	StartupFile(getenv func(string) string) string
	// TrapVariables names the variables of a hook that the trap needs too.
	TrapVariables() []string
	// InTrap returns the client as the trap sees it.
	InTrap() TrapAdapter
}

// TrapAdapter is a client as its shell's exit trap sees it: the command has failed, and its output is yet to be read.
type TrapAdapter interface {
	Adapter
	// Failure returns the event, less its output, for a shell that began in dir and was given this line.
	Failure(line, dir string, host Host) *event.Event
	// IsOutputFile reports whether a path, which has no symlink, is where the client collects a command's output.
	IsOutputFile(file string, host Host) bool
}

// Host is the process that a hook runs in.
type Host struct {
	Getenv func(string) string
	Getwd  func() (string, error)
	Files  disk.FS
}

// Dir cleans an event's folder, for which the hook's own stands in.
func (h Host) Dir(dir string) string {
	if !disk.IsAbs(dir) {
		dir, _ = h.Getwd()
	}
	return disk.Clean(cmp.Or(dir, "/"))
}

// IsObject reports whether s is a JSON object. gjson's validator recurses, so
// Text with enough brackets to go deep is only checked to be closed. Nothing
// else that reads an event recurses, and so nesting needs no limit.
func IsObject(s string) bool {
	s = strings.TrimSpace(s)
	if !strings.HasPrefix(s, "{") || !strings.HasSuffix(s, "}") {
		return false
	}
	return strings.Count(s, "[")+strings.Count(s, "{") > 10000 || gjson.Valid(s)
}
