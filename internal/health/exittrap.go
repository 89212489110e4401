package health

import (
	"fmt"
	"slices"
	"time"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/hooks/exittrap"
	"enforce/internal/agents"
	"enforce/internal/report"
	"enforce/policy"
	"enforce/state"
)

// ExitTrapStatus says whether the exit trap cleans the output of the default agent's failed commands.
type ExitTrapStatus struct {
	// State is "in force", "not in force", "not seen yet" or "unknown".
	State  string `json:"state"`
	Detail string `json:"detail"`
	// Written is when a session was last given the trap, and LatestFailure when a command last failed.
	Written       time.Time `json:"written,omitzero"`
	LatestFailure time.Time `json:"latest_failure,omitzero"`
}

const (
	trapInForce    = "in force"
	trapNotInForce = "not in force"
	trapNotSeen    = "not seen yet"
	trapUnknown    = "unknown"
)

// checkExitTrap does nothing unless the report covers the default agent.
func (r *Report) checkExitTrap(project *policy.Project) {
	trapped := agents.Default()
	if !slices.ContainsFunc(r.Hooks, func(h HookStatus) bool { return h.Agent == trapped.Name }) {
		return
	}
	trap, err := state.ReadExitTrap(project.StateDir, lockTimeout)
	status := &ExitTrapStatus{Written: trap.Written, LatestFailure: trap.Failed}
	broken := brokenTrapHook(r.Hooks, trapped)
	switch {
	case !exittrap.Supported:
		status.State, status.Detail = trapNotInForce, "the exit trap needs Linux or macOS"
	case !r.Mode.Acts():
		status.State, status.Detail = trapNotInForce, fmt.Sprintf("the mode is %s", r.Mode)
	case !project.Config.Masks:
		status.State, status.Detail = trapNotInForce, "the setting masks is off"
	case broken != "":
		status.State, status.Detail = trapNotInForce, "it needs the "+broken+" hook"
	case err != nil:
		status.State, status.Detail = trapUnknown, "the state cannot be read"
	default:
		status.State, status.Detail = describeTrap(trap)
	}
	r.ExitTrap = status
}

// brokenTrapHook returns the event of a hook that the trap needs and that failed its test, or "".
func brokenTrapHook(hooks []HookStatus, trapped agent.Descriptor) string {
	needed := []string{agent.NameOf(trapped.Hooks, event.SessionStart), agent.NameOf(trapped.Hooks, event.ToolFailed)}
	for _, h := range hooks {
		if h.Agent == trapped.Name && !h.OK && slices.Contains(needed, h.Event) {
			return h.Event
		}
	}
	return ""
}

func describeTrap(trap state.ExitTrap) (trapState, detail string) {
	latest := " at the latest failure, " + report.Minute(trap.Failed).String()
	switch {
	case trap.Failed.IsZero() && trap.Written.IsZero():
		return trapNotSeen, "the exit trap is set when a session starts"
	case trap.Failed.IsZero():
		return trapNotSeen, "the exit trap is set, and no command has failed"
	case trap.Outcome == state.TrapFoundOutput:
		return trapInForce, "the exit trap found the client's output" + latest
	case trap.Outcome == state.TrapFoundNothing:
		return trapNotInForce, "the exit trap did not find the client's output" + latest
	case trap.Written.IsZero():
		return trapNotInForce, "no session has been given the exit trap; start a new one"
	}
	return trapNotInForce, "the exit trap left no sign" + latest
}
