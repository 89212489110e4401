package activity

import (
	"cmp"
	"slices"

	"enforce/internal/collect"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
)

// SessionFiles is what a session was asked, and where in its checkout it worked.
type SessionFiles struct {
	Session report.SessionRef
	Request privacy.Text
	// Files has those that it edited first, then those that it read most.
	Files []FileUse
}

// FileUse is a file, from the root, with how often a session used it.
type FileUse struct {
	Path         privacy.Text
	Edits, Reads int
}

// FilesOf follows a session and its subagents through the files of its checkout.
func FilesOf(q report.Query, s *session.Session) SessionFiles {
	files := map[string]*FileUse{}
	visit := func(path string) *FileUse {
		rel := s.PathInCheckout(path)
		if rel == "" {
			return &FileUse{}
		}
		v := collect.At(files, rel)
		v.Path = s.Secrets().Scrub(rel)
		return v
	}
	tl := timeline.Build(s, replay.PolicyOf(q.History, s), func(step *replay.Step, _ *timeline.Entry) {
		for _, change := range step.Written() {
			visit(cmp.Or(change.MovedTo, change.Path)).Edits++
		}
		for _, part := range step.FilesShown() {
			if part.IsPlainRead() {
				visit(part.Path).Reads++
			}
		}
	})
	f := SessionFiles{Session: q.Ref(s), Files: collect.Sorted(files, func(a, b *FileUse) int {
		return cmp.Or(b.Edits-a.Edits, b.Reads-a.Reads, cmp.Compare(a.Path, b.Path))
	})}
	if prompts := tl.Prompts(); len(prompts) > 0 {
		first := slices.IndexFunc(prompts, func(prompt privacy.Text) bool { return len(prompt) >= timeline.MinTaskLength })
		f.Request = prompts[max(first, 0)].Clip(timeline.MaxPrompt)
	}
	return f
}
