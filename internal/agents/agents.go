// Package agents lists the coding agents that enforce supports. Each has a folder here with all that is particular to it.
package agents

import (
	"enforce/hooks/agent"
	"enforce/internal/agents/claude"
	"enforce/internal/agents/codex"
	"enforce/internal/agents/cursor"
	"enforce/internal/agents/gemini"
	"enforce/internal/agents/opencode"
	"enforce/internal/agents/pi"
)

// adapters is the only list of agents. The first is the default: a hook or a verb that names no agent means that one.
var adapters = [...]agent.Adapter{
	claude.Adapter{},
	codex.Adapter{},
	gemini.Adapter{},
	cursor.Adapter{},
	opencode.Adapter{},
	pi.Adapter{},
}

// For returns the adapter of the named agent, or nil. For "" it returns the default agent's.
func For(name string) agent.Adapter {
	if name == "" {
		return adapters[0]
	}
	for _, adapter := range adapters {
		if adapter.Name() == name {
			return adapter
		}
	}
	return nil
}

// Default describes the agent that is meant when none is named.
func Default() agent.Descriptor { return adapters[0].Describe() }

// All describes every agent, the default first.
func All() []agent.Descriptor {
	var all []agent.Descriptor
	for _, adapter := range adapters {
		all = append(all, adapter.Describe())
	}
	return all
}

// WithVariants is [All] with each agent's variants after it. These are the places where hooks can be installed.
func WithVariants() []agent.Descriptor {
	var all []agent.Descriptor
	for _, a := range All() {
		all = append(append(all, a), a.Variants...)
	}
	return all
}

// Names returns the name of each agent.
func Names(list []agent.Descriptor) []string {
	var names []string
	for _, a := range list {
		names = append(names, a.Name)
	}
	return names
}

// BaseName returns the name of the agent of which the named one is a variant, or else the name itself.
func BaseName(name string) string {
	for _, a := range WithVariants() {
		if a.Name == name && a.VariantOf != "" {
			return a.VariantOf
		}
	}
	return name
}
