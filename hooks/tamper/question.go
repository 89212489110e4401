package tamper

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/event"
	"enforce/state"
)

// askThroughAgent stands in for a question where the client cannot put one: the
// call is denied so that the agent asks, and passes in the turn after.
func askThroughAgent(d event.Decision, e *event.Event, env *event.Env) event.Decision {
	// What a subagent is denied, the user is asked in the main conversation.
	subject := xxhash.Sum64String(d.Subject.String())
	questions := env.State.Questions(state.Thread{Session: e.Thread.Session})
	if slices.Contains(questions.Answered, subject) {
		return event.Decision{}
	}
	questions.Asked.Add(subject)
	// An answer to a client's question tool is no prompt, and would not let the call pass.
	d.Verdict = event.Deny
	d.Reason += " Stop and ask them in your reply, not with a tool. If their next message agrees, repeat this call and it passes."
	return d
}

// Prompted takes the user's prompt for the answer to what the agent was told to ask.
func Prompted(e *event.Event, env *event.Env) event.Decision {
	if e.Text != "" && e.Thread.Session != "" && e.Thread.Agent == "" && !env.Client.Can(event.AsksUser, e) {
		questions := env.State.Questions(e.Thread)
		*questions = state.UserQuestions{Answered: questions.Asked}
	}
	return event.Decision{}
}
