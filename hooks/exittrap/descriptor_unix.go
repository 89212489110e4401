//go:build linux || darwin

package exittrap

import "golang.org/x/sys/unix"

// Supported reports whether this system can tell which file a descriptor leads to.
const Supported = true

// appendsTo returns the path of the regular file that a descriptor appends to, or "".
// A writer that does not append keeps its own position, and would write over what is moved.
func appendsTo(descriptor int) string {
	flags, err := unix.FcntlInt(uintptr(descriptor), unix.F_GETFL, 0)
	if err != nil || flags&unix.O_APPEND == 0 {
		return ""
	}
	path := pathOf(descriptor)
	var opened, named unix.Stat_t
	if unix.Fstat(descriptor, &opened) != nil || unix.Lstat(path, &named) != nil {
		return ""
	}
	sameFile := opened.Dev == named.Dev && opened.Ino == named.Ino
	if !sameFile || opened.Mode&unix.S_IFMT != unix.S_IFREG {
		return ""
	}
	return path
}
