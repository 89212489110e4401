package agent

import (
	"strings"
	"time"

	"enforce/hooks/event"
)

// Samples are templates of a client's events, with which `enforce status` tests the installed hooks.
// $EVENT is the event's name, and $SESSION, $CALL, $DIR, $LOG, $COMMAND and $TEXT are the [SampleValues].
type Samples struct {
	// Common has the members with which every event starts, and Events the others.
	Common string
	Events map[event.Kind]string
	// Logged has the line that the client writes to its log before an event.
	Logged map[event.Kind]string
	// Player takes the place of the templates for the default agent, whose part `enforce demo` plays too.
	Player ClientSimulator
}

// SampleValues is what a sample event is about. Text is a prompt, or the output of a command that exited 2.
type SampleValues struct{ Session, Call, Dir, Log, Command, Text string }

// Sample returns an event as the client would send it, and what it would have logged first.
func (d Descriptor) Sample(kind event.Kind, v SampleValues) (input, logged string) {
	fill := strings.NewReplacer(
		"$EVENT", Quote(NameOf(d.Hooks, kind)),
		"$SESSION", Quote(v.Session),
		"$CALL", Quote(v.Call),
		"$DIR", Quote(v.Dir),
		"$LOG", Quote(v.Log),
		"$COMMAND", Quote(v.Command),
		"$TEXT", strings.TrimSuffix(Quote(v.Text)[1:], `"`), // it stands inside a string
	)
	logged = d.Samples.Logged[kind]
	if logged != "" {
		logged += "\n"
	}
	return fill.Replace("{" + d.Samples.Common + "," + d.Samples.Events[kind] + "}"), fill.Replace(logged)
}

// ClientSimulator writes any of a client's events and reads its replies, so that a whole session can be played against the hooks.
type ClientSimulator interface {
	// Event returns what the client would send to the step's hook.
	Event(SimulatedEvent) ([]byte, error)
	// Reply reads what a hook answered.
	Reply(output []byte) Reply
	// RequestLine returns the line that the client would log for a request with this many tokens of context.
	RequestLine(tokens int, now time.Time) string
}

// SimulatedEvent is one event of a session that is played.
type SimulatedEvent struct {
	Hook              Hook
	Session, Dir, Log string
	// Tool is the client's name for the tool, which is given a Command or a Path.
	Tool, Command, Path string
	// Text is a prompt, or a call's output. A command that failed exited 1.
	Text string
}

// Reply is what a hook answered.
type Reply struct {
	// Verdict is "deny", "ask", "cut", "replace" or "".
	Verdict string
	// Text is all that the agent or the user is told.
	Text string
}
