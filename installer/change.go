package installer

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"enforce/internal/disk"
	"enforce/policy"
)

// maxFile is the limit on a file that the installer will edit.
const maxFile = 16 << 20

// Change is the new content of one file.
type Change struct {
	// Name is the file as the user knows it, and path where its links lead.
	Name string
	path string
	// Before and After are nil for a file that does not exist.
	Before, After []byte
	mode          fs.FileMode
	// Notes say what the change does.
	Notes []string
}

// Empty reports whether the change would leave the file as it is.
func (c *Change) Empty() bool {
	return (c.Before == nil) == (c.After == nil) && bytes.Equal(c.Before, c.After)
}

// CheckHardLinks refuses to change a file that has another hard link, which an atomic write would leave with the old content.
func CheckHardLinks(changes ...*Change) error {
	for _, c := range changes {
		if !c.Empty() && hardLinks(c.path) > 1 {
			return fmt.Errorf("%s has another hard link, which a change would leave behind, so it was not changed; "+
				"make the other name a symbolic link, or replace this one with a copy of itself", c.Name)
		}
	}
	return nil
}

// Diff returns the change as a unified diff.
func (c *Change) Diff() string {
	from := "a/" + c.Name
	to := "b/" + c.Name
	if c.Before == nil {
		from = "/dev/null"
	}
	if c.After == nil {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, string(c.Before), string(c.After))
}

// open starts a change that keeps the file as it is.
func (t Target) open(path string) (*Change, error) {
	if t.User.Home == "" {
		return nil, policy.ErrNoHome
	}
	c := &Change{Name: t.Short(path)}
	var err error
	c.path, err = resolveLinks(path)
	if err != nil {
		return nil, fmt.Errorf("follow %s: %w", c.Name, err)
	}
	rel, inside := disk.Rel(t.Root, c.path)
	if t.Scope != User && !t.FollowLinks && (!inside || isGitInternal(rel)) {
		return nil, fmt.Errorf("%s is a link to %s, outside the project's own files; to change that file, pass --follow-links", c.Name, c.path)
	}
	c.Before, err = readIfThere(c.path)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", c.Name, err)
	}
	if info, err := os.Stat(c.path); err == nil {
		c.mode = info.Mode().Perm()
	}
	c.After = c.Before
	return c, nil
}

// Edit plans to give a file the content that edit makes of its present one, which is nil if there is no file.
func (t Target) Edit(path string, edit func(before []byte) ([]byte, error), notes ...string) (*Change, error) {
	c, err := t.open(path)
	if err != nil {
		return nil, err
	}
	c.Notes = notes
	c.After, err = edit(c.Before)
	return c, err
}

func isGitInternal(rel string) bool {
	_, inside := disk.Rel(".git", rel)
	return inside
}

func readIfThere(path string) ([]byte, error) {
	data, err := disk.Read(disk.OS{}, path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// resolveLinks resolves every link in path, even one whose target does not exist yet.
func resolveLinks(path string) (string, error) {
	for range 40 {
		path = disk.Real(disk.OS{}, path)
		dangling := false
		for at := path; at != "" && !dangling; at = disk.Parent(at) {
			if target, err := os.Readlink(at); err == nil {
				path = disk.Abs(disk.Parent(at), filepath.ToSlash(target)) + path[len(at):]
				dangling = true
			}
		}
		if !dangling {
			return path, nil
		}
	}
	return "", errors.New("too many links")
}
