package disk

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"sync/atomic"
)

// CachingFS is [OS] for a run so short that no folder turns into a link meanwhile.
// Resolving a path asks only about the part that the one before did not share.
// Without it a hook takes about 0.08 ms longer, a twentieth of an empty Go program.
type CachingFS struct {
	OS
	// linkFree is a folder with no link on the way to it.
	linkFree atomic.Pointer[string]
}

// Resolve implements [FS].
func (c *CachingFS) Resolve(p string) (string, error) {
	clean := strings.ReplaceAll(p, "/./", "/")
	if !strings.HasPrefix(p, "/") || path.Clean(clean) != clean {
		return c.OS.Resolve(p)
	}
	end := 0
	if linkFree := c.linkFree.Load(); linkFree != nil {
		end = sharedFolder(*linkFree, clean)
	}
	for end < len(clean) {
		name, _, _ := strings.Cut(clean[end+1:], "/")
		end += 1 + len(name)
		info, err := os.Lstat(clean[:end])
		switch {
		case err != nil:
			return "", err
		case info.IsDir():
			c.linkFree.Store(new(clean[:end]))
		case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0:
			return c.OS.Resolve(p)
		}
	}
	return clean, nil
}

// sharedFolder returns the length of the whole names that begin both paths.
func sharedFolder(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	if (n == len(a) || a[n] == '/') && (n == len(b) || b[n] == '/') {
		return n
	}
	return strings.LastIndexByte(a[:n], '/')
}
