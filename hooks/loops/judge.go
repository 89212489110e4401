package loops

import (
	"enforce/hooks/event"
	"enforce/state"
)

// Identify returns what is equal for two calls that the guard takes for the same.
func Identify(e *event.Event, env *event.Env) uint64 { return summarize(e, env).id }

// FailureOf returns what the guard would keep of a call that failed.
func FailureOf(e *event.Event, env *event.Env) state.CallFailure {
	return failureOf(summarize(e, env), e, env)
}
