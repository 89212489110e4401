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

// pastClient answers from the part of the log that has been played.
type pastClient struct {
	agent.Adapter
	// compacted means that the checks have not asked since a compaction.
	compacted bool
	latest    transcript.Latest
	// fresh has the requests since the budget last asked, each with what was known of it before.
	fresh [][2]transcript.Request
	last  map[string]transcript.Request // of each thread
}

func (c *pastClient) see(r *transcript.Record) {
	if r.Kind == transcript.Compacted && r.Thread == "" {
		c.latest, c.compacted = transcript.Latest{Context: r.Request.Input}, !c.hears(event.BeforeCompact)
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
	c.fresh, c.last[r.Thread] = append(c.fresh, [2]transcript.Request{r.Request, before}), r.Request
	if r.Thread == "" && !r.Request.Aside {
		life := cmp.Or(r.Request.CacheLife(), c.latest.CacheLife, time.Hour)
		c.latest = transcript.Latest{Time: r.Time, Model: r.Request.Model, Tier: r.Request.Tier, Context: r.Request.Total(), CacheLife: life}
	}
}

// hears reports whether the client runs a hook for a kind of event.
func (c *pastClient) hears(kind event.Kind) bool { return agent.NameOf(c.Hooks(), kind) != "" }

func (c *pastClient) LastRequest(_ disk.FS, e *event.Event) (transcript.Latest, bool) {
	latest := c.latest
	if !c.Can(event.Expire, e) {
		latest.CacheLife = 0
	}
	return latest, latest != transcript.Latest{} && c.Can(event.Weigh, e)
}

func (c *pastClient) Compacted(disk.FS, *event.Event, *[]state.Mark) (compacted bool) {
	compacted, c.compacted = c.compacted, false
	return compacted
}

func (c *pastClient) NewRequests(_ disk.FS, _ *event.Event, _ *[]state.Mark, each func(now, before transcript.Request)) {
	for _, pair := range c.fresh {
		each(pair[0], pair[1])
	}
	c.fresh = c.fresh[:0]
}
