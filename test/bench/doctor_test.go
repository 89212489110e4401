//go:build unix

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// plant writes 100,000 files, 20 to a folder, under top.
func (r benchProject) plant(top string) {
	endings := strings.Fields(".ts .ts .tsx .js .js .go .go .py .json .md")
	for n := range 100_000 {
		r.Write(fmt.Sprintf("%s/service%d/module%d/handler_%d%s", top, n/1000, n/20, n, endings[n%len(endings)]), "export const total = 1\n")
	}
}

func (r benchProject) timeDoctor(title, want string) {
	r.timeVerb("doctor, 100,000 files, "+title, want, "doctor")
}

func BenchmarkDoctor(b *testing.B) {
	r := newBenchProject(b)
	r.plant("packages")
	r.Write("packages/service99/module4999/orders.csv", strings.Repeat("1,2,3\n", 100_000))
	r.Git("init", "-q")
	r.Git("add", "packages")
	r.timeDoctor("tracked source", "orders.csv")

	r.Git("read-tree", "--empty")
	r.Must(os.Rename(r.Path("packages"), r.Path("node_modules")))
	r.timeDoctor("dependencies that a rule covers", "Score: 100")
	r.Write(".enforce/noise.ignore", "*.log\n")
	r.timeDoctor("dependencies that none does", "node_modules/")
}
