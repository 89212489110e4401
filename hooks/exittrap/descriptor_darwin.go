package exittrap

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pathOf returns the name of a descriptor's file, or "".
func pathOf(descriptor int) string {
	path := new([unix.PathMax]byte)
	// The address is passed as a number, so the buffer must not move.
	var pinner runtime.Pinner
	pinner.Pin(path)
	defer pinner.Unpin()
	if _, err := unix.FcntlInt(uintptr(descriptor), unix.F_GETPATH, int(uintptr(unsafe.Pointer(path)))); err != nil {
		return ""
	}
	return unix.ByteSliceToString(path[:])
}
