package agents

import (
	"slices"

	"enforce/hooks/agent"
)

// anyAgentVariable is set for their commands by several clients, including some that enforce does not know.
const anyAgentVariable = "AI_AGENT"

// Caller is the agent that runs a command. Either field is "" if the environment does not say.
type Caller struct{ Agent, Session string }

// FindCaller knows the agent that runs this process by what its client puts in the environment.
func FindCaller(getenv func(string) string) (Caller, bool) {
	all := All()
	slices.SortStableFunc(all, func(a, b agent.Descriptor) int { return b.Session.Precedence - a.Session.Precedence })
	for _, a := range all {
		if a.Session.Marker != "" && getenv(a.Session.Marker) != "" {
			return Caller{Agent: a.Name, Session: getenv(a.Session.ID)}, true
		}
	}
	return Caller{}, getenv(anyAgentVariable) != ""
}

// UnknownSessionVariables returns the NAME=value pairs with which [FindCaller] finds an agent, but no session.
func UnknownSessionVariables() []string {
	env := []string{anyAgentVariable + "=mcp"}
	for _, a := range All() {
		if a.Session.ID != "" {
			env = append(env, a.Session.ID+"=")
		}
	}
	return env
}
