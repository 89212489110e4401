package transcript

import (
	"cmp"
	"iter"
	"time"
)

// Latest is the main conversation's last request, as far as it bears on the next one.
type Latest struct {
	Time  time.Time
	Model string
	Tier  Tier
	// Context is the tokens that the next request will carry.
	Context int
	// CacheLife is how long they stay cached, at most; 0 after a compaction.
	CacheLife time.Duration
}

// ClaudeLatest finds the last request in lines that run backward. After a
// compaction there is only the summary's size.
func ClaudeLatest(backward iter.Seq[string]) (last Latest, ok bool) {
	found := 0
	d := Claude("", Usage, func(r *Record) bool {
		if r.Thread != "" || r.Kind == Requested && r.Request.Context() == 0 {
			return true
		}
		ok = true
		if r.Kind == Compacted {
			if found == 0 {
				last.Context = r.Request.Input
			}
			return false
		}
		found++
		if found == 1 { // the longer life, unless the other is seen
			last = Latest{Time: r.Time, Model: r.Request.Model, Tier: r.Request.Tier, Context: r.Request.Total(), CacheLife: time.Hour}
		}
		last.CacheLife = cmp.Or(r.Request.CacheLife(), last.CacheLife)
		// A request that wrote nothing to the cache does not show its life, but an earlier one may.
		return r.Request.CacheWrite == 0 && found < 5
	})
	d.backward(backward)
	return last, ok
}
