package replay

import (
	"cmp"
	"time"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/transcript"
	"enforce/state"
)

// loggedClient answers from the part of the log that has been played.
type loggedClient struct {
	agent.Adapter
	// compacted means that the checks have not asked since a compaction.
	compacted bool
	latest    transcript.LatestRequest
	// uncounted has the requests since the budget last asked, each with what was known of it before.
	uncounted [][2]transcript.Request
	last      map[string]transcript.Request // of each thread
}

func (c *loggedClient) observe(r *transcript.Record) {
	if r.Kind == transcript.Compacted && r.Thread == "" {
		c.compacted = !c.hasHook(event.BeforeCompact)
		c.latest = transcript.LatestRequest{Context: r.Request.Input}
	}
	if r.Kind != transcript.Requested || r.Request.Copied {
		return
	}
	if c.last == nil {
		c.last = map[string]transcript.Request{}
	}
	before := c.last[r.Thread]
	if before.ID != r.Request.ID {
		before = transcript.Request{}
	}
	c.uncounted = append(c.uncounted, [2]transcript.Request{r.Request, before})
	c.last[r.Thread] = r.Request
	if r.Thread == "" && !r.Request.Aside {
		life := cmp.Or(r.Request.CacheLife(), c.latest.CacheLife, time.Hour)
		c.latest = transcript.LatestRequest{
			Time: r.Time, Model: r.Request.Model, Tier: r.Request.Tier, Context: r.Request.Total(), CacheLife: life,
		}
	}
}

// hasHook reports whether the client runs a hook for a kind of event.
func (c *loggedClient) hasHook(kind event.Kind) bool { return agent.NameOf(c.Hooks(), kind) != "" }

func (c *loggedClient) LastRequest(_ disk.FS, e *event.Event) (transcript.LatestRequest, bool) {
	latest := c.latest
	if !c.Can(event.ReadsCacheLife, e) {
		latest.CacheLife = 0
	}
	return latest, latest != transcript.LatestRequest{} && c.Can(event.ReadsUsage, e)
}

func (c *loggedClient) Compacted(disk.FS, *event.Event, *[]state.LogPosition) (compacted bool) {
	compacted, c.compacted = c.compacted, false
	return compacted
}

// RejectedEdits finds none, since each is played as a step of its own.
func (c *loggedClient) RejectedEdits(disk.FS, *event.Event, *int) []event.Event { return nil }

func (c *loggedClient) NewRequests(_ disk.FS, _ *event.Event, _ *[]state.LogPosition, each func(now, before transcript.Request)) {
	for _, pair := range c.uncounted {
		each(pair[0], pair[1])
	}
	c.uncounted = c.uncounted[:0]
}
