package report

import (
	"slices"
	"time"

	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/transcript"
	"enforce/policy"
)

const (
	// maxGrowth is how many of the latest requests a live session's growth has.
	maxGrowth = 40
	// maxPause is how many calls may follow a loop before the agent is taken to have moved on.
	maxPause = 20
)

// Live is a session as it stands.
type Live struct {
	Session Ref          `json:"session"`
	Last    time.Time    `json:"last_active"`
	Prompt  privacy.Text `json:"prompt"`
	// Call is the latest one that has ended.
	Call *Call `json:"last_call"`
	// Growth has the sizes of the main conversation's latest requests, and Context the last, or 0 after a compaction.
	Context  int   `json:"context"`
	Growth   []int `json:"context_growth"`
	Requests int   `json:"requests"`
	Cost     Cost  `json:"cost_usd"`
	// LastRequest is what the main conversation's last request cost.
	LastRequest Cost `json:"last_request_usd"`
	// Loops has those since the last prompt that are neither resolved nor left behind.
	Loops []Loop `json:"loops"`
	// Floods has the results that are waste by their size or source and are still in the main context.
	Floods []Bulk `json:"floods"`

	// Superseded means that a later session has begun in its checkout since it was last active.
	Superseded bool `json:"superseded,omitempty"`

	calls int
}

// Bulk is a large result.
type Bulk struct {
	Call
	Cause Cause `json:"cause"`
	Bytes int   `json:"bytes"`
}

// follower keeps a session's story up to date.
type follower struct {
	tail   history.Tail
	teller *teller
	policy *replay.Policy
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
	live      Live
}

type threadFile struct{ thread, file string }

// followers returns a follower for each session.
func (q Query) followers(sessions []*history.Session) []*follower {
	q = q.settle(sessions)
	policies, followers := replay.Policies(q.History, sessions), make([]*follower, len(sessions))
	for i, bill := range q.History.Bills(sessions) {
		s := sessions[i]
		followers[i] = &follower{policy: policies[s], copied: map[uint64]bool{}, tree: s.Tree()}
		own := q.own(s)
		for b := range bill.All() {
			if _, ours := own[b.ID]; !ours {
				followers[i].copied[b.ID] = true
			}
		}
	}
	return followers
}

func (f *follower) update(q Query, s *history.Session) {
	if stamp := s.Secrets().Stamp(); stamp != f.secrets { // the story so far may hold what is now known to be secret
		f.tail, f.secrets = history.Tail{}, stamp
	}
	more, restart := f.tail.Next(s)
	if more == nil {
		return
	}
	if restart {
		f.teller, f.wrote, f.spans, f.malformed = newTeller(), map[threadFile]time.Time{}, map[string]*[2]time.Time{}, 0
	}
	f.teller.follow(more, f.policy, func(step *replay.Step, b *beat) {
		if len(f.copied) > 0 && (b.request < 0 || f.copied[f.teller.bill.Requests[b.request].ID]) {
			return
		}
		for _, thread := range [...]string{"", b.thread} {
			span := entry(f.spans, thread)
			if span[0].IsZero() {
				span[0] = b.time
			}
			span[1] = latest(span[1], b.time)
		}
		for _, change := range step.Written() {
			f.wrote[threadFile{b.thread, disk.Real(disk.OS{}, change.Path)}] = b.time
		}
	})
	f.malformed += more.Malformed
	f.live = f.summarise(q, s)
}

// holds reports whether a file is in the session's project, and not a scratch file or a client's own.
func (f *follower) holds(file string) bool {
	_, inRoot := disk.Rel(f.tree.Root, file)
	_, inMain := disk.Rel(f.tree.Main, file)
	return inRoot || inMain
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (f *follower) summarise(q Query, s *history.Session) Live {
	st := &f.teller.story
	l := Live{Session: q.ref(s), Last: st.end, Growth: []int{}, Loops: []Loop{}, Floods: []Bulk{}, calls: st.calls}
	if s.Agent.Bare {
		l.Cost.Unpriced, l.Last = 1, s.Updated
	}
	var lastCall *beat
	own := map[uint64]history.Billed{}
	for i := range st.beats {
		b := &st.beats[i]
		switch {
		case b.kind == transcript.Requested:
			billed := st.bill.Requests[b.request]
			if !f.copied[billed.ID] {
				l.Requests, own[billed.ID] = l.Requests+1, billed
				l.Cost.add(q.cost(billed))
			}
			if b.thread == "" && !billed.Aside {
				l.Context, l.Growth, l.LastRequest = billed.Context(), append(l.Growth, billed.Context()), q.cost(billed)
			}
		case b.kind == transcript.Called:
			lastCall = b
			if b.thread == "" && b.cause.Waste() && b.shown > minFlood {
				l.Floods = append(l.Floods, Bulk{b.call(), b.cause, b.shown})
			}
		case b.thread != "":
		case b.kind == transcript.Prompted && b.text != "":
			l.Prompt = b.text.Clip(maxPrompt)
		case b.kind == transcript.Compacted:
			l.Context, l.Floods = 0, l.Floods[:0]
		}
	}
	l.Growth = slices.Clone(l.Growth[max(len(l.Growth)-maxGrowth, 0):])
	if lastCall != nil {
		l.Call = new(lastCall.call())
	}
	for _, found := range st.loops {
		if last := found.attempts[len(found.attempts)-1]; st.beats[last].turn == f.teller.turn && st.calls-st.beats[last].number <= maxPause && !st.resolved(last) {
			l.Loops = append(l.Loops, q.loop(st, found, own))
		}
	}
	return l
}
