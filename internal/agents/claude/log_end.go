package claude

import (
	"cmp"
	"iter"
	"time"

	"enforce/internal/transcript"
)

// lastRequest finds the last request in lines that run backward. After a
// compaction there is only the summary's size.
func lastRequest(backward iter.Seq[string]) (last transcript.LatestRequest, ok bool) {
	found := 0
	d := NewDecoder("", transcript.Usage, func(r *transcript.Record) bool {
		if r.Thread != "" || r.Kind == transcript.Requested && r.Request.Context() == 0 {
			return true
		}
		ok = true
		if r.Kind == transcript.Compacted {
			if found == 0 {
				last.Context = r.Request.Input
			}
			return false
		}
		found++
		if found == 1 { // the longer life, unless the other is seen
			last = transcript.LatestRequest{
				Time: r.Time, Model: r.Request.Model, Tier: r.Request.Tier, Context: r.Request.Total(), CacheLife: time.Hour,
			}
		}
		last.CacheLife = cmp.Or(r.Request.CacheLife(), last.CacheLife)
		// A request that wrote nothing to the cache does not show its life, but an earlier one may.
		return r.Request.CacheWrite == 0 && found < 5
	})
	d.ReadBackward(backward)
	return last, ok
}
