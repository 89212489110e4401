// Package hooklog reports what the hooks did: their decisions, a digest of them, and what they saved.
package hooklog

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/policy"
	"enforce/state"
)

// Decision is a decision or an error of the hooks: a [state.LogEntry] as it is shown.
type Decision struct {
	Time    time.Time    `json:"time"`
	Session privacy.Text `json:"session,omitempty"`
	Agent   privacy.Text `json:"agent,omitempty"`
	Event   privacy.Text `json:"event"`
	Check   privacy.Text `json:"check,omitempty"`
	Action  privacy.Text `json:"action"`
	Audit   bool         `json:"audit,omitempty"`
	Subject privacy.Text `json:"subject,omitempty"`
	Detail  privacy.Text `json:"detail"`
	Spared  int          `json:"spared_bytes,omitempty"`
	Added   int          `json:"added_bytes,omitempty"`
	Source  privacy.Text `json:"source,omitempty"`
}

// ShowDecision scrubs an entry again, since a value in it may have become a secret after it was stored.
func ShowDecision(secrets *privacy.Scrubber, e state.LogEntry) Decision {
	return Decision{
		Time: e.Time, Session: scrubName(e.Session), Agent: secrets.Scrub(e.Agent),
		Event: scrubName(e.Event), Check: scrubName(e.Check), Action: scrubName(e.Action), Audit: e.Audit,
		Subject: secrets.Scrub(e.Subject.String()), Detail: secrets.Scrub(e.Detail.String()),
		Spared: e.Spared, Added: e.Added, Source: secrets.Scrub(e.Source.String()),
	}
}

// scrubName scrubs a stored name that we or a client made up, and that is matched with others. No project's text is in one.
func scrubName(stored string) privacy.Text { return privacy.WithoutProject().Scrub(stored) }

// Did is the action, or what it would have been outside audit mode.
func (d Decision) Did() privacy.Text {
	if d.Audit {
		return "would " + d.Action
	}
	return d.Action
}

// By is the check that decided, or the event whose hook failed.
func (d Decision) By() privacy.Text {
	if d.Action == "error" {
		return d.Event
	}
	return d.Check
}

// Short is the start of the session's id.
func (d Decision) Short() privacy.Text { return d.Session[:min(8, len(d.Session))].Line(8) }

// What joins the subject and the detail.
func (d Decision) What() privacy.Text { return (d.Subject + ": " + d.Detail).TrimPrefix(": ") }

// ProjectDecision is a decision with the project that logged it.
type ProjectDecision struct {
	Project privacy.Text `json:"project"`
	Decision
}

// Log is what the hooks logged, oldest first.
type Log struct {
	Entries []ProjectDecision `json:"entries"`
}

// StoredEntry is an entry as a project's state folder has it.
type StoredEntry struct {
	Dir string
	state.LogEntry
}

// StoredLog is the entries of some state folders, oldest first.
type StoredLog struct {
	Entries []StoredEntry
	// Gaps say which decisions may be missing.
	Gaps []error
}

// NextAfter is the most useful step after reading some entries.
func NextAfter(entries []StoredEntry) privacy.Text {
	if len(entries) == 0 || slices.ContainsFunc(entries, func(e StoredEntry) bool { return e.Action == "error" }) {
		return "check the hooks with `enforce status`"
	}
	return "see why a call is denied with `enforce check --command CMD`"
}

// Show returns entries as they are shown, each scrubbed by the scrubber of its project.
func Show(q report.Query, entries []StoredEntry) Log {
	log := Log{Entries: []ProjectDecision{}}
	owners := q.History.StateScrubbers(q.Project)
	for _, e := range entries {
		secrets := owners.Of(e.Session, e.Dir)
		folder := path.Base(e.Dir)
		project := folder[:max(strings.LastIndexByte(folder, '-'), 0)]
		log.Entries = append(log.Entries, ProjectDecision{secrets.Scrub(project), ShowDecision(secrets, e.LogEntry)})
	}
	return log
}

// Read reads the state folders of some projects. It has closed each database when it returns.
func Read(user policy.UserFolders, dirs []string, lockTimeout time.Duration) (StoredLog, error) {
	var log StoredLog
	for _, dir := range dirs {
		// The hooks' errors are most wanted when the database cannot be read.
		decisions, err := state.Decisions(dir, lockTimeout)
		if err != nil {
			log.Gaps = append(log.Gaps, fmt.Errorf("decisions may be missing: %s: %w", user.Short(dir), err))
		}
		faults, err := state.Faults(dir)
		if err != nil {
			return StoredLog{Gaps: log.Gaps}, fmt.Errorf("read the hooks' errors: %w", err)
		}
		for _, e := range append(decisions, faults...) {
			log.Entries = append(log.Entries, StoredEntry{dir, e})
		}
	}
	slices.SortStableFunc(log.Entries, func(a, b StoredEntry) int { return a.Time.Compare(b.Time) })
	return log, nil
}
