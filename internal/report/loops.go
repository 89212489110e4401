package report

import (
	"slices"

	"enforce/hooks/loops"
	"enforce/internal/privacy"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

const (
	// minAttempts is how often an error must come to be a loop.
	minAttempts = 3
	// maxGap is the most calls between two different ones that count as attempts at one thing.
	maxGap = 8
)

// The kinds of loop.
const (
	Unchanged = "the same call with no edit between"
	Edited    = "the same call after edits"
	Varied    = "different calls"
)

// loop is one error that came again and again within a turn.
type loop struct {
	kind privacy.Text
	// attempts has the place of each among the beats.
	attempts []int
}

func findLoops(beats []beat) []loop {
	type key struct {
		thread  string
		turn    int
		id      uint64
		subject privacy.Text
	}
	var runs []*loop
	byCall, byError := map[key]*loop{}, map[key]*loop{}
	extend := func(open map[key]*loop, k key, i int, kind privacy.Text, continues func(last *beat) bool) {
		run := open[k]
		if run == nil || !continues(&beats[run.attempts[len(run.attempts)-1]]) {
			run = &loop{kind: kind}
			open[k], runs = run, append(runs, run)
		} else if last := &beats[run.attempts[len(run.attempts)-1]]; last.request == beats[i].request && last.request >= 0 {
			return // it was made before the error was seen
		}
		run.attempts = append(run.attempts, i)
	}
	for i := range beats {
		b := &beats[i]
		call := key{thread: b.thread, turn: b.turn, id: b.id}
		if b.failure == nil || b.waits {
			if b.worked() {
				delete(byCall, call)
			}
			continue
		}
		extend(byCall, call, i, Unchanged, func(last *beat) bool { return loops.SameError(last.failure, b.failure) })
		gist := key{thread: b.thread, turn: b.turn, id: b.failure.Gist}
		if b.action == tool.Write { // the client's words are the same for any file
			gist.subject = b.subject
		}
		if b.failure.Gist != 0 {
			extend(byError, gist, i, Varied, func(last *beat) bool { return b.number-last.number <= maxGap })
		}
	}
	// The longest telling of each stands.
	slices.SortStableFunc(runs, func(a, b *loop) int { return len(b.attempts) - len(a.attempts) })
	var found []loop
	taken := map[int]bool{}
	for _, run := range runs {
		run.attempts = slices.DeleteFunc(run.attempts, func(i int) bool { return taken[i] })
		if len(run.attempts) < minAttempts {
			continue
		}
		for _, i := range run.attempts {
			taken[i] = true
		}
		first, last := run.attempts[0], run.attempts[len(run.attempts)-1]
		if run.kind == Unchanged && slices.ContainsFunc(beats[first:last], func(b beat) bool { return b.edits }) {
			run.kind = Edited
		}
		found = append(found, *run)
	}
	slices.SortFunc(found, func(a, b loop) int { return a.attempts[0] - b.attempts[0] })
	return found
}

// requests returns the places in the bill of those that its thread made after the first attempt, up to the last.
func (l loop) requests(beats []beat) []int {
	var requests []int
	first := l.attempts[0]
	for _, b := range beats[first:l.attempts[len(l.attempts)-1]] {
		if b.kind == transcript.Requested && b.thread == beats[first].thread {
			requests = append(requests, b.request)
		}
	}
	return requests
}
