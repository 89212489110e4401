package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/clipperhouse/displaywidth"

	"enforce/internal/privacy"
	"enforce/internal/report/live"
)

func TestTheWatchFitsAnyWidth(t *testing.T) {
	now := time.Now()
	wide := privacy.Text(strings.Repeat("合計を直して🙂", 30))
	view := live.Snapshot{
		Sessions:  []live.SessionStatus{{Last: now.Add(-5 * time.Hour), Prompt: "\x1b[2J" + wide, Context: 9, Growth: []int{1, 5, 9}}},
		Conflicts: []live.EditConflict{{File: "src/合計を直して.go", Agents: []privacy.Text{"a", "b"}}},
	}
	for width := 1; width <= 100; width++ {
		for _, line := range drawWatch(view, width, now) {
			if displaywidth.String(line) > width || strings.Contains(line, "\x1b") {
				t.Fatalf("in %d columns: %q", width, line)
			}
		}
	}
	all := strings.Join(drawWatch(view, 40, now), "\n")
	if !strings.Contains(all, "\n  src/合計を直して.go\n") || !strings.Contains(all, "idle 5h") {
		t.Error(all)
	}
}
