//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkOverhead measures what the hooks add to each call in the real client, most of which is the client starting them.
func BenchmarkOverhead(b *testing.B) {
	const rounds = 11
	none := newShopWithoutHooks(b)
	idle := newShopWithoutHooks(b)
	ours := newShopWithoutHooks(b)
	const handler = `[{"hooks":[{"type":"command","command":"cat >/dev/null || true"}]}]`
	idle.Write(".claude/settings.local.json", `{"hooks":{"PreToolUse":`+handler+`,"PostToolUse":`+handler+`}}`)
	ours.enforce("install")
	var addedByIdle, addedByOurs []float64
	for range rounds {
		base := none.millisecondsPerCall()
		addedByIdle = append(addedByIdle, idle.millisecondsPerCall()-base)
		addedByOurs = append(addedByOurs, ours.millisecondsPerCall()-base)
	}
	slices.Sort(addedByIdle)
	slices.Sort(addedByOurs)
	idleMedian, ourMedian := addedByIdle[rounds/2], addedByOurs[rounds/2]
	fmt.Printf("\nadded to each call: %.1f ms by two idle handlers, %.1f ms by enforce, which is %.2f times as much\n",
		idleMedian, ourMedian, ourMedian/idleMedian)
}

// millisecondsPerCall times a whole session of commands and reads that draw no answer from a hook.
func (s *shop) millisecondsPerCall() float64 {
	var steps []*step
	for n := range 60 {
		read := s.read("src/cart.ts")
		read.input["limit"] = n + 1
		steps = append(steps, bash(fmt.Sprint("echo ", n)), read)
	}
	began := time.Now()
	s.play(nextTurn(steps...))
	took := time.Since(began)
	for _, step := range steps {
		if step.result == "" || step.isError || step.advised() {
			s.T.Fatalf("%v gave %q", step.input, step.seen())
		}
	}
	return took.Seconds() * 1e3 / float64(len(steps))
}
