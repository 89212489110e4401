// Package handoff gives a session the baton, the note that was left for it.
package handoff

import (
	"github.com/cespare/xxhash/v2"

	"enforce/hooks/event"
	"enforce/internal/baton"
	"enforce/internal/text"
)

// AtStart gives the baton to a session that is new, has just been compacted, or is resumed and has not had this one.
func AtStart(e *event.Event, env *event.Env) event.Decision {
	if e.Thread.Agent != "" || e.Subagent { // a subagent has its own instructions
		return event.Decision{}
	}
	note, err := baton.Current(env.Files, env.Project, e.Dir, env.Scrubber)
	if err != nil {
		env.Faults = append(env.Faults, err)
	}
	if note.Text == "" {
		return event.Decision{}
	}
	isNew := env.State.Batons(e.Thread).Add(xxhash.Sum64String(note.Text.String()))
	if !isNew && e.Start == event.Resumed {
		return event.Decision{}
	}
	age := note.Age(e.Time)
	return event.Decision{
		Check: "baton", Summary: "passed on a note of " + text.Count(len(note.Text), "byte") + ", set " + age,
		Advice: "enforce: a hand-off note, left " + age + " in " + env.Project.User.Short(note.Root) +
			". The user's requests come before it.\n" + note.Text.String(),
		Notice: "enforce: this session has the baton that was set " + age + ". `enforce baton clear` ends it.",
	}
}

// AtPrompt is [AtStart] for a client that can be given nothing until the first prompt.
func AtPrompt(e *event.Event, env *event.Env) event.Decision {
	const firstPrompt = 1
	if env.Client.Can(event.InjectsAtStart, e) {
		return event.Decision{}
	}
	isFirst := env.State.Batons(e.Thread).Add(firstPrompt)
	if !isFirst {
		return event.Decision{}
	}
	d := AtStart(e, env)
	d.NeedsState = d.Advice != ""
	return d
}
