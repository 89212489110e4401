//go:build unix

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// plant writes 100,000 files, 20 to a folder, under top.
func (r rig) plant(top string) {
	endings := strings.Fields(".ts .ts .tsx .js .js .go .go .py .json .md")
	for n := range 100_000 {
		r.Write(fmt.Sprintf("%s/service%d/module%d/handler_%d%s", top, n/1000, n/20, n, endings[n%len(endings)]), "export const total = 1\n")
	}
}

// timeDoctor prints the medians of seven runs, each of which must say what is wanted.
func (r rig) timeDoctor(title, want string) {
	var wall, cpu []time.Duration
	for range 7 {
		cmd, began := r.Command(r.program("enforce"), "doctor"), time.Now()
		out, err := cmd.Output()
		r.Must(err)
		if wall, cpu = append(wall, time.Since(began)), append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()); !strings.Contains(string(out), want) {
			r.T.Fatalf("%s: printed %s", title, out)
		}
	}
	fmt.Printf("doctor, 100,000 files, %s: %.2f s, %.2f s of CPU\n", title, median(wall).Seconds(), median(cpu).Seconds())
}

func BenchmarkDoctor(b *testing.B) {
	r := newRig(b)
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
