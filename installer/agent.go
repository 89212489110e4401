package installer

import (
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/transcript"
)

// Agent is where and how one client's hooks are installed.
type Agent struct {
	// Name is the value of --agent.
	Name, Title string
	Hooks       []agent.Hook
	// Subfolder is the cure, if a client started in a subfolder skips the project's file.
	Subfolder string
	// Variant names the agent whose install covers this one too, where it is found.
	Variant string
	// IgnoreFile names the file in a project's root whose paths the client refuses to read or attach; "" if it has none.
	IgnoreFile string

	// file lies in the project's folder or in the user's home for the agent. localFile is "" if there is no [Local] scope.
	folder, file, localFile string
	home                    func(Target) string
	form                    form
	// approval is what the user has to do before the client runs a project's hooks, and userApproval their own.
	approval, userApproval string

	// envelope is the start of each of the sample events. logged has what the client writes to its log before one.
	envelope        string
	samples, logged map[event.Kind]string
}

// Agents returns every agent, Claude Code first.
func Agents() []Agent {
	return []Agent{Claude(), codex(), gemini(), cursor(), opencode(), pi(), prism()}
}

// userFolder returns the folder that a variable names, or else the one under the home folder.
func userFolder(variable, fallback string) func(Target) string {
	return func(t Target) string {
		dir := t.Getenv(variable)
		if !disk.IsAbs(dir) && !strings.HasPrefix(dir, "~/") {
			dir = ""
		}
		return disk.Clean(transcript.Folder(dir, t.User.Home, fallback))
	}
}

// Scopes returns those that the agent has, in rising precedence.
func (a Agent) Scopes() []Scope {
	if a.localFile == "" {
		return []Scope{User, Project}
	}
	return []Scope{User, Project, Local}
}

// SettingsPath returns the file that holds the agent's hooks in the scope.
func (t Target) SettingsPath() string {
	switch a := t.Agent; t.Scope {
	case Local:
		return disk.Abs(t.Root, t.localName())
	case User:
		return disk.Abs(a.home(t), a.file)
	default:
		return disk.Abs(t.Root, a.folder+"/"+a.file)
	}
}

// Approval says what the user has to do before the client runs the scope's hooks; "" if nothing.
func (t Target) Approval() string {
	if t.Scope == User {
		return t.Agent.userApproval
	}
	return t.Agent.approval
}

// Found reports whether the agent has a folder of the user's or in the project.
func (t Target) Found() bool {
	return disk.IsDir(disk.OS{}, t.Agent.home(t)) || disk.IsDir(disk.OS{}, disk.Abs(t.Root, t.Agent.folder))
}
