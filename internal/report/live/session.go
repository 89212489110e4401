package live

import (
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/explain"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/session/replay"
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

// SessionStatus is the current state of a running session.
type SessionStatus struct {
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

// LargeResult is a call whose result wastes room in the context.
type LargeResult struct {
	timeline.Call
	Cause timeline.Cause `json:"cause"`
	Bytes int            `json:"bytes"`
}

// sessionTracker keeps a session's timeline up to date.
type sessionTracker struct {
	tail    session.Tail
	builder *timeline.Builder
	policy  *replay.Policy
	// secrets is the stamp of the scrubber that the timeline was built with.
	secrets uint64
	// copied has the requests that the session took over from the one that it forks.
	copied map[uint64]bool
	// tree is the checkout that it runs in.
	tree policy.Worktree
	// wrote has when each thread last wrote each file, and spans when each began and ended; "" has the whole session's.
	wrote     map[threadFile]time.Time
	spans     map[string]*timeSpan
	malformed int
	status    SessionStatus
}

// timeSpan is when a session or a thread was active.
type timeSpan struct{ start, end time.Time }

func (s timeSpan) overlaps(other timeSpan) bool {
	return s.start.Before(other.end) && other.start.Before(s.end)
}

// threadFile is a file that a thread wrote.
type threadFile struct{ thread, file string }

// newTrackers returns a tracker for each session.
func newTrackers(q report.Query, sessions []*session.Session) []*sessionTracker {
	q = q.WithOwnRequests(sessions)
	policies := replay.Policies(q.History, sessions)
	trackers := make([]*sessionTracker, len(sessions))
	for i, requests := range q.History.Requests(sessions) {
		s := sessions[i]
		trackers[i] = &sessionTracker{policy: policies[s], copied: map[uint64]bool{}, tree: s.Tree()}
		own := q.OwnRequests(s)
		for b := range requests.All() {
			if _, ours := own[b.ID]; !ours {
				trackers[i].copied[b.ID] = true
			}
		}
	}
	return trackers
}

func (t *sessionTracker) update(q report.Query, s *session.Session) {
	if stamp := s.Secrets().Stamp(); stamp != t.secrets { // the timeline so far may hold what is now known to be secret
		t.tail = session.Tail{}
		t.secrets = stamp
	}
	more, restart := t.tail.Next(s)
	if more == nil {
		return
	}
	if restart {
		t.builder = timeline.NewBuilder()
		t.wrote = map[threadFile]time.Time{}
		t.spans = map[string]*timeSpan{}
		t.malformed = 0
	}
	t.builder.Add(more, t.policy, func(step *replay.Step, e *timeline.Entry) {
		if len(t.copied) > 0 && (e.Request < 0 || t.copied[t.builder.Requests.List[e.Request].ID]) {
			return
		}
		for _, thread := range [...]string{"", e.Thread} {
			span := collect.At(t.spans, thread)
			if span.start.IsZero() {
				span.start = e.Time
			}
			span.end = collect.Later(span.end, e.Time)
		}
		for _, change := range step.Written() {
			t.wrote[threadFile{e.Thread, disk.Real(disk.OS{}, change.Path)}] = e.Time
		}
	})
	t.malformed += more.Malformed
	t.status = t.summarise(q, s)
}

// inProject reports whether a file is in the session's project, and not a scratch file or a client's own.
func (t *sessionTracker) inProject(file string) bool {
	_, inRoot := disk.Rel(t.tree.Root, file)
	_, inMain := disk.Rel(t.tree.Main, file)
	return inRoot || inMain
}

func (t *sessionTracker) summarise(q report.Query, s *session.Session) SessionStatus {
	tl := &t.builder.Timeline
	status := SessionStatus{
		Session: q.Ref(s), Last: tl.End, Growth: []int{}, Loops: []explain.Loop{}, Floods: []LargeResult{}, calls: tl.Calls,
	}
	if s.Agent.LacksResults {
		status.Cost.Unpriced = 1
		status.Last = s.Updated
	}
	var lastCall *timeline.Entry
	own := map[uint64]session.TimedRequest{}
	for i := range tl.Entries {
		e := &tl.Entries[i]
		switch {
		case e.Kind == transcript.Requested:
			billed := tl.Requests.List[e.Request]
			if !t.copied[billed.ID] {
				status.Requests++
				own[billed.ID] = billed
				status.Cost.Add(cost.Of(q.Prices, billed))
			}
			if e.Thread == "" && !billed.Aside {
				status.Context = billed.Context()
				status.Growth = append(status.Growth, billed.Context())
				status.LastRequest = cost.Of(q.Prices, billed)
			}
		case e.Kind == transcript.Called:
			lastCall = e
			if e.Thread == "" && e.Cause.Waste() && e.ShownBytes > timeline.MinFlood {
				status.Floods = append(status.Floods, LargeResult{e.Call(), e.Cause, e.ShownBytes})
			}
		case e.Thread != "":
		case e.Kind == transcript.Prompted && e.Text != "":
			status.Prompt = e.Text.Clip(timeline.MaxPrompt)
		case e.Kind == transcript.Compacted:
			status.Context = 0
			status.Floods = status.Floods[:0]
		}
	}
	status.Growth = slices.Clone(status.Growth[max(len(status.Growth)-maxGrowth, 0):])
	if lastCall != nil {
		status.Call = new(lastCall.Call())
	}
	for _, found := range tl.Loops {
		last := found.Attempts[len(found.Attempts)-1]
		recent := tl.Entries[last].Turn == t.builder.Turn && tl.Calls-tl.Entries[last].Number <= maxPause
		if recent && !tl.Resolved(last) {
			status.Loops = append(status.Loops, explain.DescribeLoop(q, tl, found, own))
		}
	}
	return status
}
