package disk

import (
	"path"
	"runtime"
	"strings"

	"enforce/internal/text"
)

// A path is taken for a Windows path by its shape, not by the platform, so the
// same rules can be tested and replayed anywhere.

// MaxPath is the length of the longest path that is looked for. Linux and macOS open none that is longer.
const MaxPath = 4096

// volumeLen returns the length of a leading "C:" or of the extra slash in `\\server`.
func volumeLen(p string) int {
	switch {
	case len(p) >= 2 && p[1] == ':' && text.IsLetter(p[0]) && endsName(p[2:]):
		return 2
	case strings.HasPrefix(p, `\\`), runtime.GOOS == "windows" && strings.HasPrefix(p, "//"):
		return 1
	}
	return 0
}

// endsName reports whether the rest of a path is empty or starts with a separator.
func endsName(rest string) bool { return rest == "" || rest[0] == '/' || rest[0] == '\\' }

// Clean returns an absolute path with forward slashes and no "." or "..".
func Clean(p string) string {
	n := volumeLen(p)
	if n == 0 {
		return path.Clean(p)
	}
	p = strings.ReplaceAll(p, `\`, "/")
	return strings.ToUpper(p[:n]) + path.Clean("/"+p[n:])
}

// IsAbs reports whether p does not depend on a working directory.
func IsAbs(p string) bool { return strings.HasPrefix(p, "/") || volumeLen(p) > 0 }

// Abs returns p as seen from dir. It keeps "..", whose meaning depends on symlinks.
func Abs(dir, p string) string {
	if volumeLen(dir) > 0 || volumeLen(p) > 0 {
		p = strings.ReplaceAll(strings.TrimPrefix(p, `\\?\`), `\`, "/")
		if len(p) >= 2 && p[0] == '/' && text.IsLetter(p[1]) && endsName(p[2:]) {
			p = p[1:2] + ":" + p[2:] // Git Bash writes C:\x as /c/x
		}
	}
	if IsAbs(p) {
		return p
	}
	return strings.TrimSuffix(dir, "/") + "/" + p
}

// Parent returns the folder that holds a clean path, or "" at the top.
func Parent(p string) string {
	i := strings.LastIndexByte(p, '/')
	switch {
	case i < 0 || i == len(p)-1:
		return ""
	case i == volumeLen(p):
		return p[:i+1]
	}
	return p[:i]
}

// ParentWithinLimit is [Parent], but skips the folders that lie past [MaxPath].
func ParentWithinLimit(p string) string {
	return Parent(strings.TrimSuffix(p[:min(len(p), MaxPath)], "/"))
}

// FoldsCase reports whether names under dir are usually matched without regard to case.
func FoldsCase(dir string) bool { return runtime.GOOS == "darwin" || volumeLen(dir) > 0 }

// Rel returns clean path p relative to dir, "" for dir itself, and whether it lies inside.
func Rel(dir, p string) (string, bool) {
	if dir == "" {
		return "", false
	}
	fold := FoldsCase(dir)
	dir = strings.TrimSuffix(dir, "/")
	if len(p) < len(dir) || p[:len(dir)] != dir && (!fold || !strings.EqualFold(p[:len(dir)], dir)) {
		return "", false
	}
	if len(p) == len(dir) {
		return "", true
	}
	return strings.CutPrefix(p[len(dir):], "/")
}

// Real resolves the symlinks in as much of p as exists.
func Real(files FS, p string) string {
	if resolved, err := files.Resolve(p); err == nil {
		return Clean(resolved)
	}
	p = Clean(p)
	for dir := ParentWithinLimit(p); dir != ""; dir = Parent(dir) {
		if resolved, err := files.Resolve(dir); err == nil {
			return Clean(resolved + "/" + p[len(dir):])
		}
	}
	return p
}
