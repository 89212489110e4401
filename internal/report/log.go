package report

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/redact"
	"enforce/internal/replay"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/state"
)

// Logged is a decision or an error of the hooks.
type Logged struct {
	Project string `json:"project"`
	state.Entry
}

// Did is the action, or what it would have been outside audit mode.
func (e Logged) Did() string {
	if e.Audit {
		return "would " + e.Action
	}
	return e.Action
}

// By is the check that decided, or the event whose hook failed.
func (e Logged) By() string {
	if e.Action == "error" {
		return e.Event
	}
	return e.Check
}

// Short is the start of the session's id.
func (e Logged) Short() string { return text.Line(e.Session[:min(8, len(e.Session))], 8) }

// What joins the subject and the detail.
func (e Logged) What() string {
	return strings.TrimPrefix(e.Subject.String()+": "+e.Detail.String(), ": ")
}

// NextAfter is the most useful step after reading some entries.
func NextAfter(entries []Logged) string {
	if len(entries) == 0 || slices.ContainsFunc(entries, func(e Logged) bool { return e.Action == "error" }) {
		return "check the hooks with `enforce status`"
	}
	return "see why a call is denied with `enforce check --command CMD`"
}

// Log is what the hooks logged, oldest first.
type Log struct {
	Entries []Logged `json:"entries"`
	// Notes say which decisions may be missing.
	Notes []string `json:"notes,omitempty"`
}

// Masker returns a function that masks in a decision the values which private files hold today, here and in the
// checkout of its session. A hook has no time for that.
func Masker(h *history.History, here string) func(*state.Entry) {
	sessions, policies := map[string]*history.Session{}, map[string]*replay.Policy{}
	for _, s := range h.Sessions {
		sessions[s.ID] = s
	}
	return func(e *state.Entry) {
		roots := []string{here}
		if s := sessions[e.Session]; s != nil && s.Tree().Root != here {
			roots = append(roots, s.Tree().Root)
		}
		for _, root := range roots {
			if policies[root] == nil {
				policies[root] = replay.PolicyAt(h, root)
			}
			e.Subject, e.Detail = privacy.Text(policies[root].Mask(e.Subject.String())), privacy.Text(policies[root].Mask(e.Detail.String()))
		}
	}
}

// ReadLog reads the state folders of some projects. It has let go of each database when it returns.
func ReadLog(user policy.User, dirs []string, patience time.Duration) (Log, error) {
	log := Log{Entries: []Logged{}}
	for _, dir := range dirs {
		// The hooks' errors are most wanted when the database cannot be read.
		decisions, err := state.Decisions(dir, patience)
		if err != nil {
			log.Notes = append(log.Notes, redact.Line(fmt.Sprintf("decisions may be missing: %s: %v", user.Short(dir), err), 1000))
		}
		faults, err := state.Faults(dir)
		if err != nil {
			return Log{Notes: log.Notes}, fmt.Errorf("read the hooks' errors: %w", err)
		}
		name := path.Base(dir)
		for _, e := range append(decisions, faults...) {
			log.Entries = append(log.Entries, Logged{name[:max(strings.LastIndexByte(name, '-'), 0)], e})
		}
	}
	slices.SortStableFunc(log.Entries, func(a, b Logged) int { return a.Time.Compare(b.Time) })
	return log, nil
}
