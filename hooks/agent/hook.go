package agent

import (
	"path"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/text"
	"enforce/policy"
)

// Hook is one of a client's events that we handle.
type Hook struct {
	Name string
	Kind event.Kind
	// Agent is the executable's argument; "" for the default agent.
	Agent string
	// Optional means that settings may lack the hook and still be in order.
	// A client that is older than the event warns of it at each start, so its user may have removed it.
	Optional bool
	// InSkill means that the event comes before a command that the client runs as it loads a skill.
	InSkill bool
}

// Program is the name of the executable that handles the hook's kind of event.
func (h Hook) Program() string {
	switch h.Kind {
	case event.BeforeTool:
		return "enforce-pretooluse"
	case event.AfterTool:
		return "enforce-posttooluse"
	case event.ToolFailed:
		return "enforce-posttoolusefailure"
	case event.Prompt:
		return "enforce-userpromptsubmit"
	case event.BeforeCompact:
		return "enforce-precompact"
	case event.SessionStart:
		return "enforce-sessionstart"
	}
	return ""
}

// RetiredProgram is an executable that the first release had, for an event that is no longer handled.
const RetiredProgram = "enforce-posttoolbatch"

const commandPrefix = `"$HOME/` + policy.BinDir + "/"

// Command returns the shell command that runs the hook. It can be committed: it
// names no machine's path, and it is silent and succeeds when the executable is
// missing or crashes, where exit 2, or in some clients 127, would block the call.
//
// A client may have its user approve the command again whenever it changes.
func (h Hook) Command() string {
	return strings.TrimSuffix(commandPrefix+h.Program()+`" `+h.Agent, " ") + " 2>/dev/null || true"
}

// IsOurs reports whether a handler's command was written by some build of enforce.
func IsOurs(command string) bool { return strings.HasPrefix(command, commandPrefix+"enforce-") }

// NameOf returns a client's name for a kind of event; "" if it runs no hook for that.
func NameOf(hooks []Hook, kind event.Kind) string {
	for _, h := range hooks {
		if h.Kind == kind {
			return h.Name
		}
	}
	return ""
}

// MatchesAll reports whether a group's matcher leaves out no tool.
func MatchesAll(matcher string) bool { return matcher == "" || matcher == "*" || matcher == ".*" }

// IsFileIn reports whether a file has one of the names, and its folder's name holds the word.
func IsFileIn(file, word, names string) bool {
	dir, name := path.Split(strings.ToLower(file))
	return text.Listed(names, name) && strings.Contains(path.Base(dir), word)
}

// Named returns the hook for the client's event of that name; the zero Hook if there is none.
func Named(hooks []Hook, name string) Hook {
	for _, h := range hooks {
		if h.Name == name {
			return h
		}
	}
	return Hook{}
}
