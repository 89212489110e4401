package logtest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

// RecordedRoot is the project in which everything was recorded.
const RecordedRoot = "/home/dev/shop"

// Recorded returns the path of something under the project's testdata.
func Recorded(name string) string { return hooktest.Source("testdata/" + name) }

// Find returns the paths under testdata that match a pattern. There must be one.
func Find(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := find(pattern)
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func find(pattern string) ([]string, error) {
	paths, err := filepath.Glob(Recorded(pattern))
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("nothing in testdata matches %s", pattern)
	}
	return paths, err
}

// Load returns the content of each file under testdata that matches a pattern.
func Load(t testing.TB, pattern string) (contents []string) {
	t.Helper()
	for _, path := range Find(t, pattern) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		contents = append(contents, string(data))
	}
	return contents
}

// Copy puts the files and folders under testdata that match a pattern in dir, as if they had been recorded in root.
func Copy(pattern, dir, root string) error {
	paths, err := find(pattern)
	for _, top := range paths {
		err = errors.Join(err, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			to := dir + strings.TrimPrefix(path, filepath.Dir(top))
			return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755),
				os.WriteFile(to, []byte(strings.ReplaceAll(string(data), RecordedRoot, root)), 0o644))
		}))
	}
	return err
}
