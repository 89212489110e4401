package replay

import (
	"io"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"enforce/internal/disk"
	"enforce/internal/privacy/secret"
	"enforce/policy"
)

// loggedFiles is the disk as a log shows it: today's policy, and the files that
// the current call displayed. The real files have changed since, if they are there at all.
type loggedFiles struct {
	policy *Policy
	shown  map[string]string
	// saved is the real file in which the client kept the current call's output.
	saved string
}

func (f *loggedFiles) content(path string) (string, bool) {
	if content, ok := f.policy.files[path]; ok || len(f.shown) == 0 {
		return content, ok
	}
	content, ok := f.shown[disk.Clean(path)]
	return content, ok
}

func (f *loggedFiles) Stat(path string) (fs.FileInfo, error) {
	if content, ok := f.content(path); ok {
		return fileInfo{size: int64(len(content))}, nil
	}
	if rel, ok := disk.Rel(f.policy.root, path); ok && (rel == "" || rel == ".git" || rel == policy.Dir) {
		return fileInfo{mode: fs.ModeDir}, nil
	}
	return nil, syscall.ENOENT
}

func (*loggedFiles) Resolve(path string) (string, error) { return disk.Clean(path), nil }

func (*loggedFiles) ReadDir(string) ([]fs.DirEntry, error) { return nil, syscall.ENOENT }

func (f *loggedFiles) Open(path string) (*io.SectionReader, io.Closer, error) {
	if path == f.saved && path != "" {
		return disk.OS{}.Open(path)
	}
	content, ok := f.content(path)
	if !ok {
		return nil, nil, syscall.ENOENT
	}
	r := strings.NewReader(content)
	return io.NewSectionReader(r, 0, r.Size()), io.NopCloser(r), nil
}

// loggedFilesWithSecrets is the past's disk with the files that hold secrets today, since under a default rule
// a file's content decides whether it is private. One that has none today is left out, and so judged by its name.
type loggedFilesWithSecrets struct {
	*loggedFiles
	byName func() *policy.Project
}

func (f loggedFilesWithSecrets) Open(path string) (*io.SectionReader, io.Closer, error) {
	r, closer, err := f.loggedFiles.Open(path)
	if err == nil || !f.holdsSecretToday(path) {
		return r, closer, err
	}
	return disk.OS{}.Open(path)
}

func (f loggedFilesWithSecrets) holdsSecretToday(path string) bool {
	if !disk.Exists(disk.OS{}, path) || !f.byName().Suspect(f.byName().LocateWithoutDisk(path)) {
		return false
	}
	content, _ := disk.ReadText(disk.OS{}, path, policy.MaxFileSize) // what cannot be read is judged by its name
	found := secret.InFile(path, content)
	return found.Weak || found.Strong() || len(found.Values) > 0
}

type fileInfo struct {
	size int64
	mode fs.FileMode
}

func (fileInfo) Name() string        { return "" }
func (i fileInfo) Size() int64       { return i.size }
func (i fileInfo) Mode() fs.FileMode { return i.mode }
func (fileInfo) ModTime() time.Time  { return time.Time{} }
func (i fileInfo) IsDir() bool       { return i.mode.IsDir() }
func (fileInfo) Sys() any            { return nil }
