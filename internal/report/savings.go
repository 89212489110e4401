package report

import (
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

// Savings is what the hooks kept out of the agents' contexts, in bytes.
type Savings struct {
	// Spared is what the client would have sent, Fetched what the agent then got
	// of it anyway, and Added what the hooks told it.
	Spared  int `json:"bytes_spared"`
	Fetched int `json:"bytes_fetched_anyway"`
	Added   int `json:"bytes_added"`
	Net     int `json:"bytes_kept_out"`
	// Estimate prices Net at four bytes to a token, for each request that would have carried it.
	Estimate Cost `json:"estimate_usd"`
	// Unmeasured counts the denials of calls whose output's size is not known.
	Unmeasured int `json:"unmeasured_denials"`
	// Unlogged counts the decisions that are left out because their session's log is missing.
	Unlogged int `json:"decisions_without_log"`
}

// Gaps says what the figures leave out.
func (s Savings) Gaps() (gaps []privacy.Text) {
	if s.Unmeasured > 0 {
		gaps = append(gaps, privacy.Count(s.Unmeasured, "denial")+" whose output was never measured")
	}
	if s.Unlogged > 0 {
		gaps = append(gaps, privacy.Count(s.Unlogged, "decision")+" in sessions whose log was not found")
	}
	return gaps
}

// trail is what a thread did, as far as it bears on savings.
type trail struct {
	Bill        history.Packed
	Compactions []int64
	Fetches     []fetch

	requests []history.Billed // the bill, unpacked
}

// fetch is a call that may have got what was kept out.
type fetch struct {
	Began int64
	Shown int
	// Of hashes the files that it shows and its own command line, or is anySaved.
	Of    []uint64
	Edits bool
}

// anySaved stands for a command of our own that shows saved output.
const anySaved = 1

// follow returns the trail of each thread, by the hash of its name.
func follow(s *history.Session) map[uint64]trail {
	trails, bills := map[uint64]trail{}, map[uint64]*history.Bill{}
	for step := range replay.Steps(s, replay.NoPolicy(), transcript.Outcomes) {
		thread := xxhash.Sum64String(step.Thread)
		t := trails[thread]
		switch {
		case step.Kind == transcript.Requested && !step.Request.Aside:
			entry(bills, thread).Add(s, step.Record)
		case step.Kind == transcript.Compacted:
			t.Compactions = append(t.Compactions, step.Time.UnixMilli())
		case step.Kind == transcript.Called && step.Ran:
			script := step.Script()
			f := fetch{Began: step.Began.UnixMilli(), Shown: step.Shown, Edits: len(step.Changes) > 0 || script.Edits(false)}
			if step.Call.Action == tool.Read || step.Call.Action == tool.Search {
				f.Of = append(f.Of, hashPath(step.Env.Secrets, step.Call.Path))
			}
			for _, look := range script.ShownFiles {
				f.Of = append(f.Of, hashPath(step.Env.Secrets, look.Path))
			}
			for _, look := range script.ShownPrograms {
				if c := look.Command; c.Name == "enforce" && slices.Contains(c.Args, "shield") {
					f.Of = append(f.Of, anySaved)
				}
			}
			if step.Call.Action == tool.Shell {
				f.Of = append(f.Of, xxhash.Sum64String(step.Env.Label(&step.Event).String()), xxhash.Sum64String(script.MainCommand))
			}
			t.Fetches = append(t.Fetches, f)
		}
		trails[thread] = t
	}
	for thread, bill := range bills {
		t := trails[thread]
		t.Bill = bill.Pack()
		trails[thread] = t
	}
	return trails
}

// hashPath scrubs the path, as the hooks did the one that they logged.
func hashPath(secrets *privacy.Scrubber, path string) uint64 {
	return xxhash.Sum64String(secrets.Scrub(disk.Clean(path)).String())
}

func (q Query) savings(decisions []state.Entry) Savings {
	total := Savings{Unlogged: len(decisions)}
	q.aftermath(decisions, func(e state.Entry, t trail, fetched int) {
		total.Unlogged--
		if e.Action == "deny" && e.Spared == 0 {
			total.Unmeasured++
		}
		total.Spared, total.Added, total.Fetched = total.Spared+e.Spared, total.Added+e.Added, total.Fetched+fetched
		total.Estimate.add(q.carrying(t, e.Time.UnixMilli(), e.Spared-e.Added-fetched))
	})
	total.Net = total.Spared - total.Added - total.Fetched
	return total
}

// Fetches gives each decision whose session has a log, with how many of the bytes that it kept out the agent got anyway.
func (q Query) Fetches(decisions []state.Entry, each func(e state.Entry, fetched int)) {
	q.aftermath(decisions, func(e state.Entry, _ trail, fetched int) { each(e, fetched) })
}

func (q Query) aftermath(decisions []state.Entry, each func(e state.Entry, t trail, fetched int)) {
	bySession := map[string][]state.Entry{}
	for _, e := range decisions {
		bySession[e.Session] = append(bySession[e.Session], e)
	}
	sessions := history.Filter(q.History.Sessions, func(s *history.Session) bool { return bySession[s.ID.String()] != nil })
	for i, trails := range history.Gather(q.History, "savings", sessions, nil, follow) {
		// From the latest, so that a fetch is set against the last thing that it could have been for.
		for _, e := range slices.Backward(bySession[sessions[i].ID.String()]) {
			thread := xxhash.Sum64String(e.Agent)
			t := trails[thread]
			if t.requests == nil && t.Bill.Count > 0 {
				t.requests = slices.Collect(t.Bill.All())
				trails[thread] = t
			}
			each(e, t, t.fetched(sessions[i].Secrets(), e))
		}
	}
}

// end returns when what entered the context at the given time left it.
func (t trail) end(unixMilli int64) int64 {
	if i, _ := slices.BinarySearch(t.Compactions, unixMilli+1); i < len(t.Compactions) {
		return t.Compactions[i]
	}
	return 1 << 62
}

// fetched returns how much the agent went on to get of what a decision kept out, and marks that as counted.
func (t trail) fetched(secrets *privacy.Scrubber, e state.Entry) (bytes int) {
	if e.Source == "" {
		return 0
	}
	from, source, command := e.Time.UnixMilli(), hashPath(secrets, e.Source.String()), xxhash.Sum64String(e.Subject.String())
	end, edited := t.end(from), false
	for i := range t.Fetches {
		f := &t.Fetches[i]
		if f.Began <= from || f.Began >= end {
			continue
		}
		// Running a summarised command again, with nothing changed, is another way to ask for the rest.
		edited = edited || f.Edits
		if slices.Contains(f.Of, source) || e.Action == "replace" && (slices.Contains(f.Of, anySaved) || !edited && slices.Contains(f.Of, command)) {
			bytes, f.Shown = bytes+f.Shown, 0
		}
	}
	return bytes
}

// carrying returns what the requests from a time to the next compaction would have paid for these bytes.
func (q Query) carrying(t trail, from int64, bytes int) Cost {
	var cost Cost
	first, end := sort.Search(len(t.requests), func(i int) bool { return t.requests[i].UnixMilli > from }), t.end(from)
	for i, b := range t.requests[first:] {
		if b.UnixMilli >= end || bytes == 0 {
			break
		}
		cost.add(q.carry(b, float64(bytes)/4, i == 0))
	}
	return cost
}
