// Package backtest reports what today's policy would have done to past sessions.
package backtest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"enforce/hooks/event"
	"enforce/internal/collect"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/hooklog"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// Decision is one thing that a check would have done.
type Decision struct {
	Session privacy.Text `json:"session"`
	Short   privacy.Text `json:"short_id"`
	Time    time.Time    `json:"time"`
	Check   privacy.Text `json:"check"`
	Action  privacy.Text `json:"action"`
	Call    privacy.Text `json:"call,omitempty"`
	Detail  privacy.Text `json:"detail"`
	// KeptOut is the bytes that the agent got and would not have, less what it would have been told.
	KeptOut int `json:"bytes_kept_out"`
	// Edited means that the file that would have been cut was edited later, so more of it was probably needed.
	Edited bool `json:"edited_later,omitempty"`
}

// UnjudgedCalls counts the calls that could not be judged in full, for one reason.
type UnjudgedCalls struct {
	Reason privacy.Text `json:"reason"`
	Calls  int          `json:"calls"`
}

// Report is what today's policy would have done to past sessions.
type Report struct {
	Sessions int `json:"sessions"`
	// OnDefaults counts those whose project has no policy, and so was judged by the one that would be installed.
	OnDefaults int                     `json:"sessions_on_defaults"`
	Calls      int                     `json:"calls"`
	Bytes      int                     `json:"result_bytes"`
	KeptOut    int                     `json:"bytes_kept_out"`
	Tallies    []hooklog.DecisionCount `json:"totals"`
	Decisions  []Decision              `json:"decisions"`
	// EditedLater is the part of KeptOut that is from files that were edited afterwards.
	EditedLater int             `json:"bytes_of_files_edited_later"`
	Unjudged    []UnjudgedCalls `json:"unjudged"`
	report.Footer
}

// replayResult is what the checks made of one session. The first three lists have an entry for each call.
type replayResult struct {
	Keys      []uint64
	UnixMilli []int64
	Shown     []int
	Decisions []valueAtCall[Decision]
	Unjudged  []valueAtCall[privacy.Text]
}

// valueAtCall is a value with the key and the time of the call that it is about.
type valueAtCall[T any] struct {
	Key       uint64
	UnixMilli int64
	Value     T
}

func replaySession(s *session.Session, p *replay.Policy) replayResult {
	var result replayResult
	cuts := map[string][]int{}
	replay.Hooks(s, p, func(step *replay.Step, judged replay.HookResult) {
		key := step.Key()
		when := step.Time.UnixMilli()
		if step.Kind == transcript.Called && !step.Resumed {
			result.Keys = append(result.Keys, key)
			result.UnixMilli = append(result.UnixMilli, when)
			result.Shown = append(result.Shown, step.Shown)
		} else if step.Resumed && len(result.Shown) > 0 {
			result.Shown[len(result.Shown)-1] += step.Shown
		}
		for _, change := range step.Changes {
			for _, i := range cuts[disk.Clean(change.Path)] {
				result.Decisions[i].Value.Edited = true
			}
		}
		if judged.Unjudged != "" {
			result.Unjudged = append(result.Unjudged, valueAtCall[privacy.Text]{key, when, judged.Unjudged})
		}
		for _, d := range judged.Decisions {
			v := Decision{Time: step.Time, Check: step.Quote(d.Check), Action: step.Quote(d.Action()), KeptOut: -d.Added()}
			v.Detail = step.Env.Secrets.Line(cmp.Or(d.Summary, d.Reason, d.Advice), 240)
			v.Detail = v.Detail.TrimSuffix(", saved as 0") // nothing is saved in a replay
			if step.Kind == transcript.Called {
				v.Call = step.Label()
			}
			switch {
			case d.Verdict == event.Deny, d.Output != "":
				v.KeptOut += step.Shown
			case d.Limit > 0 && step.Call.Action == tool.Read:
				v.KeptOut += step.Shown - step.Shown*len(firstLines(step.Result.Output, d.Limit))/max(len(step.Result.Output), 1)
				cuts[disk.Clean(step.Call.Path)] = append(cuts[disk.Clean(step.Call.Path)], len(result.Decisions))
			}
			result.Decisions = append(result.Decisions, valueAtCall[Decision]{key, when, v})
		}
	})
	return result
}

func firstLines(s string, n int) string {
	for i := range len(s) {
		if s[i] == '\n' {
			n--
			if n == 0 {
				return s[:i+1]
			}
		}
	}
	return s
}

// Run plays the sessions to the hooks' checks.
func Run(ctx context.Context, q report.Query) Report {
	sessions := q.Sessions()
	policies := replay.ExactPolicies(ctx, q.History, sessions)
	work := func(s *session.Session) replayResult { return replaySession(s, policies[s]) }
	r := Report{Decisions: []Decision{}}
	tallies := map[privacy.Text]*hooklog.DecisionCount{}
	unjudged := map[privacy.Text]*UnjudgedCalls{}
	calls := session.CopiedCalls{}
	for i, result := range session.Gather(q.History, "backtest", sessions, policies.Stamp, work) {
		s := sessions[i]
		before := r.Calls
		counts := func(key uint64, when int64) bool { return !calls.IsCopy(key, i) && q.Covers(when) }
		for n, key := range result.Keys {
			if counts(key, result.UnixMilli[n]) {
				r.Calls++
				r.Bytes += result.Shown[n]
			}
		}
		for _, u := range result.Unjudged {
			if counts(u.Key, u.UnixMilli) {
				reason := collect.At(unjudged, u.Value)
				reason.Reason = u.Value
				reason.Calls++
			}
		}
		for _, found := range result.Decisions {
			if counts(found.Key, found.UnixMilli) {
				v := found.Value
				v.Session, v.Short = s.ID, s.Short
				r.add(v, collect.At(tallies, v.Check+" "+v.Action))
			}
		}
		if r.Calls > before || !s.Start.Before(q.Since) {
			r.Sessions++
			if policies[s].Defaults {
				r.OnDefaults++
			}
		}
	}
	slices.SortStableFunc(r.Decisions, func(a, b Decision) int { return a.Time.Compare(b.Time) })
	r.Unjudged = collect.Sorted(unjudged, func(a, b *UnjudgedCalls) int { return b.Calls - a.Calls })
	r.Tallies = collect.Sorted(tallies, byKeptOut)
	r.Footer = report.NewFooter(report.NextIfEmpty(q), sessions...)
	switch {
	case r.Sessions == 0:
		return r
	case slices.ContainsFunc(r.Decisions, func(v Decision) bool { return v.Check == "firewall" }) && r.OnDefaults < r.Sessions:
		r.Next = "if a denial above is wrong, add an exception to the rule's file and run this again"
	case r.OnDefaults > 0:
		r.Next = "run `enforce install` in the project to have this done from now on"
	default:
		r.Next = "see what the hooks really did with `enforce digest" + report.ScopeFlag(q) + "`"
	}
	r.Notes = append(r.Notes,
		"The bytes are an upper bound: the log cannot show what the agent would have fetched instead.",
		"Files are known only as far as the log shows them, so links, "+
			"and private lines that a search printed without their file's name, are not seen.",
	)
	return r
}

func (r *Report) add(v Decision, c *hooklog.DecisionCount) {
	*c = hooklog.DecisionCount{Check: v.Check, Action: v.Action, Count: c.Count + 1, KeptOut: c.KeptOut + v.KeptOut}
	r.Decisions = append(r.Decisions, v)
	r.KeptOut += v.KeptOut
	if v.Edited {
		r.EditedLater += v.KeptOut
	}
}

func byKeptOut(a, b *hooklog.DecisionCount) int { return cmp.Or(b.KeptOut-a.KeptOut, b.Count-a.Count) }
