//go:build unix

package bench

import (
	"os"
	"testing"

	"enforce/internal/hooktest"
)

func BenchmarkContext(b *testing.B) {
	r := newBenchProject(b)
	goRoot, err := hooktest.Go(b.Context(), "env", "GOROOT")
	r.Must(err)
	r.Must(os.CopyFS(r.Path("std"), os.DirFS(goRoot+"/src")))
	r.timeVerb("context, Go's source tree", "std/fmt/print.go", "context")
	r.timeVerb("context gzip, Go's source tree", "std/compress/gzip/", "context", "gzip")
}
