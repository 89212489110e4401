package installer

import (
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
)

// Scene is what a sample event is about. Text is a prompt, or the output of a command that exited 2.
type Scene struct{ Session, Call, Dir, Log, Command, Text string }

// Sample returns an event as the client would send it, and what it would have logged first. They serve to test the hooks.
func (a Agent) Sample(kind event.Kind, s Scene) (input, logged string) {
	fill := strings.NewReplacer("$EVENT", quote(agent.NameOf(a.Hooks, kind)), "$SESSION", quote(s.Session), "$CALL", quote(s.Call), "$DIR", quote(s.Dir), "$LOG", quote(s.Log),
		"$COMMAND", quote(s.Command), "$TEXT", strings.TrimSuffix(quote(s.Text)[1:], `"`))
	logged = a.logged[kind]
	if logged != "" {
		logged += "\n"
	}
	return fill.Replace("{" + a.envelope + "," + a.samples[kind] + "}"), fill.Replace(logged)
}
