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

// pastFiles is the disk as a log shows it: today's policy, and the files that
// the current call displayed. The real files have changed since, if they are there at all.
type pastFiles struct {
	policy *Policy
	shown  map[string]string
	// saved is the real file in which the client kept the current call's output.
	saved string
}

func (f *pastFiles) content(path string) (string, bool) {
	if content, ok := f.policy.files[path]; ok || len(f.shown) == 0 {
		return content, ok
	}
	content, ok := f.shown[disk.Clean(path)]
	return content, ok
}

func (f *pastFiles) Stat(path string) (fs.FileInfo, error) {
	if content, ok := f.content(path); ok {
		return info{size: int64(len(content))}, nil
	}
	if rel, ok := disk.Rel(f.policy.root, path); ok && (rel == "" || rel == ".git" || rel == policy.Dir) {
		return info{mode: fs.ModeDir}, nil
	}
	return nil, syscall.ENOENT
}

func (*pastFiles) Resolve(path string) (string, error) { return disk.Clean(path), nil }

func (*pastFiles) ReadDir(string) ([]fs.DirEntry, error) { return nil, syscall.ENOENT }

func (f *pastFiles) Open(path string) (*io.SectionReader, io.Closer, error) {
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

// withTodaysSecrets is the past's disk with the files that hold secrets today, since under a default rule
// a file's content decides whether it is private. One that has none today is left out, and so judged by its name.
type withTodaysSecrets struct {
	*pastFiles
	byName func() *policy.Project
}

func (f withTodaysSecrets) Open(path string) (*io.SectionReader, io.Closer, error) {
	r, closer, err := f.pastFiles.Open(path)
	if err == nil || !f.holdsSecretToday(path) {
		return r, closer, err
	}
	return disk.OS{}.Open(path)
}

func (f withTodaysSecrets) holdsSecretToday(path string) bool {
	if !disk.Exists(disk.OS{}, path) || !f.byName().Suspect(f.byName().LocateWithoutDisk(path)) {
		return false
	}
	content, _ := disk.ReadText(disk.OS{}, path, policy.MaxFileSize) // what cannot be read is judged by its name
	found := secret.InFile(path, content)
	return found.Weak || found.Strong() || len(found.Values) > 0
}

type info struct {
	size int64
	mode fs.FileMode
}

func (info) Name() string        { return "" }
func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.mode }
func (info) ModTime() time.Time  { return time.Time{} }
func (i info) IsDir() bool       { return i.mode.IsDir() }
func (info) Sys() any            { return nil }
