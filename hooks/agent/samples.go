package agent

import (
	"strings"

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
