// Package disk owns access to files: the narrow view that checks get, paths in
// one spelling on every platform, and replacing a file atomically.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"enforce/internal/text"
)

// FS is what a check may know about files. Paths are absolute, with forward slashes.
type FS interface {
	// Stat follows symlinks.
	Stat(path string) (fs.FileInfo, error)
	// Resolve follows every symlink and ".." in a path that exists.
	Resolve(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	// Open refuses anything but a regular file, so it never waits on a pipe.
	Open(path string) (*io.SectionReader, io.Closer, error)
}

// OS is the real file system.
type OS struct{}

// Stat implements [FS].
func (OS) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// ReadDir implements [FS].
func (OS) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// Resolve implements [FS].
func (OS) Resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	return filepath.ToSlash(resolved), err
}

// Open implements [FS].
func (OS) Open(path string) (*io.SectionReader, io.Closer, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	// The path may have been given another file meanwhile, whose size is not that one's.
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, nil, errors.Join(err, f.Close())
	}
	return io.NewSectionReader(f, 0, size), f, nil
}

// Read returns a regular file's bytes, or an error if there are more than limit.
func Read(files FS, path string, limit int64) ([]byte, error) {
	r, closer, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	if r.Size() > limit {
		return nil, fmt.Errorf("%s is over the limit of %d KB", path, limit>>10)
	}
	data := make([]byte, r.Size())
	_, err = io.ReadFull(r, data)
	return data, err
}

// ReadTail returns the last n bytes of an open file, or as many of them as can be read.
func ReadTail(file *io.SectionReader, n int) []byte {
	end := make([]byte, min(file.Size(), int64(n)))
	n, _ = file.ReadAt(end, file.Size()-int64(len(end)))
	return end[:n]
}

// ReadText is [Read] for a file that a person saved, perhaps with a BOM or as UTF-16.
func ReadText(files FS, path string, limit int64) (string, error) {
	data, err := Read(files, path, limit)
	if err != nil {
		return "", err
	}
	return Decode(text.View(data)) // nothing else has data
}

// Decode turns a saved file's bytes into text, going by its BOM.
func Decode(raw string) (string, error) {
	s, _, err := transform.String(unicode.BOMOverride(transform.Nop), raw)
	if strings.Count(s, "\r") > strings.Count(s, "\r\n") { // lines that end in a carriage return alone
		s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	}
	return s, err
}

// Exists reports whether path leads to a file or folder.
func Exists(files FS, path string) bool {
	_, err := files.Stat(path)
	return err == nil
}

// IsDir reports whether path leads to a folder.
func IsDir(files FS, path string) bool {
	info, err := files.Stat(path)
	return err == nil && info.IsDir()
}

// Missing reports whether err says that there is no such file.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
