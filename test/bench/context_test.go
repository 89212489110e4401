//go:build unix

package bench

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func BenchmarkContext(b *testing.B) {
	r := newRig(b)
	goRoot, err := exec.CommandContext(b.Context(), "go", "env", "GOROOT").Output()
	r.Must(err)
	r.Must(os.CopyFS(r.Path("std"), os.DirFS(strings.TrimSpace(string(goRoot))+"/src")))
	r.timeVerb("context, Go's source tree", "std/fmt/print.go", "context")
	r.timeVerb("context gzip, Go's source tree", "std/compress/gzip/", "context", "gzip")
}
