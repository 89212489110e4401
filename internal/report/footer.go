package report

import (
	"maps"
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/session"
)

// Gaps says what the logs of the covered sessions lacked when they were last read.
func Gaps(q Query) Footer { return NewFooter("", q.Sessions()...) }

// Footer ends every report.
type Footer struct {
	// Malformed counts the lines of the logs that were skipped.
	Malformed int `json:"malformed_lines"`
	// Notes say what the report lacks.
	Notes []privacy.Text `json:"notes,omitempty"`
	// Next is the most useful next step.
	Next privacy.Text `json:"next"`
}

// Caveats returns what a reader should know of a report's gaps.
func (f Footer) Caveats() []privacy.Text {
	if f.Malformed > 0 {
		return append(slices.Clone(f.Notes), "Skipped as malformed: "+privacy.Count(f.Malformed, "line")+" of the logs.")
	}
	return f.Notes
}

// NewFooter returns a footer with a next step, and with what the logs of these sessions lacked.
func NewFooter(next privacy.Text, sessions ...*session.Session) Footer {
	f := Footer{Next: next}
	withoutResults := map[privacy.Text]int{}
	for _, s := range sessions {
		f.Malformed += s.Malformed
		if s.Agent.LacksResults {
			withoutResults[s.Agent.Name]++
		}
	}
	for _, agent := range slices.Sorted(maps.Keys(withoutResults)) {
		f.Notes = append(f.Notes, "The logs of "+agent+" have no results and no tokens, so for "+
			privacy.Count(withoutResults[agent], "session")+" failures and cost are unknown, and every edit is taken to have worked.")
	}
	return f
}

// NextIfEmpty is the next step after a report that found no sessions.
func NextIfEmpty(q Query) privacy.Text {
	switch {
	case len(q.History.Sessions) == 0:
		return "run an agent first; its logs are looked for where it keeps them, going by your home folder and its own variables"
	case len(q.Agents) > 0:
		return "leave out --agent for every agent, or widen the search with --all and --since"
	case !q.All:
		return "pass --all for every project, or --since for another span"
	}
	return "pass --since for another span"
}

// ScopeFlag repeats the query's scope in a suggested command.
func ScopeFlag(q Query) privacy.Text {
	if q.All {
		return " --all"
	}
	return ""
}
