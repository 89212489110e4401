package prices

import (
	"math"
	"testing"
	"time"
)

// Claude Code itself priced this request at $0.004748.
func TestARecordedRequest(t *testing.T) {
	r, ok := For("claude-opus-5-6", 9312, false)
	if cost := 12*r.Input + 40*r.Output + 9000*r.CacheRead + 100*r.CacheWrite(5*time.Minute) + 200*r.CacheWrite(time.Hour); !ok || math.Abs(cost-0.004748) > 1e-9 {
		t.Errorf("got %v", cost)
	}
}

func TestFor(t *testing.T) {
	for _, c := range []struct {
		model string
		input int
		fast  bool
		want  float64
	}{
		{"us.anthropic.claude-haiku-4-5-20251001-v1:0", 0, false, 1},
		{"claude-opus-5[1m]", 0, true, 10},
		{"claude-haiku-5-5", 100_001, false, 0.5},
		{"claude-sonnet-5", 0, true, 0},
		{"claude-opus", 0, false, 0},
		{"model", 0, false, 0},
	} {
		if r, ok := For(c.model, c.input, c.fast); ok != (c.want > 0) || math.Abs(r.Input*1e6-c.want) > 1e-9 {
			t.Errorf("%s: got %+v, %v", c.model, r, ok)
		}
	}
}
