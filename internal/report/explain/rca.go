package explain

import (
	"cmp"
	"fmt"
	"slices"

	"enforce/internal/collect"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/report"
	"enforce/internal/report/spend"
	"enforce/internal/session/cost"
	"enforce/internal/session/timeline"
	"enforce/internal/transcript"
)

// Loop is an error that came again and again.
type Loop struct {
	Kind     privacy.Text  `json:"kind"`
	Attempts int           `json:"attempts"`
	First    timeline.Call `json:"first"`
	Last     timeline.Call `json:"last"`
	// Requests were made from the first failure to the last, and cost this much.
	Requests int         `json:"requests"`
	Cost     cost.Amount `json:"cost_usd"`
	Resolved bool        `json:"resolved"`
}

// The kinds of incident, from the gravest.
const (
	RetryLoop     = "retry loop"
	Unresolved    = "unresolved failure"
	HiddenFailure = timeline.HiddenFailure
	Reverted      = "reverted edits"
	Recovered     = "minor failures"
	NoIncident    = "none"
	Unknown       = timeline.Unknown
)

// RCA is what went wrong in a session.
type RCA struct {
	Session  report.SessionRef `json:"session"`
	Incident privacy.Text      `json:"incident"`
	Summary  privacy.Text      `json:"summary"`
	Calls    int               `json:"calls"`
	// Failures leaves out the Hidden ones.
	Failures     int            `json:"failures"`
	Denials      int            `json:"denials"`
	FirstFailure *timeline.Call `json:"first_failure"`
	// Before has the three calls that led up to it, and Asked the prompt.
	Before  []timeline.Call `json:"calls_before"`
	Asked   privacy.Text    `json:"asked"`
	Loops   []Loop          `json:"loops"`
	Reverts []Revert        `json:"reverted_edits"`
	Hidden  []timeline.Call `json:"hidden_failures"`
	// Unresolved has the tests and builds that failed when last run.
	Unresolved []timeline.Call `json:"unresolved"`
	// Recovery is a prompt for a fresh session.
	Recovery privacy.Text `json:"recovery_prompt"`
	report.Footer
}

// NewRCA finds the root cause of a session's trouble.
func NewRCA(q report.Query, s *history.Session) RCA {
	r, _ := rcaAndTimeline(q, s, replay.PolicyOf(q.History, s), q.OwnRequests(s))
	return r
}

// RCAAndReceipt is [NewRCA] and [NewReceipt] from one reading of the log.
func RCAAndReceipt(q report.Query, s *history.Session) (RCA, spend.Receipt) {
	p := replay.PolicyOf(q.History, s)
	own := q.OwnRequests(s)
	r, st := rcaAndTimeline(q, s, p, own)
	return r, spend.ReceiptFrom(q, s, p, own, false, func() *timeline.Timeline {
		if st == nil {
			return timeline.Build(s, p, nil)
		}
		return st
	})
}

// rcaAndTimeline also returns the story, unless the report came from the cache.
func rcaAndTimeline(q report.Query, s *history.Session, p *replay.Policy, own map[uint64]history.Billed) (_ RCA, st *timeline.Timeline) {
	r := report.CacheIfLarge(q, "rca", s, fmt.Sprint(p.Stamp, len(own)), func(s *history.Session) RCA {
		var edits revertFinder
		st = timeline.Build(s, p, edits.watch)
		r := RCA{Session: q.Ref(s), Calls: st.Calls, Reverts: edits.reverts}
		r.addFailures(st)
		for _, l := range st.Loops {
			r.Loops = append(r.Loops, DescribeLoop(q, st, l, own))
		}
		r.setIncident()
		r.Recovery = r.recoveryPrompt(st.Prompts(), edits.files)
		return r
	})
	r.Before = collect.NonNil(r.Before)
	r.Loops = collect.NonNil(r.Loops)
	r.Reverts = collect.NonNil(r.Reverts)
	r.Hidden = collect.NonNil(r.Hidden)
	r.Unresolved = collect.NonNil(r.Unresolved)
	r.Footer = report.NewFooter("see where its money went with `enforce receipt "+s.Short+"`", s)
	if len(r.Unresolved) > 0 || r.hasOpenLoop() {
		r.Next = "start a fresh session with the prompt from `enforce rca " + s.Short + " --prompt`"
	}
	return r, st
}

// DescribeLoop describes one, at the cost of those of its requests that are the session's own.
func DescribeLoop(q report.Query, st *timeline.Timeline, l timeline.Loop, own map[uint64]history.Billed) Loop {
	first := l.Attempts[0]
	last := l.Attempts[len(l.Attempts)-1]
	found := Loop{Kind: l.Kind, Attempts: len(l.Attempts), First: st.Entries[first].Call(), Last: st.Entries[last].Call(), Resolved: st.Resolved(last)}
	for _, i := range l.Requests(st.Entries) {
		if b, ok := own[st.Bill.Requests[i].ID]; ok {
			found.Requests++
			found.Cost.Add(cost.Of(q.Prices, b))
		}
	}
	return found
}

func (r *RCA) addFailures(st *timeline.Timeline) {
	asked := map[string]privacy.Text{}
	recent := map[string][]timeline.Call{}
	lastRun := map[privacy.Text]int{}
	for i := range st.Entries {
		b := &st.Entries[i]
		if b.Kind == transcript.Prompted && (len(b.Text) >= timeline.MinRequest || asked[b.Thread] == "") {
			asked[b.Thread] = b.Text
		}
		if b.Kind != transcript.Called {
			continue
		}
		switch {
		case b.FailedSilently():
			r.Hidden = append(r.Hidden, b.Call())
		case b.Failure != nil:
			r.Failures++
		case b.Outcome == transcript.Denied:
			r.Denials++
		}
		if b.IsRunner && b.Failure != nil {
			lastRun[b.CommandName] = i
		}
		if c := b.Call(); r.FirstFailure == nil && b.Failure != nil {
			r.FirstFailure = &c
			r.Before = recent[b.Thread]
			r.Asked = cmp.Or(asked[b.Thread], asked[""]).Clip(timeline.MaxPrompt)
		} else if before := recent[b.Thread]; r.FirstFailure == nil {
			recent[b.Thread] = append(before[max(len(before)-2, 0):], c)
		}
	}
	for _, i := range lastRun {
		if !st.Resolved(i) {
			r.Unresolved = append(r.Unresolved, st.Entries[i].Call())
		}
	}
	slices.SortFunc(r.Unresolved, func(a, b timeline.Call) int { return a.Number - b.Number })
}

func (r *RCA) hasOpenLoop() bool {
	return slices.ContainsFunc(r.Loops, func(l Loop) bool { return !l.Resolved })
}

func (r *RCA) setIncident() {
	switch {
	case len(r.Loops) > 0 && len(r.Unresolved) == 0, r.hasOpenLoop():
		l := slices.MaxFunc(r.Loops, func(a, b Loop) int {
			return cmp.Or(collect.Rank(b.Resolved)-collect.Rank(a.Resolved), a.Attempts-b.Attempts)
		})
		r.Incident = RetryLoop
		r.Summary = privacy.Sprintf("One error (%s) came %d times from %s: %s",
			l.Last.Kind, l.Attempts, l.Kind, l.Last.Label.CodeSpan())
	case len(r.Unresolved) > 0:
		last := r.Unresolved[len(r.Unresolved)-1]
		r.Incident = Unresolved
		r.Summary = privacy.Sprintf("%s failed when it was last run (%s).", last.Label.CodeSpan(), last.Kind)
		if last.Outcome == HiddenFailure {
			r.Incident = HiddenFailure
			r.Summary = last.Label.CodeSpan() + " failed when it was last run, though it exited 0."
		}
	case len(r.Hidden) > 0:
		r.Incident = HiddenFailure
		r.Summary = privacy.Count(len(r.Hidden), "run") + " failed behind an exit code of 0. Later runs passed."
	case len(r.Reverts) > 0:
		r.Incident = Reverted
		r.Summary = "Work was undone " + privacy.Count(len(r.Reverts), "time") + "."
	case r.Session.Bare:
		r.Incident, r.Summary = Unknown, "The log does not say how any call ended."
	case r.Failures > 0:
		r.Incident = Recovered
		r.Summary = privacy.Count(r.Failures, "call") + " failed. There was no loop, and no test or build was left failing."
	default:
		r.Incident, r.Summary = NoIncident, "No call failed."
	}
}
