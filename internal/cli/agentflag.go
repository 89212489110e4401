package cli

import (
	"flag"
	"strings"

	"enforce/internal/agents"
	"enforce/internal/setup"
)

// agentFlag is the value of --agent. It carries the names that the verb takes, for completion.
type agentFlag struct {
	value   *string
	choices []string
}

func (f agentFlag) String() string {
	if f.value == nil { // the flag package makes a zero value to compare the default with
		return ""
	}
	return *f.value
}

func (f agentFlag) Set(value string) error {
	*f.value = value
	return nil
}

// hookAgentFlag adds --agent to a verb that acts on the hooks. What value holds is the default.
func hookAgentFlag(fs *flag.FlagSet, value *string, purpose string) {
	fs.Var(agentFlag{value, append(setup.AgentNames(), "all")}, "agent", purpose+": "+setup.AgentFlagUsage())
}

// logAgentFlag adds --agent to a verb that reads logs, where a variant's sessions count as its agent's.
func logAgentFlag(fs *flag.FlagSet, value *string) {
	names := agentNames()
	fs.Var(agentFlag{value, names}, "agent", "only the sessions of this `AGENT`: "+strings.Join(names, ", "))
}

// agentChoices returns the names that a flag takes, if it is --agent.
func agentChoices(f *flag.Flag) []string {
	value, _ := f.Value.(agentFlag)
	return value.choices
}

func agentNames() []string { return agents.Names(agents.All()) }
