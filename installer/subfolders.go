package installer

import (
	"os"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/policy"
)

// ForSubfolders returns the local settings that the client loads when it is started in a subfolder, where it skips
// the project's. They lie in the root of the git repository, and for a linked worktree in that of the main checkout.
func (t Target) ForSubfolders() (local Target, ok bool) {
	if t.Agent.Install.LocalFile == "" || !disk.Exists(disk.OS{}, t.Root+"/.git") {
		return t, false
	}
	t.Scope = Local
	tree := policy.FindWorktree(disk.OS{}, t.Root, t.User.Home)
	if tree.Root != t.Root || tree.Main == t.Root {
		return t, true
	}
	isLinked := hasWorktree(tree.Main, t.Root)
	t.Root, t.elsewhere = tree.Main, true
	return t, isLinked
}

// hasWorktree asks the main checkout, since a folder's own .git file can name any. A bare repository has no checkout.
func hasWorktree(main, root string) bool {
	records := main + "/.git/worktrees/"
	entries, _ := os.ReadDir(records) // then there are none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		record := records + entry.Name()
		gitFile, _ := disk.ReadText(disk.OS{}, record+"/gitdir", 8<<10)
		return disk.Real(disk.OS{}, disk.Abs(record, strings.TrimSpace(gitFile))) == root+"/.git"
	})
}

// Loaded returns a target for each file that a client started in the root reads, in rising precedence.
func (t Target) Loaded() []Target {
	var files []Target
	for _, t.Scope = range t.Scopes() {
		if t.Scope == Local {
			if main, ok := t.ForSubfolders(); ok && main.Root != t.Root {
				files = append(files, main)
			}
		}
		files = append(files, t)
	}
	return files
}

// CoversSubfolders reports whether each of this build's hooks is in the user's settings or in those of [Target.ForSubfolders].
func (t Target) CoversSubfolders() bool {
	user := t
	user.Scope = User
	files := []Target{user}
	if local, ok := t.ForSubfolders(); ok {
		files = append(files, local)
	}
	running := map[string]bool{}
	for _, file := range files {
		s, _ := file.ReadSettings() // one that cannot be read has no hooks
		for _, hook := range t.Agent.Hooks {
			command := s.Commands[hook.Name]
			if (command == hook.Command() || command == OtherShim) && !slices.Contains(s.Skipped, hook.Name) {
				running[hook.Name] = true
			}
		}
	}
	return len(running) == len(t.Agent.Hooks)
}
