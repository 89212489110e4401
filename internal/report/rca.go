package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/transcript"
)

// Call is one tool call, as reports show it.
type Call struct {
	Number   int          `json:"number"`
	Time     time.Time    `json:"time"`
	Subagent bool         `json:"subagent,omitempty"`
	Label    privacy.Text `json:"call"`
	// Outcome is ok, failed, hidden failure, rejected, denied, cancelled, unfinished or unknown.
	Outcome privacy.Text `json:"outcome"`
	Error   privacy.Text `json:"error,omitempty"`
	Kind    privacy.Text `json:"error_kind,omitempty"`
}

func (b *beat) call() Call {
	c := Call{Number: b.number, Time: b.time, Subagent: b.thread != "", Label: b.text, Outcome: b.ending()}
	if b.failure != nil {
		c.Error, c.Kind = b.failure.Line, errorKind(b)
	}
	return c
}

func (b *beat) ending() privacy.Text {
	switch {
	case b.hidden():
		return HiddenFailure
	case b.unfinished:
		return "unfinished"
	case b.noResult && b.failure == nil:
		return Unknown
	}
	return [...]privacy.Text{"ok", "failed", "rejected", "denied", "cancelled"}[b.outcome]
}

// Loop is an error that came again and again.
type Loop struct {
	Kind     privacy.Text `json:"kind"`
	Attempts int          `json:"attempts"`
	First    Call         `json:"first"`
	Last     Call         `json:"last"`
	// Requests were made from the first failure to the last, and cost this much.
	Requests int  `json:"requests"`
	Cost     Cost `json:"cost_usd"`
	Resolved bool `json:"resolved"`
}

// The kinds of incident, from the gravest.
const (
	RetryLoop     = "retry loop"
	Unresolved    = "unresolved failure"
	HiddenFailure = "hidden failure"
	Reverted      = "reverted edits"
	Recovered     = "minor failures"
	NoIncident    = "none"
	Unknown       = "unknown"
)

// RCA is what went wrong in a session.
type RCA struct {
	Session  Ref          `json:"session"`
	Incident privacy.Text `json:"incident"`
	Summary  privacy.Text `json:"summary"`
	Calls    int          `json:"calls"`
	// Failures leaves out the Hidden ones.
	Failures     int   `json:"failures"`
	Denials      int   `json:"denials"`
	FirstFailure *Call `json:"first_failure"`
	// Before has the three calls that led up to it, and Asked the prompt.
	Before  []Call       `json:"calls_before"`
	Asked   privacy.Text `json:"asked"`
	Loops   []Loop       `json:"loops"`
	Reverts []Revert     `json:"reverted_edits"`
	Hidden  []Call       `json:"hidden_failures"`
	// Unresolved has the tests and builds that failed when last run.
	Unresolved []Call `json:"unresolved"`
	// Recovery is a prompt for a fresh session.
	Recovery privacy.Text `json:"recovery_prompt"`
	Footer
}

// RCA finds the root cause of a session's trouble.
func (q Query) RCA(s *history.Session) RCA {
	r, _ := q.rca(s, q.policy(s), q.own(s))
	return r
}

// Review is [Query.RCA] and [Query.Receipt] from one reading of the log.
func (q Query) Review(s *history.Session) (RCA, Receipt) {
	p, own := q.policy(s), q.own(s)
	r, st := q.rca(s, p, own)
	return r, q.receipt(s, p, own, false, func() *story {
		if st == nil {
			return tell(s, p, nil)
		}
		return st
	})
}

// rca also returns the story, unless the report came from the cache.
func (q Query) rca(s *history.Session, p *replay.Policy, own map[uint64]history.Billed) (_ RCA, st *story) {
	r := single(q, "rca", s, fmt.Sprint(p.Stamp, len(own)), func(s *history.Session) RCA {
		var edits editLog
		st = tell(s, p, edits.watch)
		r := RCA{Session: q.ref(s), Calls: st.calls, Reverts: edits.reverts}
		r.failures(st)
		for _, l := range st.loops {
			r.Loops = append(r.Loops, q.loop(st, l, own))
		}
		r.judge()
		r.Recovery = r.recovery(st.prompts(), edits.files)
		return r
	})
	r.Before, r.Loops, r.Reverts, r.Hidden, r.Unresolved = list(r.Before), list(r.Loops), list(r.Reverts), list(r.Hidden), list(r.Unresolved)
	r.Footer = footer("see where its money went with `enforce receipt "+s.Short+"`", s)
	if len(r.Unresolved) > 0 || r.stuck() {
		r.Next = "start a fresh session with the prompt from `enforce rca " + s.Short + " --prompt`"
	}
	return r, st
}

// loop describes one, at the cost of those of its requests that are the session's own.
func (q Query) loop(st *story, l loop, own map[uint64]history.Billed) Loop {
	first, last := l.attempts[0], l.attempts[len(l.attempts)-1]
	found := Loop{Kind: l.kind, Attempts: len(l.attempts), First: st.beats[first].call(), Last: st.beats[last].call(), Resolved: st.resolved(last)}
	for _, i := range l.requests(st.beats) {
		if b, ok := own[st.bill.Requests[i].ID]; ok {
			found.Requests++
			found.Cost.add(q.cost(b))
		}
	}
	return found
}

func (r *RCA) failures(st *story) {
	asked, recent, lastRun := map[string]privacy.Text{}, map[string][]Call{}, map[privacy.Text]int{}
	for i := range st.beats {
		b := &st.beats[i]
		if b.kind == transcript.Prompted && (len(b.text) >= minRequest || asked[b.thread] == "") {
			asked[b.thread] = b.text
		}
		if b.kind != transcript.Called {
			continue
		}
		switch {
		case b.hidden():
			r.Hidden = append(r.Hidden, b.call())
		case b.failure != nil:
			r.Failures++
		case b.outcome == transcript.Denied:
			r.Denials++
		}
		if b.runner && b.failure != nil {
			lastRun[b.family] = i
		}
		if c := b.call(); r.FirstFailure == nil && b.failure != nil {
			r.FirstFailure, r.Before, r.Asked = &c, recent[b.thread], cmp.Or(asked[b.thread], asked[""]).Clip(maxPrompt)
		} else if before := recent[b.thread]; r.FirstFailure == nil {
			recent[b.thread] = append(before[max(len(before)-2, 0):], c)
		}
	}
	for _, i := range lastRun {
		if !st.resolved(i) {
			r.Unresolved = append(r.Unresolved, st.beats[i].call())
		}
	}
	slices.SortFunc(r.Unresolved, func(a, b Call) int { return a.Number - b.Number })
}

func (r *RCA) stuck() bool {
	return slices.ContainsFunc(r.Loops, func(l Loop) bool { return !l.Resolved })
}

func (r *RCA) judge() {
	switch {
	case len(r.Loops) > 0 && len(r.Unresolved) == 0, r.stuck():
		l := slices.MaxFunc(r.Loops, func(a, b Loop) int { return cmp.Or(rank(b.Resolved)-rank(a.Resolved), a.Attempts-b.Attempts) })
		r.Incident, r.Summary = RetryLoop, privacy.Sprintf("One error (%s) came %d times from %s: %s",
			l.Last.Kind, l.Attempts, l.Kind, l.Last.Label.CodeSpan())
	case len(r.Unresolved) > 0:
		last := r.Unresolved[len(r.Unresolved)-1]
		r.Incident, r.Summary = Unresolved, privacy.Sprintf("%s failed when it was last run (%s).", last.Label.CodeSpan(), last.Kind)
		if last.Outcome == HiddenFailure {
			r.Incident, r.Summary = HiddenFailure, last.Label.CodeSpan()+" failed when it was last run, though it exited 0."
		}
	case len(r.Hidden) > 0:
		r.Incident, r.Summary = HiddenFailure, privacy.Count(len(r.Hidden), "run")+" failed behind an exit code of 0. Later runs passed."
	case len(r.Reverts) > 0:
		r.Incident, r.Summary = Reverted, "Work was undone "+privacy.Count(len(r.Reverts), "time")+"."
	case r.Session.Bare:
		r.Incident, r.Summary = Unknown, "The log does not say how any call ended."
	case r.Failures > 0:
		r.Incident, r.Summary = Recovered, privacy.Count(r.Failures, "call")+" failed. There was no loop, and no test or build was left failing."
	default:
		r.Incident, r.Summary = NoIncident, "No call failed."
	}
}

func (r *RCA) recovery(prompts, files []privacy.Text) privacy.Text {
	var out []privacy.Text
	section := func(title privacy.Text, lines []privacy.Text) {
		if len(lines) > 0 {
			out = append(out, "\n"+title+"\n- "+privacy.Join(ends(lines, 12), "\n- ")+"\n")
		}
	}
	out = append(out, "You are taking over from an earlier session. What follows is from its log.\n")
	section("What the user asked for, in order:", ends(prompts, 6))
	var failing, tried []privacy.Text
	for _, c := range r.Unresolved {
		failing = append(failing, c.Label.CodeSpan()+": "+c.Error.CodeSpan())
	}
	for _, l := range r.Loops {
		line := privacy.Sprintf("%s failed %d times with %s", l.Last.Label.CodeSpan(), l.Attempts, l.Last.Error.CodeSpan())
		if l.Resolved {
			line += " (it passed later)"
		}
		tried = append(tried, line)
	}
	for _, revert := range r.Reverts {
		tried = append(tried, "an edit to "+revert.File.CodeSpan()+" was made and then undone")
	}
	names := make([]privacy.Text, len(files))
	for i, file := range files {
		names[i] = file.CodeSpan()
	}
	section("Files that it changed:", names)
	section("Still failing when last run:", failing)
	section("What did not work:", slices.Compact(tried))
	out = append(out, "\nLook at the current state first (git status, git diff). Find the cause of a failure before running it again.\n")
	if len(r.Hidden) > 0 {
		out = append(out, "A pipe hid failures from the earlier session, so read a run's output and do not trust its exit code.\n")
	}
	return privacy.Join(out, "")
}

// ends keeps at most n lines, the first and the latest, and says how many it leaves out.
func ends(lines []privacy.Text, n int) []privacy.Text {
	if len(lines) <= n {
		return lines
	}
	return slices.Concat(lines[:1], []privacy.Text{privacy.Sprintf("(%d more)", len(lines)-n+1)}, lines[len(lines)-n+2:])
}
