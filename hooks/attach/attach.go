// Package attach holds back a prompt to which the client would attach a private file, as for "@.env". No tool's hook sees that.
package attach

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/event"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/policy"
)

// Check holds such a prompt the first time that it is sent. It is the user's own file, so the same prompt then goes.
func Check(e *event.Event, env *event.Env) event.Decision {
	names, rule := privateFiles(e, env)
	if len(names) == 0 {
		return event.Decision{}
	}
	subject := privacy.Join(names, ", ").Clip(200)
	// The record is the project's, because a client without a terminal starts a session for each prompt.
	// What is only logged has not been said to the user.
	if env.Live {
		isNew := env.State.HeldPrompts().Add(xxhash.Sum64String(subject.String() + "\x00" + e.Text))
		if !isNew {
			return event.Decision{}
		}
	}
	why := `private (rule "` + text.Line(rule.Text, 50) + `" at ` + text.ClipStart(rule.Place(), 60) + ")"
	return event.Decision{
		Verdict: event.Deny, NeedsState: true, Check: "attachment", Subject: subject, Summary: "held a prompt, " + why,
		Notice: "enforce: this prompt was not sent. It would give the model the content of " + subject.String() + ", " +
			"which is " + why + ". To name a file without attaching it, leave out the @. " +
			"To attach it anyway, send the same prompt again.",
	}
}

// privateFiles returns the names of the attached files that are private, and the rule for the first.
func privateFiles(e *event.Event, env *event.Env) (names []privacy.Text, first policy.Rule) {
	for _, file := range e.Attached {
		info, err := env.Files.Stat(file)
		if err != nil || info.IsDir() {
			continue
		}
		rule, private := env.Project.Private(env.Project.Locate(file))
		name := env.Name(file)
		if !private || slices.Contains(names, name) {
			continue
		}
		if len(names) == 0 {
			first = rule
		}
		names = append(names, name)
	}
	return names, first
}
