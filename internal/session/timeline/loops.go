package timeline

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

// Loop is one error that came again and again within a turn.
type Loop struct {
	Kind privacy.Text
	// Attempts has the place of each among the beats.
	Attempts []int
}

func findLoops(beats []Entry) []Loop {
	type key struct {
		thread  string
		turn    int
		id      uint64
		subject privacy.Text
	}
	var runs []*Loop
	byCall := map[key]*Loop{}
	byError := map[key]*Loop{}
	extend := func(open map[key]*Loop, k key, i int, kind privacy.Text, continues func(last *Entry) bool) {
		run := open[k]
		if run == nil || !continues(&beats[run.Attempts[len(run.Attempts)-1]]) {
			run = &Loop{Kind: kind}
			open[k] = run
			runs = append(runs, run)
		} else if last := &beats[run.Attempts[len(run.Attempts)-1]]; last.Request == beats[i].Request && last.Request >= 0 {
			return // it was made before the error was seen
		}
		run.Attempts = append(run.Attempts, i)
	}
	for i := range beats {
		b := &beats[i]
		call := key{thread: b.Thread, turn: b.Turn, id: b.callHash}
		if b.Failure == nil || b.waits {
			if b.Succeeded() {
				delete(byCall, call)
			}
			continue
		}
		extend(byCall, call, i, Unchanged, func(last *Entry) bool { return loops.SameError(last.Failure, b.Failure) })
		gist := key{thread: b.Thread, turn: b.Turn, id: b.Failure.Gist}
		if b.Action == tool.Write { // the client's words are the same for any file
			gist.subject = b.file
		}
		if b.Failure.Gist != 0 {
			extend(byError, gist, i, Varied, func(last *Entry) bool { return b.Number-last.Number <= maxGap })
		}
	}
	// The longest telling of each stands.
	slices.SortStableFunc(runs, func(a, b *Loop) int { return len(b.Attempts) - len(a.Attempts) })
	var found []Loop
	taken := map[int]bool{}
	for _, run := range runs {
		run.Attempts = slices.DeleteFunc(run.Attempts, func(i int) bool { return taken[i] })
		if len(run.Attempts) < minAttempts {
			continue
		}
		for _, i := range run.Attempts {
			taken[i] = true
		}
		first := run.Attempts[0]
		last := run.Attempts[len(run.Attempts)-1]
		if run.Kind == Unchanged && slices.ContainsFunc(beats[first:last], func(b Entry) bool { return b.EditsFiles }) {
			run.Kind = Edited
		}
		found = append(found, *run)
	}
	slices.SortFunc(found, func(a, b Loop) int { return a.Attempts[0] - b.Attempts[0] })
	return found
}

// Requests returns the places in the bill of those that its thread made after the first attempt, up to the last.
func (l Loop) Requests(beats []Entry) []int {
	var requests []int
	first := l.Attempts[0]
	for _, b := range beats[first:l.Attempts[len(l.Attempts)-1]] {
		if b.Kind == transcript.Requested && b.Thread == beats[first].Thread {
			requests = append(requests, b.Request)
		}
	}
	return requests
}
