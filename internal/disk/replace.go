package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Replace makes path hold data, with exactly the given mode. A reader, or a
// crash, sees the old file or the new one. A symlink at path is replaced, not followed.
func Replace(path string, data []byte, mode fs.FileMode) error {
	return replace(path, data, 0o600, func(f *os.File) error { return errors.Join(f.Chmod(mode), f.Sync()) })
}

// Create is [Replace] for a new file of the user's, whose mode is left to their umask.
func Create(path string, data []byte) error { return replace(path, data, 0o644, (*os.File).Sync) }

// ReplaceWithBackup is [Replace] for a private file of our own. What it held before is kept beside it, with ".bak" after its name.
func ReplaceWithBackup(path string, data []byte) error {
	before, err := os.ReadFile(path)
	switch {
	case err == nil && bytes.Equal(before, data):
		return nil
	case err == nil:
		err = Replace(path+".bak", before, 0o600)
	}
	if err != nil && !Missing(err) {
		return fmt.Errorf("back up %s: %w", path, err)
	}
	return Replace(path, data, 0o600)
}

// ReplaceUnsynced is [Replace] for a private file that may be lost in a power cut.
func ReplaceUnsynced(path string, data []byte) error {
	return replace(path, data, 0o600, func(*os.File) error { return nil })
}

// RemoveTemporaries removes the temporary files of a [Replace] of path that was killed, or with
// a path that ends in a slash, those of any in that folder. None may be under way.
func RemoveTemporaries(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir) // what cannot be removed does no harm
	for _, entry := range entries {
		stem, isTemporary := strings.CutSuffix(entry.Name(), ".tmp")
		target := strings.TrimRight(stem, "0123456789")
		isWanted := target == "."+name+"." || name == "" && strings.HasPrefix(target, ".")
		if isTemporary && target != stem && isWanted {
			_ = os.Remove(dir + entry.Name())
		}
	}
}

func replace(path string, data []byte, mode fs.FileMode, finish func(*os.File) error) error {
	dir, name := filepath.Split(path)
	f, err := os.OpenFile(dir+"."+name+"."+strconv.FormatUint(rand.Uint64(), 10)+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	_, err = f.Write(data)
	err = errors.Join(err, finish(f), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Join(err, os.Remove(f.Name())))
	}
	return nil
}
