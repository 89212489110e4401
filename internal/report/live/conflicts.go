package live

import (
	"maps"
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/privacy"
	"enforce/internal/report"
)

// EditConflict is a file that agents edited while running side by side.
type EditConflict struct {
	File privacy.Text `json:"file"`
	// Agents has each as its session's short id, with its own after it for a subagent.
	Agents []privacy.Text `json:"agents"`
	Last   time.Time      `json:"last"`
}

// fileWriter is a thread that wrote a file, and when it last did.
type fileWriter struct {
	*sessionTracker
	thread string
	time   time.Time

	sessionSpan *timeSpan
}

// span is when the thread could get in the way of another in its session. The
// main one outlasts them all, and mostly waits, so only its write counts.
func (w fileWriter) span() *timeSpan {
	if w.thread == "" {
		return &timeSpan{w.time, w.time}
	}
	return w.spans[w.thread]
}

// findConflicts finds the files that two sessions, or two threads of one, wrote within
// the query's span. One that began after the other had ended is only taking over.
func findConflicts(q report.Query, active []*sessionTracker) []EditConflict {
	byFile := map[string][]fileWriter{}
	conflicts := map[string]*EditConflict{}
	for _, t := range active {
		for key, when := range t.wrote {
			if !when.Before(q.Since) {
				byFile[key.file] = append(byFile[key.file], fileWriter{t, key.thread, when, t.spans[""]})
			}
		}
	}
	for file, writers := range byFile {
		names := map[privacy.Text]bool{}
		bySession := map[*sessionTracker][]fileWriter{}
		for _, w := range writers {
			bySession[w.sessionTracker] = append(bySession[w.sessionTracker], w)
		}
		for _, a := range writers {
			note := func(name privacy.Text, among []fileWriter, concurrent func(fileWriter) bool) {
				if slices.ContainsFunc(among, func(b fileWriter) bool { return concurrent(b) && (a.inProject(file) || b.inProject(file)) }) {
					c := collect.At(conflicts, file)
					names[name] = true
					c.Last = collect.Later(c.Last, a.time)
				}
			}
			id := a.status.Session.Short
			note(id, writers, func(b fileWriter) bool {
				return a.sessionTracker != b.sessionTracker && a.sessionSpan.overlaps(*b.sessionSpan)
			})
			thread := (id + "/" + q.History.Secrets.Of(a.tree).Line(a.thread, 20)).TrimSuffix("/")
			note(thread, bySession[a.sessionTracker], func(b fileWriter) bool { return a != b && a.span().overlaps(*b.span()) })
		}
		if c := conflicts[file]; c != nil {
			secrets := q.History.Secrets.Of(writers[slices.IndexFunc(writers, func(w fileWriter) bool { return w.inProject(file) })].tree)
			c.File = q.RelativePath(secrets, q.Project.Root, file)
			c.Agents = slices.Sorted(maps.Keys(names))
		}
	}
	return collect.Sorted(conflicts, func(a, b *EditConflict) int { return b.Last.Compare(a.Last) })
}
