// Package explain reports what a session changed and what went wrong in it, and which problems recur across sessions.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"enforce/internal/collect"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/spend"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/session/replay"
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

// RCA is a root cause analysis: what went wrong in a session.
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
func NewRCA(q report.Query, s *session.Session) RCA {
	r, _ := rcaAndTimeline(q, s, replay.PolicyOf(q.History, s), q.OwnRequests(s))
	return r
}

// RCAAndReceipt is [NewRCA] and [spend.NewReceipt] from one reading of the log.
func RCAAndReceipt(q report.Query, s *session.Session) (RCA, spend.Receipt) {
	p := replay.PolicyOf(q.History, s)
	own := q.OwnRequests(s)
	r, tl := rcaAndTimeline(q, s, p, own)
	return r, spend.ReceiptFrom(q, s, p, own, false, func() *timeline.Timeline {
		if tl == nil {
			return timeline.Build(s, p, nil)
		}
		return tl
	})
}

// rcaAndTimeline also returns the timeline, unless the report came from the cache.
func rcaAndTimeline(
	q report.Query, s *session.Session, p *replay.Policy, own map[uint64]session.TimedRequest,
) (_ RCA, tl *timeline.Timeline) {
	r := report.CacheIfLarge(q, "rca", s, fmt.Sprint(p.Stamp, len(own)), func(s *session.Session) RCA {
		var edits revertFinder
		tl = timeline.Build(s, p, edits.watch)
		r := RCA{Session: q.Ref(s), Calls: tl.Calls, Reverts: edits.reverts}
		r.addFailures(tl)
		for _, l := range tl.Loops {
			r.Loops = append(r.Loops, DescribeLoop(q, tl, l, own))
		}
		r.setIncident()
		r.Recovery = r.recoveryPrompt(tl.Prompts(), edits.files)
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
	return r, tl
}

// DescribeLoop returns a loop as reports show it. It counts only the requests that are in own.
func DescribeLoop(q report.Query, tl *timeline.Timeline, l timeline.Loop, own map[uint64]session.TimedRequest) Loop {
	first := l.Attempts[0]
	last := l.Attempts[len(l.Attempts)-1]
	found := Loop{
		Kind: l.Kind, Attempts: len(l.Attempts), Resolved: tl.Resolved(last),
		First: tl.Entries[first].Call(), Last: tl.Entries[last].Call(),
	}
	for _, i := range l.Requests(tl.Entries) {
		if b, ok := own[tl.Requests.List[i].ID]; ok {
			found.Requests++
			found.Cost.Add(cost.Of(q.Prices, b))
		}
	}
	return found
}

func (r *RCA) addFailures(tl *timeline.Timeline) {
	asked := map[string]privacy.Text{}
	recent := map[string][]timeline.Call{}
	lastRun := map[privacy.Text]int{}
	for i := range tl.Entries {
		e := &tl.Entries[i]
		if e.Kind == transcript.Prompted && (len(e.Text) >= timeline.MinTaskLength || asked[e.Thread] == "") {
			asked[e.Thread] = e.Text
		}
		if e.Kind != transcript.Called {
			continue
		}
		switch {
		case e.FailedSilently():
			r.Hidden = append(r.Hidden, e.Call())
		case e.Failure != nil:
			r.Failures++
		case e.Outcome == transcript.Denied:
			r.Denials++
		}
		if e.IsRunner && e.Failure != nil {
			lastRun[e.CommandName] = i
		}
		if r.FirstFailure != nil {
			continue
		}
		before := recent[e.Thread]
		if e.Failure != nil {
			r.FirstFailure = new(e.Call())
			r.Before = before
			r.Asked = cmp.Or(asked[e.Thread], asked[""]).Clip(timeline.MaxPrompt)
		} else {
			recent[e.Thread] = append(before[max(len(before)-2, 0):], e.Call())
		}
	}
	for _, i := range lastRun {
		if !tl.Resolved(i) {
			r.Unresolved = append(r.Unresolved, tl.Entries[i].Call())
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
			return cmp.Or(collect.TrueFirst(a.Resolved, b.Resolved), a.Attempts-b.Attempts)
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
	case r.Session.LacksResults:
		r.Incident, r.Summary = Unknown, "The log does not say how any call ended."
	case r.Failures > 0:
		r.Incident = Recovered
		r.Summary = privacy.Count(r.Failures, "call") + " failed. There was no loop, and no test or build was left failing."
	default:
		r.Incident, r.Summary = NoIncident, "No call failed."
	}
}
