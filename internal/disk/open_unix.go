//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// OpenFile is [os.OpenFile] for regular files. It skips the attempt to register
// the file with the runtime's poller, which costs five system calls.
func OpenFile(path string, flag int, mode fs.FileMode) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, flag|syscall.O_CLOEXEC, uint32(mode.Perm()))
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if err != syscall.EINTR {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}
