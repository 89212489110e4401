package exittrap

import (
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/tool"
	"enforce/state"
)

// reportDelay is the longest that a client is taken to need between a shell's end and its report of the failure.
const reportDelay = time.Minute

// runKey is the same for a run of the trap and for the client's report of that failure.
func runKey(e *event.Event) uint64 {
	return xxhash.Sum64String(e.Thread.Session + "\x00" + e.Call.Command)
}

// recordRun is the trap's last check.
func (s *exitingShell) recordRun(e *event.Event, env *event.Env) event.Decision {
	outcome := state.TrapFoundOutput
	if s.output == nil {
		outcome = state.TrapFoundNothing
	}
	env.State.ExitTrap().AddRun(state.TrapRun{Key: runKey(e), At: e.Time, Outcome: outcome})
	return event.Decision{}
}

// Observe records what the trap did about the failure that the client reports. Only here can it be seen that it did not run.
func Observe(e *event.Event, env *event.Env) event.Decision {
	_, needsTrap := env.Client.(agent.ExitTrapClient)
	shellEnded := e.Call.Action == tool.Shell && e.Result.ExitCode != 0 && !e.Result.Unfinished
	if !needsTrap || !shellEnded || !env.Live {
		return event.Decision{}
	}
	trap := env.State.ExitTrap()
	key := runKey(e)
	trap.Failed, trap.Outcome = e.Time, state.TrapAbsent
	for _, run := range trap.Runs {
		if run.Key == key && e.Time.Sub(run.At) < reportDelay {
			trap.Outcome = run.Outcome
		}
	}
	return event.Decision{}
}
