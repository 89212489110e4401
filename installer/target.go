// Package installer owns the changes that enforce makes to a user's files. Each
// is planned in full, then backed up, then applied atomically.
package installer

import (
	"enforce/hooks/agent"
	"enforce/internal/disk"
	"enforce/policy"
)

// Scope is whose settings and policy are changed.
type Scope int

// The scopes.
const (
	Project Scope = iota // the project's committed settings
	Local                // this user's settings in the project
	User                 // this user's settings for every project
)

// Target is where to install.
type Target struct {
	// Agent is whose hooks are meant. The policy is the same for all.
	Agent agent.Descriptor
	Scope Scope
	Root  string // of the project, with its symlinks resolved
	User  policy.UserFolders
	// FollowLinks allows a project's file to be a link to somewhere outside it.
	FollowLinks bool
	Getenv      func(string) string

	// elsewhere means that Root is another checkout than the one in which the user is.
	elsewhere bool
}

// PolicyDir returns the folder of the scope's policy files.
func (t Target) PolicyDir() string {
	if t.Scope == User {
		return t.User.Config
	}
	return disk.Abs(t.Root, policy.Dir)
}

// Short names a file for the user.
func (t Target) Short(path string) string {
	if rel, ok := disk.Rel(t.Root, path); ok && t.Scope != User && !t.elsewhere {
		return rel
	}
	return t.User.Short(path)
}

// Scopes returns those that the agent has, in rising precedence.
func (t Target) Scopes() []Scope {
	if t.Agent.Install.LocalFile == "" {
		return []Scope{User, Project}
	}
	return []Scope{User, Project, Local}
}

// SettingsPath returns the file that holds the agent's hooks in the scope.
func (t Target) SettingsPath() string {
	install := t.Agent.Install
	switch t.Scope {
	case Local:
		return disk.Abs(t.Root, t.Agent.Install.LocalPath())
	case User:
		return disk.Abs(install.UserFolder(t.Environment()), install.File)
	default:
		return disk.Abs(t.Root, install.Folder+"/"+install.File)
	}
}

// Approval says what the user has to do before the client runs the scope's hooks; "" if nothing.
func (t Target) Approval() string {
	if t.Scope == User {
		return t.Agent.Install.UserApproval
	}
	return t.Agent.Install.Approval
}

// Found reports whether the agent has a folder of the user's or in the project.
func (t Target) Found() bool {
	install := t.Agent.Install
	return disk.IsDir(disk.OS{}, install.UserFolder(t.Environment())) || disk.IsDir(disk.OS{}, disk.Abs(t.Root, install.Folder))
}

// Environment returns what the functions of the agent's descriptor need to find and read its files.
func (t Target) Environment() agent.Environment {
	return agent.Environment{Root: t.Root, User: t.User, Getenv: t.Getenv, Short: t.Short, ReadTOML: readTOML}
}
