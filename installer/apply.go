package installer

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rogpeppe/go-internal/lockedfile"

	"enforce/internal/disk"
	"enforce/policy"
)

// lock waits until no other run is writing the user's files. So a temporary file that is then found is a killed run's.
func lock(user policy.UserFolders) (unlock func(), err error) {
	if err := os.MkdirAll(user.State, 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(user.State + "/install.lock").Lock()
}

// Apply backs the file up and changes it. It returns the backup's path, or "" for a new file.
func (t Target) Apply(c *Change) (backup string, err error) {
	unlock, err := lock(t.User)
	if err == nil {
		defer unlock()
		backup, err = t.backUp(c)
	}
	if err != nil {
		return "", fmt.Errorf("back up %s: %w", c.Name, err)
	}
	now, err := readIfThere(c.path)
	if err == nil && (&Change{Before: now, After: c.After}).Empty() {
		return backup, nil // it was changed under another name
	}
	if err != nil || !bytes.Equal(now, c.Before) {
		return backup, errors.Join(err, fmt.Errorf("%s changed while enforce was working on it; run the command again", c.Name))
	}
	defer t.tidy(c)
	if c.After == nil {
		return backup, os.Remove(c.path)
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o755); err != nil {
		return backup, err
	}
	if c.Before == nil {
		return backup, disk.Create(c.path, c.After)
	}
	return backup, disk.Replace(c.path, c.After, c.mode)
}

// TidySettings finishes an uninstall that was killed, or follows an install that was, around a file that needs no change.
func (t Target) TidySettings() {
	if local, ok := t.ForSubfolders(); ok && t.Scope == Project {
		local.TidySettings()
	}
	c, err := t.open(t.SettingsPath())
	if err != nil || !disk.IsDir(disk.OS{}, t.backupDir(c)) { // then we never wrote there
		return
	}
	if unlock, err := lock(t.User); err == nil {
		defer unlock()
		t.tidy(c)
	}
}

// tidy removes a file's temporary copies, and the folders that it has left empty.
func (t Target) tidy(c *Change) {
	disk.RemoveTemporaries(c.path)
	for dir := disk.Parent(c.path); c.After == nil && dir != t.Root; {
		if err := syscall.Rmdir(dir); err != nil && !disk.Missing(err) { // as it should, at the first that is not empty
			return
		}
		dir = disk.Parent(dir)
		if _, inside := disk.Rel(t.Root, dir); !inside || t.Scope == User {
			return
		}
	}
}
