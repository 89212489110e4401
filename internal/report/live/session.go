package live

import (
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/report"
	"enforce/internal/report/explain"
	"enforce/internal/session/cost"
	"enforce/internal/session/timeline"
	"enforce/internal/transcript"
	"enforce/policy"
)

const (
	// maxGrowth is how many of the latest requests a live session's growth has.
	maxGrowth = 40
	// maxPause is how many calls may follow a loop before the agent is taken to have moved on.
	maxPause = 20
)

// Session is a session as it stands.
type Session struct {
	Session report.SessionRef `json:"session"`
	Last    time.Time         `json:"last_active"`
	Prompt  privacy.Text      `json:"prompt"`
	// Call is the latest one that has ended.
	Call *timeline.Call `json:"last_call"`
	// Growth has the sizes of the main conversation's latest requests, and Context the last, or 0 after a compaction.
	Context  int         `json:"context"`
	Growth   []int       `json:"context_growth"`
	Requests int         `json:"requests"`
	Cost     cost.Amount `json:"cost_usd"`
	// LastRequest is what the main conversation's last request cost.
	LastRequest cost.Amount `json:"last_request_usd"`
	// Loops has those since the last prompt that are neither resolved nor left behind.
	Loops []explain.Loop `json:"loops"`
	// Floods has the results that are waste by their size or source and are still in the main context.
	Floods []LargeResult `json:"floods"`

	// Superseded means that a later session has begun in its checkout since it was last active.
	Superseded bool `json:"superseded,omitempty"`

	calls int
}

// LargeResult is a large result.
type LargeResult struct {
	timeline.Call
	Cause timeline.Cause `json:"cause"`
	Bytes int            `json:"bytes"`
}

// tracker keeps a session's story up to date.
type tracker struct {
	tail    history.Tail
	builder *timeline.Builder
	policy  *replay.Policy
	// secrets is the stamp of the scrubber that the story was told with.
	secrets uint64
	// copied has the requests that the session took over from the one that it forks.
	copied map[uint64]bool
	// tree is the checkout that it runs in.
	tree policy.Worktree
	// wrote has when each thread last wrote each file, and spans when each began and ended; "" has the whole session's.
	wrote     map[threadFile]time.Time
	spans     map[string]*[2]time.Time
	malformed int
	status    Session
}

type threadFile struct{ thread, file string }

// newTrackers returns a follower for each session.
func newTrackers(q report.Query, sessions []*history.Session) []*tracker {
	q = q.WithOwnRequestsOf(sessions)
	policies := replay.Policies(q.History, sessions)
	followers := make([]*tracker, len(sessions))
	for i, bill := range q.History.Bills(sessions) {
		s := sessions[i]
		followers[i] = &tracker{policy: policies[s], copied: map[uint64]bool{}, tree: s.Tree()}
		own := q.OwnRequests(s)
		for b := range bill.All() {
			if _, ours := own[b.ID]; !ours {
				followers[i].copied[b.ID] = true
			}
		}
	}
	return followers
}

func (f *tracker) update(q report.Query, s *history.Session) {
	if stamp := s.Secrets().Stamp(); stamp != f.secrets { // the story so far may hold what is now known to be secret
		f.tail = history.Tail{}
		f.secrets = stamp
	}
	more, restart := f.tail.Next(s)
	if more == nil {
		return
	}
	if restart {
		f.builder = timeline.NewBuilder()
		f.wrote = map[threadFile]time.Time{}
		f.spans = map[string]*[2]time.Time{}
		f.malformed = 0
	}
	f.builder.Add(more, f.policy, func(step *replay.Step, b *timeline.Entry) {
		if len(f.copied) > 0 && (b.Request < 0 || f.copied[f.builder.Bill.Requests[b.Request].ID]) {
			return
		}
		for _, thread := range [...]string{"", b.Thread} {
			span := collect.At(f.spans, thread)
			if span[0].IsZero() {
				span[0] = b.Time
			}
			span[1] = history.Later(span[1], b.Time)
		}
		for _, change := range step.Written() {
			f.wrote[threadFile{b.Thread, disk.Real(disk.OS{}, change.Path)}] = b.Time
		}
	})
	f.malformed += more.Malformed
	f.status = f.summarise(q, s)
}

// inProject reports whether a file is in the session's project, and not a scratch file or a client's own.
func (f *tracker) inProject(file string) bool {
	_, inRoot := disk.Rel(f.tree.Root, file)
	_, inMain := disk.Rel(f.tree.Main, file)
	return inRoot || inMain
}

func (f *tracker) summarise(q report.Query, s *history.Session) Session {
	st := &f.builder.Timeline
	l := Session{Session: q.Ref(s), Last: st.End, Growth: []int{}, Loops: []explain.Loop{}, Floods: []LargeResult{}, calls: st.Calls}
	if s.Agent.Bare {
		l.Cost.Unpriced = 1
		l.Last = s.Updated
	}
	var lastCall *timeline.Entry
	own := map[uint64]history.Billed{}
	for i := range st.Entries {
		b := &st.Entries[i]
		switch {
		case b.Kind == transcript.Requested:
			billed := st.Bill.Requests[b.Request]
			if !f.copied[billed.ID] {
				l.Requests++
				own[billed.ID] = billed
				l.Cost.Add(cost.Of(q.Prices, billed))
			}
			if b.Thread == "" && !billed.Aside {
				l.Context = billed.Context()
				l.Growth = append(l.Growth, billed.Context())
				l.LastRequest = cost.Of(q.Prices, billed)
			}
		case b.Kind == transcript.Called:
			lastCall = b
			if b.Thread == "" && b.Cause.Waste() && b.ShownBytes > timeline.MinFlood {
				l.Floods = append(l.Floods, LargeResult{b.Call(), b.Cause, b.ShownBytes})
			}
		case b.Thread != "":
		case b.Kind == transcript.Prompted && b.Text != "":
			l.Prompt = b.Text.Clip(timeline.MaxPrompt)
		case b.Kind == transcript.Compacted:
			l.Context = 0
			l.Floods = l.Floods[:0]
		}
	}
	l.Growth = slices.Clone(l.Growth[max(len(l.Growth)-maxGrowth, 0):])
	if lastCall != nil {
		l.Call = new(lastCall.Call())
	}
	for _, found := range st.Loops {
		if last := found.Attempts[len(found.Attempts)-1]; st.Entries[last].Turn == f.builder.Turn && st.Calls-st.Entries[last].Number <= maxPause && !st.Resolved(last) {
			l.Loops = append(l.Loops, explain.DescribeLoop(q, st, found, own))
		}
	}
	return l
}
