// Package installer owns the changes that enforce makes to a user's files. Each
// is planned in full, then backed up, then applied atomically.
package installer

import (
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
	Agent Agent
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
