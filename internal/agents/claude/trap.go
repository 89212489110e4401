package claude

import (
	"os"
	"path"
	"strconv"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

// StartupFile implements [agent.ExitTrapClient].
func (Adapter) StartupFile(getenv func(string) string) string {
	if file := getenv("CLAUDE_ENV_FILE"); disk.IsAbs(file) {
		return file
	}
	return ""
}

// TrapVariables implements [agent.ExitTrapClient].
func (Adapter) TrapVariables() []string {
	return []string{projectVariable, sessionVariable, "CLAUDE_CODE_TMPDIR", "TMPDIR"}
}

// InTrap implements [agent.ExitTrapClient].
func (Adapter) InTrap() agent.TrapAdapter { return trapAdapter{} }

// trapAdapter is Claude Code as its shell's exit trap sees it: the command has failed, and its output is yet to be read.
// The client documents none of this.
type trapAdapter struct{ Adapter }

// Can implements [event.Client].
func (trapAdapter) Can(ability event.Ability, _ *event.Event) bool {
	return ability == event.ReplacesResults || ability == event.WithholdsResults
}

// Encode implements [agent.Adapter]. The answer is the new output, and there is no way to say more.
func (trapAdapter) Encode(_ *event.Event, d event.Decision) []byte { return []byte(d.Output) }

// Failure returns the event, less its output, for a shell that began in dir. The client's line
// for the shell has its own preparations, and then the agent's command as the argument of eval.
func (a trapAdapter) Failure(line, dir string, host agent.Host) *event.Event {
	e := &event.Event{Kind: event.ToolFailed, Project: a.ProjectDir(host), Dir: host.Dir(dir)}
	e.Thread.Session = text.Clip(host.Getenv(sessionVariable), agent.MaxID)
	e.Call = tool.Call{Tool: "Bash", Action: tool.Shell, Command: shell.LastEvaluated(line)}
	return e
}

// IsOutputFile reports whether a path, which has no symlink, is where the client collects a command's output:
// TEMP/claude-UID/PROJECT/UUID/tasks/ID.output. In a resumed session the UUID is not the session's.
func (trapAdapter) IsOutputFile(file string, host agent.Host) bool {
	for _, temp := range [...]string{host.Getenv("CLAUDE_CODE_TMPDIR"), host.Getenv("TMPDIR"), "/tmp"} {
		if !disk.IsAbs(temp) {
			continue
		}
		folder := disk.Real(host.Files, path.Join(temp, "claude-"+strconv.Itoa(os.Getuid())))
		inside, isInside := disk.Rel(folder, file)
		matches, _ := path.Match("*/????????-????-????-????-????????????/tasks/*.output", inside) // the pattern is valid
		if isInside && matches {
			return true
		}
	}
	return false
}
