package installer

import (
	"context"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/vcs"
)

// exclusion returns our lines in git's list of files to ignore in this clone.
func (t Target) exclusion(newline string) string {
	return "# Added by enforce install." + newline + "/" + t.Agent.Install.LocalPath() + newline
}

// openExclude returns nil if there is no repository, or its list cannot be changed safely.
func (t Target) openExclude(ctx context.Context) *Change {
	gitDir := strings.TrimSpace(vcs.Git(ctx, t.Root, "", "rev-parse", "--git-common-dir"))
	if gitDir == "" || !disk.Exists(disk.OS{}, t.Root+"/.git") {
		return nil
	}
	inGit := t
	inGit.Root = disk.Real(disk.OS{}, disk.Abs(t.Root, gitDir))
	inGit.FollowLinks = false
	if !ownsGitDir(t.Root, inGit.Root) {
		return nil
	}
	c, err := inGit.open(inGit.Root + "/info/exclude")
	if err != nil || hardLinks(c.path) > 1 || wantUTF8(c.Before) != nil {
		return nil
	}
	c.Name = t.Short(c.path)
	return c
}

// ownsGitDir reports a checkout's own git folder, or that of its main checkout or superproject. A .git file could name any other.
func ownsGitDir(root, gitDir string) bool {
	owner, _, _ := strings.Cut(gitDir+"/", "/.git/")
	_, inOwner := disk.Rel(owner, root)
	return inOwner || hasWorktree(owner, root)
}

// excludeIfNew plans to keep local settings that we create out of `git status`, with no change to a file that is committed.
func (t Target) excludeIfNew(ctx context.Context, settings *Change) []*Change {
	if settings.Before != nil || vcs.Ignored(ctx, t.Root, []string{t.Agent.Install.LocalPath()})[t.Agent.Install.LocalPath()] {
		return nil
	}
	c := t.openExclude(ctx)
	if c == nil {
		return nil
	}
	theirs := strings.TrimPrefix(string(c.Before), bom)
	ours := t.exclusion(lineEnd(theirs))
	if strings.Contains(theirs, ours) {
		return nil
	}
	// Ours go first, so that a last line with no end stays as it is.
	mark := strings.TrimSuffix(string(c.Before), theirs)
	c.After = []byte(mark + ours + theirs)
	c.Notes = []string{"git ignores " + t.Agent.Install.LocalPath() + " in this clone"}
	return []*Change{c}
}

// includeIfGone plans to undo [Target.excludeIfNew]. Local settings that have gained other content stay ignored.
func (t Target) includeIfGone(ctx context.Context, settings *Change) []*Change {
	if settings.After != nil || settings.Empty() && disk.Exists(disk.OS{}, t.SettingsPath()) {
		return nil
	}
	c := t.openExclude(ctx)
	if c == nil {
		return nil
	}
	head, tail, found := strings.Cut(string(c.Before), t.exclusion(lineEnd(string(c.Before))))
	if !found {
		return nil
	}
	c.After = []byte(head + tail)
	for original := range t.backups(c) {
		if original == nil && len(c.After) == 0 {
			c.After = nil
		}
		break
	}
	return []*Change{c}
}
