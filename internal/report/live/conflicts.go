package live

import (
	"maps"
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/history"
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
	*tracker
	thread string
	time   time.Time
	// sessionSpan is its session's span.
	sessionSpan *[2]time.Time
}

func overlap(a, b *[2]time.Time) bool { return a[0].Before(b[1]) && b[0].Before(a[1]) }

// span is when the thread could get in the way of another in its session. The
// main one outlasts them all, and mostly waits, so only its write counts.
func (w fileWriter) span() *[2]time.Time {
	if w.thread == "" {
		return &[2]time.Time{w.time, w.time}
	}
	return w.spans[w.thread]
}

// findConflicts finds the files that two sessions, or two threads of one, wrote within
// the query's span. One that began after the other had ended is only taking over.
func findConflicts(q report.Query, active []*tracker) []EditConflict {
	byFile := map[string][]fileWriter{}
	clashes := map[string]*EditConflict{}
	for _, f := range active {
		for key, when := range f.wrote {
			if !when.Before(q.Since) {
				byFile[key.file] = append(byFile[key.file], fileWriter{f, key.thread, when, f.spans[""]})
			}
		}
	}
	for file, writers := range byFile {
		names := map[privacy.Text]bool{}
		bySession := map[*tracker][]fileWriter{}
		for _, w := range writers {
			bySession[w.tracker] = append(bySession[w.tracker], w)
		}
		for _, a := range writers {
			note := func(name privacy.Text, among []fileWriter, clash func(fileWriter) bool) {
				if slices.ContainsFunc(among, func(b fileWriter) bool { return clash(b) && (a.inProject(file) || b.inProject(file)) }) {
					c := collect.At(clashes, file)
					names[name] = true
					c.Last = history.Later(c.Last, a.time)
				}
			}
			id := a.status.Session.Short
			note(id, writers, func(b fileWriter) bool { return a.tracker != b.tracker && overlap(a.sessionSpan, b.sessionSpan) })
			thread := (id + "/" + q.History.Secrets.Of(a.tree).Line(a.thread, 20)).TrimSuffix("/")
			note(thread, bySession[a.tracker], func(b fileWriter) bool { return a != b && overlap(a.span(), b.span()) })
		}
		if c := clashes[file]; c != nil {
			secrets := q.History.Secrets.Of(writers[slices.IndexFunc(writers, func(w fileWriter) bool { return w.inProject(file) })].tree)
			c.File = q.RelativePath(secrets, q.Project.Root, file)
			c.Agents = slices.Sorted(maps.Keys(names))
		}
	}
	return collect.Sorted(clashes, func(a, b *EditConflict) int { return b.Last.Compare(a.Last) })
}
