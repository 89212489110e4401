package policy

import (
	"cmp"
	"slices"
	"strings"

	"enforce/internal/disk"
)

// The policy's files, in a project's Dir or the user's config folder.
const (
	Dir         = ".enforce"
	NoiseFile   = "noise.ignore"
	PrivateFile = "private.ignore"
	ConfigFile  = "config"
)

// LocalDir holds generated files, under a project's root. PackFile is the saved context pack in it.
const (
	LocalDir = Dir + "/local"
	PackFile = "context.md"
)

// Worktree is one checkout of a project.
type Worktree struct {
	Root string
	// Main is the main checkout of a linked git worktree, and otherwise Root.
	Main string
	// Policy is the folder of policy files, or "". A worktree that has none,
	// because they are not committed yet, borrows the main checkout's.
	Policy string
}

// FindWorktree returns the checkout that holds dir: the nearest folder with a
// policy, or else the nearest git repository, or else dir. A submodule or a
// cloned dependency belongs to the repository around it if that has a policy.
// The search never rises into the home folder, which may hold a dotfiles repository.
func FindWorktree(files disk.FS, dir, home string) Worktree {
	repo := ""
	for at := dir; at != "" && (at != home || at == dir); at = disk.Parent(at) {
		policy := policyDir(files, at)
		git, err := files.Stat(disk.Abs(at, ".git"))
		if err == nil && !git.IsDir() {
			if main := mainCheckout(files, at); main != "" {
				if policy == "" {
					policy = policyDir(files, main)
				}
				return Worktree{at, main, policy}
			}
		}
		if policy != "" && (repo == "" || err == nil) {
			return Worktree{at, at, policy}
		}
		if err == nil && repo == "" {
			repo = at
		}
	}
	root := cmp.Or(repo, dir)
	return Worktree{Root: root, Main: root}
}

// policyDir returns root's folder of policy files, or "". One that holds only saved output does not count.
func policyDir(files disk.FS, root string) string {
	dir := disk.Abs(root, Dir)
	has := func(name string) bool { return disk.Exists(files, dir+"/"+name) }
	if disk.IsDir(files, dir) && (has(PrivateFile) || has(NoiseFile) || has(ConfigFile)) {
		return dir
	}
	return ""
}

// gitDir returns the folder in which git keeps a checkout's index. A linked worktree or a submodule names it in a file.
func gitDir(files disk.FS, root string) string {
	link, _ := disk.ReadText(files, disk.Abs(root, ".git"), 8<<10)
	if dir, ok := strings.CutPrefix(strings.TrimSpace(link), "gitdir: "); ok {
		return disk.Abs(root, dir)
	}
	return disk.Abs(root, ".git")
}

// mainCheckout follows a linked worktree's .git file. It returns "" for a submodule.
func mainCheckout(files disk.FS, root string) string {
	dir := gitDir(files, root)
	common, err := disk.ReadText(files, dir+"/commondir", 8<<10)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(disk.Real(files, disk.Abs(dir, strings.TrimSpace(common))), "/.git")
}

// WorktreeList returns the folder in which git lists the project's linked worktrees. A bare repository is its own Main.
func (t Worktree) WorktreeList(files disk.FS) string {
	if t.Main != t.Root && !disk.Exists(files, disk.Abs(t.Main, ".git")) {
		return disk.Abs(t.Main, "worktrees")
	}
	return disk.Abs(t.Main, ".git/worktrees")
}

// Checkouts returns the roots of all the project's checkouts, this one first.
func (t Worktree) Checkouts(files disk.FS) []string {
	roots := []string{t.Root}
	if t.Main != t.Root && disk.Exists(files, disk.Abs(t.Main, ".git")) {
		roots = append(roots, t.Main)
	}
	list := t.WorktreeList(files)
	entries, _ := files.ReadDir(list) // most projects have none
	for _, entry := range entries {
		link, err := disk.ReadText(files, list+"/"+entry.Name()+"/gitdir", 8<<10)
		root := disk.Parent(disk.Real(files, disk.Abs(list+"/"+entry.Name(), strings.TrimSpace(link))))
		isNew := err == nil && root != "" && !slices.Contains(roots, root)
		if isNew && mainCheckout(files, root) == t.Main {
			roots = append(roots, root)
		}
	}
	return roots
}

// NearestRoot returns the nearest folder that has a policy or is a git
// repository, or else dir. Unlike [FindWorktree] it stops at a submodule.
func NearestRoot(files disk.FS, dir, home string) string {
	for at := dir; at != "" && at != home; at = disk.Parent(at) {
		if policyDir(files, at) != "" || disk.Exists(files, disk.Abs(at, ".git")) {
			return at
		}
	}
	return dir
}
