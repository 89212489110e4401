package tamper

import (
	"github.com/cespare/xxhash/v2"

	"enforce/hooks/event"
)

// The session's memories of what was denied since the last prompt, and before it.
const asked, answered = "asked", "answered"

// throughAgent stands in for a question where the client cannot put one: the
// call is denied so that the agent asks, and passes in the turn after.
func throughAgent(d event.Decision, e *event.Event, env *event.Env) event.Decision {
	subject := xxhash.Sum64String(d.Subject)
	if env.Memory(e.Thread.Session, answered).Has(subject) {
		return event.Decision{}
	}
	env.Memory(e.Thread.Session, asked).Add(subject)
	d.Verdict, d.Reason = event.Deny, d.Reason+" Stop and ask them. If they agree, repeat this call: it passes once they have answered."
	return d
}

// Prompted takes the user's prompt for the answer to what the agent was told to ask.
func Prompted(e *event.Event, env *event.Env) event.Decision {
	if e.Text != "" && e.Thread.Session != "" && e.Thread.Agent == "" && !env.Client.Can(event.Confirm, e) {
		env.Memory(e.Thread.Session, asked).MoveTo(env.Memory(e.Thread.Session, answered))
	}
	return event.Decision{}
}
