//go:build unix

package bench

import (
	"fmt"
	"strings"
	"testing"
)

// buildLog returns about size bytes of a build's log: progress, test results, a warning in 20 lines and an error in 500.
func buildLog(size int) string {
	var log strings.Builder
	for n := 1; log.Len() < size; n++ {
		switch {
		case n%500 == 0:
			fmt.Fprintf(&log, "ERROR worker %d: connection refused, will retry\n", n)
		case n%20 == 0:
			fmt.Fprintf(&log, "src/module%d.c:%d:5: warning: unused variable 'total' [-Wunused-variable]\n", n, n%300)
		case n%3 == 0:
			fmt.Fprintf(&log, "--- PASS: TestCart/case_%d (0.0%ds)\n", n, n%10)
		default:
			fmt.Fprintf(&log, "2027-01-02T03:04:05.%03dZ [INFO] compiling module %d of the shop with target=linux\n", n%1000, n)
		}
	}
	return log.String()
}

func BenchmarkShield1GB(b *testing.B) {
	r := newBenchProject(b)
	fmt.Println()
	for _, c := range []struct{ name, part string }{
		{"a build log", buildLog(16 << 20)},
		{"nothing but short warnings", strings.Repeat("warning: old api 12345\n", 16<<20/23)},
		{"one line", strings.Repeat("0123456789abcde,", 1<<20)},
	} {
		r.Write("~/part", c.part)
		args := []string{"shield", "--", "sh", "-c", `for i in $(seq 64); do cat "$HOME/part"; done`}
		out, took := r.spawn("", r.program("enforce"), args...)
		if !strings.Contains(out, "a summary of") {
			b.Fatal(out)
		}
		fmt.Printf("enforce shield, 1 GB, %s: %.0f MB/s, peak %.1f MB\n", c.name, float64(64*len(c.part))/1e6/took.Seconds(),
			r.peakMB("", r.program("enforce"), args...))
	}
}
