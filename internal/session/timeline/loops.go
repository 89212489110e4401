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
	// Attempts has the index of each failed call among the entries.
	Attempts []int
}

func findLoops(entries []Entry) []Loop {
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
		if run == nil || !continues(&entries[run.Attempts[len(run.Attempts)-1]]) {
			run = &Loop{Kind: kind}
			open[k] = run
			runs = append(runs, run)
		} else if last := &entries[run.Attempts[len(run.Attempts)-1]]; last.Request == entries[i].Request && last.Request >= 0 {
			return // it was made before the error was seen
		}
		run.Attempts = append(run.Attempts, i)
	}
	for i := range entries {
		e := &entries[i]
		call := key{thread: e.Thread, turn: e.Turn, id: e.callHash}
		if e.Failure == nil || e.waits {
			if e.Succeeded() {
				delete(byCall, call)
			}
			continue
		}
		extend(byCall, call, i, Unchanged, func(last *Entry) bool { return loops.SameError(last.Failure, e.Failure) })
		gist := key{thread: e.Thread, turn: e.Turn, id: e.Failure.KeyLineHash}
		if e.Action == tool.Write { // the client's words are the same for any file
			gist.subject = e.file
		}
		if e.Failure.KeyLineHash != 0 {
			extend(byError, gist, i, Varied, func(last *Entry) bool { return e.Number-last.Number <= maxGap })
		}
	}
	// A failure that is in several runs goes to the longest.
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
		if run.Kind == Unchanged && slices.ContainsFunc(entries[first:last], func(e Entry) bool { return e.EditsFiles }) {
			run.Kind = Edited
		}
		found = append(found, *run)
	}
	slices.SortFunc(found, func(a, b Loop) int { return a.Attempts[0] - b.Attempts[0] })
	return found
}

// Requests returns the indexes of the requests that the loop's thread made between its first attempt and its last.
func (l Loop) Requests(entries []Entry) []int {
	var requests []int
	first := l.Attempts[0]
	for _, e := range entries[first:l.Attempts[len(l.Attempts)-1]] {
		if e.Kind == transcript.Requested && e.Thread == entries[first].Thread {
			requests = append(requests, e.Request)
		}
	}
	return requests
}
