package session

import (
	"os"
	"slices"
	"strings"

	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/policy"
)

// Tree returns the checkout that holds a folder, which may no longer exist.
func (h *History) Tree(dir string) policy.Worktree {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	tree, ok := h.trees[dir]
	if !ok && dir != "" {
		tree = findTree(disk.Real(disk.OS{}, dir), disk.Real(disk.OS{}, h.User.Home))
		h.trees[dir] = tree
	}
	return tree
}

func findTree(dir, home string) policy.Worktree {
	tree := policy.FindWorktree(disk.OS{}, dir, home)
	// A worktree that was removed is known by the folder that worktrees are kept in.
	for _, folder := range worktreeFolders() {
		main, inside, ok := strings.Cut(dir, folder)
		if !ok {
			continue
		}
		removed := tree.Root == dir && tree.Main == dir && !disk.Exists(disk.OS{}, dir)
		if tree.Root == main || removed {
			name, _, _ := strings.Cut(inside, "/")
			tree.Main = main
			if tree.Root == main {
				tree.Root = main + folder + name
			}
		}
	}
	return tree
}

// Project returns the main checkout of the session's project.
func (s *Session) Project() string { return s.Tree().Main }

// Tree returns the checkout that the session was started in.
func (s *Session) Tree() policy.Worktree { return s.history.Tree(s.Dir) }

// InProject returns a test for the sessions that were started in a project, its subfolders or its worktrees.
func InProject(project policy.Worktree) func(*Session) bool {
	roots := Checkouts(project)
	return func(s *Session) bool {
		tree := s.Tree()
		return tree.Main == project.Main || slices.ContainsFunc(roots, func(root string) bool {
			_, inside := disk.Rel(root, tree.Root)
			return inside
		})
	}
}

// Checkouts lists a project's checkouts, with the worktrees that are gone but that git still knows of.
func Checkouts(project policy.Worktree) []string {
	roots := []string{project.Root, project.Main}
	folder := project.Main + "/.git/worktrees/"
	entries, _ := os.ReadDir(folder) // most have none
	for _, entry := range entries {
		link, err := disk.ReadText(disk.OS{}, folder+entry.Name()+"/gitdir", 8<<10)
		link = strings.TrimSpace(link)
		if err == nil && strings.HasSuffix(link, "/.git") {
			roots = append(roots, disk.Parent(disk.Real(disk.OS{}, disk.Abs(folder+entry.Name(), link))))
		}
	}
	return roots
}

// PathInCheckout returns a path as seen from the root of the session's checkout; "" if it lies outside.
func (s *Session) PathInCheckout(path string) string {
	if path == "" {
		return ""
	}
	root := s.Tree().Root
	rel, inside := disk.Rel(root, disk.Clean(path))
	if !inside { // it may be spelled through a link
		rel, inside = disk.Rel(root, disk.Real(disk.OS{}, path))
	}
	if !inside {
		return ""
	}
	return rel
}

// worktreeFolders lists those in which the agents and their users keep worktrees, each between slashes.
func worktreeFolders() []string {
	var folders []string
	for _, a := range agents.All() {
		if a.WorktreeFolder != "" {
			folders = append(folders, "/"+a.WorktreeFolder+"/")
		}
	}
	return append(folders, "/.worktrees/")
}
