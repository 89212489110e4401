package agent

import (
	"strings"

	"enforce/hooks/event"
	"enforce/policy"
)

// Hook is one of a client's events that we handle.
type Hook struct {
	Name string
	Kind event.Kind
	// Agent is the executable's argument; "" for Claude Code.
	Agent string
}

// Program is the name of the hook's executable, which is after Claude Code's event of that kind.
func (h Hook) Program() string {
	if h.Agent != "" || h.Name == ClaudeSkillEvent {
		h.Name = claudeName(h.Kind)
	}
	return "enforce-" + strings.ToLower(h.Name)
}

// Optional reports whether settings may lack the hook and still be in order.
// A client that is older than the event warns of it at each start, so its user may have removed it.
func (h Hook) Optional() bool { return h.Name == ClaudeSkillEvent }

const commandPrefix = `"$HOME/` + policy.BinDir + "/"

// Command returns the shell command that runs the hook. It can be committed: it
// names no machine's path, and it is silent and succeeds when the executable is
// missing or crashes, where exit 2, or in Gemini CLI 127, would block the call.
//
// Codex has its user approve the command again whenever it changes.
func (h Hook) Command() string {
	return strings.TrimSuffix(commandPrefix+h.Program()+`" `+h.Agent, " ") + " 2>/dev/null || true"
}

// IsOurs reports whether a handler's command was written by some build of enforce.
func IsOurs(command string) bool { return strings.HasPrefix(command, commandPrefix+"enforce-") }

// agentOf returns the agent that one of our commands names.
func agentOf(command string) string {
	_, rest, _ := strings.Cut(command, `" `)
	if name, _, _ := strings.Cut(rest, " "); For(name) != nil {
		return name
	}
	return ""
}

// NameOf returns a client's name for a kind of event; "" if it runs no hook for that.
func NameOf(hooks []Hook, kind event.Kind) string {
	for _, h := range hooks {
		if h.Kind == kind {
			return h.Name
		}
	}
	return ""
}
