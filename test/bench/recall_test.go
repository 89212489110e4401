//go:build unix

package bench

import (
	"fmt"
	"testing"
)

func BenchmarkRecall(b *testing.B) {
	r := newBenchProject(b)
	day := workday(r).Text()
	// Every session has the words of these patterns, and the last has none, so none is passed over unread.
	searches := []string{`grep --limit=0 total.in.src/cart1`, `grep -i --limit=0 rename.*CART1[01]`, `grep --tools --limit=0 sum11,`,
		"grep --tools total",
		`grep --tools --limit=0 [r-t][t-v][l-n]\d\d[,;]`}
	for _, size := range []int{200e6, 2000e6} {
		r.fill(day, size, false)
		r.timeReports(fmt.Sprintf("%d MB in %d sessions", size/1e6, size/len(day)), append(searches, "snap", "show", "stats")...)
	}
	for _, size := range []int{20e6, 200e6} {
		r.fill(day, size, true)
		r.timeReports(fmt.Sprintf("%d MB in one session", size/1e6), searches[0], "snap", "show", "show --turns 1 --tools", "stats")
	}
}
