package disk_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"enforce/internal/disk"
)

func TestCachingFSResolvesAsTheSystemDoes(t *testing.T) {
	top := t.TempDir()
	if err := errors.Join(os.MkdirAll(top+"/a/a/ab", 0o755), os.WriteFile(top+"/a/f", nil, 0o644),
		os.Symlink("a/a", top+"/ab"), os.Symlink("../f", top+"/a/a/f"), os.Symlink("missing", top+"/a/ab")); err != nil {
		t.Fatal(err)
	}
	names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a", "ab", "f", "missing", ".", "..", ""}), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		var caching disk.CachingFS
		for range 20 {
			p := top + "/" + strings.Join(names.Draw(t, "names"), "/")
			got, err := caching.Resolve(p)
			if want, wantErr := (disk.OS{}).Resolve(p); got != want || (err == nil) != (wantErr == nil) {
				t.Fatalf("%s: got %q, %v; want %q, %v", p, got, err, want, wantErr)
			}
		}
	})
}
