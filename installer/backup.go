package installer

import (
	"crypto/rand"
	"iter"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/policy"
)

// A backup is an exact copy, named by the time. An empty file with this ending
// records that there was no file, so that uninstalling can leave none.
const absentEnding = ".absent"

func (t Target) backupDir(c *Change) string { return t.User.State + "/backups/" + policy.Key(c.path) }

func (t Target) backUp(c *Change) (string, error) {
	dir := t.backupDir(c)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	ending := path.Ext(c.path)
	if c.Before == nil {
		ending = absentEnding
	}
	disk.RemoveTemporaries(dir + "/")
	// The random part keeps two runs apart where the clock is coarse.
	backup := dir + "/" + time.Now().UTC().Format("20060102T150405.000000Z") + "-" + rand.Text()[:6] + ending
	if err := disk.Replace(backup, c.Before, 0o600); err != nil || c.Before == nil {
		return "", err
	}
	return backup, nil
}

// backups yields what the file held before each change, newest first; nil where it did not exist.
func (t Target) backups(c *Change) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		entries, _ := os.ReadDir(t.backupDir(c)) // without backups, uninstalling still works
		for _, entry := range slices.Backward(entries) {
			data, err := os.ReadFile(t.backupDir(c) + "/" + entry.Name())
			if strings.HasSuffix(entry.Name(), absentEnding) {
				data = nil
			}
			isWhole := !strings.HasPrefix(entry.Name(), ".")
			if err == nil && isWhole && !yield(data) {
				return
			}
		}
	}
}
