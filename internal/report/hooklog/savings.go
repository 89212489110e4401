package hooklog

import (
	"math"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/collect"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/session/replay"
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
	Estimate cost.Amount `json:"estimate_usd"`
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

// threadActivity is what a thread did, as far as it bears on savings.
type threadActivity struct {
	Requests    session.StoredRequests
	Compactions []int64
	Fetches     []possibleReread

	loaded []session.TimedRequest // Requests, as a list
}

// possibleReread is a call that may have got what was kept out.
type possibleReread struct {
	Began int64
	Shown int
	// Targets hashes the files that it shows and its own command line, or is anySaved.
	Targets []uint64
	Edits   bool
}

// anySaved stands for a command of our own that shows saved output.
const anySaved = 1

// activityByThread returns the activity of each thread, by the hash of its name.
func activityByThread(s *session.Session) map[uint64]threadActivity {
	threads := map[uint64]threadActivity{}
	stored := map[uint64]*session.RequestSet{}
	for step := range replay.Steps(s, replay.NoPolicy(), transcript.Outcomes) {
		thread := xxhash.Sum64String(step.Thread)
		t := threads[thread]
		switch {
		case step.Kind == transcript.Requested && !step.Request.Aside:
			collect.At(stored, thread).Add(s, step.Record)
		case step.Kind == transcript.Compacted:
			t.Compactions = append(t.Compactions, step.Time.UnixMilli())
		case step.Kind == transcript.Called && step.Ran:
			script := step.Script()
			f := possibleReread{Began: step.Began.UnixMilli(), Shown: step.Shown, Edits: len(step.Changes) > 0 || script.Edits(false)}
			if step.Call.Action == tool.Read || step.Call.Action == tool.Search {
				f.Targets = append(f.Targets, hashPath(step.Env.Secrets, step.Call.Path))
			}
			for _, part := range script.ShownFiles {
				f.Targets = append(f.Targets, hashPath(step.Env.Secrets, part.Path))
			}
			for _, part := range script.ShownPrograms {
				if c := part.Command; c.Name == "enforce" && slices.Contains(c.Args, "shield") {
					f.Targets = append(f.Targets, anySaved)
				}
			}
			if step.Call.Action == tool.Shell {
				f.Targets = append(f.Targets, xxhash.Sum64String(step.Env.Label(&step.Event).String()), xxhash.Sum64String(script.MainCommand))
			}
			t.Fetches = append(t.Fetches, f)
		}
		threads[thread] = t
	}
	for thread, requests := range stored {
		t := threads[thread]
		t.Requests = requests.Stored()
		threads[thread] = t
	}
	return threads
}

// hashPath scrubs the path, as the hooks did the one that they logged.
func hashPath(secrets *privacy.Scrubber, path string) uint64 {
	return xxhash.Sum64String(secrets.Scrub(disk.Clean(path)).String())
}

func savingsOf(q report.Query, decisions []state.LogEntry) Savings {
	total := Savings{Unlogged: len(decisions)}
	eachWithActivity(q, decisions, func(e state.LogEntry, thread threadActivity, fetched int) {
		total.Unlogged--
		if e.Action == "deny" && e.Spared == 0 {
			total.Unmeasured++
		}
		total.Spared += e.Spared
		total.Added += e.Added
		total.Fetched += fetched
		total.Estimate.Add(costOfCarrying(q, thread, e.Time.UnixMilli(), e.Spared-e.Added-fetched))
	})
	total.Net = total.Spared - total.Added - total.Fetched
	return total
}

// EachFetched gives each decision whose session has a log, with how many of the bytes that it kept out the agent got anyway.
func EachFetched(q report.Query, decisions []state.LogEntry, each func(e state.LogEntry, fetched int)) {
	eachWithActivity(q, decisions, func(e state.LogEntry, _ threadActivity, fetched int) { each(e, fetched) })
}

func eachWithActivity(q report.Query, decisions []state.LogEntry, each func(e state.LogEntry, t threadActivity, fetched int)) {
	bySession := map[string][]state.LogEntry{}
	for _, e := range decisions {
		bySession[e.Session] = append(bySession[e.Session], e)
	}
	sessions := session.Filter(q.History.Sessions, func(s *session.Session) bool { return bySession[s.ID.String()] != nil })
	for i, threads := range session.Gather(q.History, "savings", sessions, nil, activityByThread) {
		// From the latest, so that a fetch is set against the last thing that it could have been for.
		for _, e := range slices.Backward(bySession[sessions[i].ID.String()]) {
			thread := xxhash.Sum64String(e.Agent)
			t := threads[thread]
			if t.loaded == nil && len(t.Requests.List) > 0 {
				t.loaded = slices.Collect(t.Requests.All())
				threads[thread] = t
			}
			each(e, t, t.takeFetched(sessions[i].Secrets(), e))
		}
	}
}

// nextCompaction returns when what entered the context at the given time left it.
func (thread threadActivity) nextCompaction(unixMilli int64) int64 {
	if i, _ := slices.BinarySearch(thread.Compactions, unixMilli+1); i < len(thread.Compactions) {
		return thread.Compactions[i]
	}
	return math.MaxInt64
}

// takeFetched returns how much the agent went on to get of what a decision kept out, and marks that as counted.
func (thread threadActivity) takeFetched(secrets *privacy.Scrubber, e state.LogEntry) (bytes int) {
	if e.Source == "" {
		return 0
	}
	from := e.Time.UnixMilli()
	source := hashPath(secrets, e.Source.String())
	command := xxhash.Sum64String(e.Subject.String())
	end := thread.nextCompaction(from)
	edited := false
	for i := range thread.Fetches {
		f := &thread.Fetches[i]
		if f.Began <= from || f.Began >= end {
			continue
		}
		// Running a summarised command again, with nothing changed, is another way to ask for the rest.
		edited = edited || f.Edits
		asksForRest := slices.Contains(f.Targets, anySaved) || !edited && slices.Contains(f.Targets, command)
		if slices.Contains(f.Targets, source) || e.Action == "replace" && asksForRest {
			bytes += f.Shown
			f.Shown = 0
		}
	}
	return bytes
}

// costOfCarrying returns what the requests from a time to the next compaction would have paid for these bytes.
func costOfCarrying(q report.Query, thread threadActivity, from int64, bytes int) cost.Amount {
	var total cost.Amount
	first := sort.Search(len(thread.loaded), func(i int) bool { return thread.loaded[i].UnixMilli > from })
	end := thread.nextCompaction(from)
	for i, b := range thread.loaded[first:] {
		if b.UnixMilli >= end || bytes == 0 {
			break
		}
		total.Add(cost.Carrying(q.Prices, b, float64(bytes)/4, i == 0))
	}
	return total
}
