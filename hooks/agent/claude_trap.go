package agent

import (
	"os"
	"path"
	"strconv"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

// Trappable is a client that lets no hook change a failed command's output, but whose shell can be given an exit trap.
type Trappable interface {
	Wire
	// StartupFile returns the file whose lines are run before each command of the session that is starting, or "".
	StartupFile(getenv func(string) string) string
	// TrapVariables names the variables of a hook that the trap needs too.
	TrapVariables() []string
}

// StartupFile implements [Trappable].
func (Claude) StartupFile(getenv func(string) string) string {
	if file := getenv("CLAUDE_ENV_FILE"); disk.IsAbs(file) {
		return file
	}
	return ""
}

// TrapVariables implements [Trappable].
func (Claude) TrapVariables() []string {
	return []string{"CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_TMPDIR", "TMPDIR"}
}

// ClaudeTrap is Claude Code as its shell's exit trap sees it: the command has failed, and its output is yet to be read.
// The client documents none of this.
type ClaudeTrap struct{ Claude }

// Can implements [event.Client].
func (ClaudeTrap) Can(ability event.Ability, _ *event.Event) bool {
	return ability == event.Replace || ability == event.Withhold
}

// Encode implements [Wire]. The answer is the new output, and there is no way to say more.
func (ClaudeTrap) Encode(_ *event.Event, d event.Decision) []byte { return []byte(d.Output) }

// Failure returns the event, less its output, for a shell that began in dir. The client's line
// for the shell has its own preparations, and then the agent's command as the argument of eval.
func (ClaudeTrap) Failure(line, dir string, host Host) *event.Event {
	e := &event.Event{Kind: event.ToolFailed, Project: claudeProject(host), Dir: host.dir(dir)}
	e.Thread.Session = text.Clip(host.Getenv("CLAUDE_CODE_SESSION_ID"), maxID)
	e.Call = tool.Call{Tool: "Bash", Action: tool.Shell, Command: shell.LastEvaluated(line)}
	return e
}

// IsOutputFile reports whether a path, which has no symlink, is where the client collects a command's output:
// TEMP/claude-UID/PROJECT/UUID/tasks/ID.output. In a resumed session the UUID is not the session's.
func (ClaudeTrap) IsOutputFile(file string, host Host) bool {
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
