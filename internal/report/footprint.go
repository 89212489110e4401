package report

import (
	"cmp"
	"slices"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
)

// Footprint is what a session was asked, and where in its checkout it worked.
type Footprint struct {
	Session Ref
	Request privacy.Text
	// Files has those that it edited first, then those that it read most.
	Files []Visited
}

// Visited is a file, from the root, with how often a session used it.
type Visited struct {
	Path         privacy.Text
	Edits, Reads int
}

// Footprint follows a session and its subagents through the files of its checkout.
func (q Query) Footprint(s *history.Session) Footprint {
	files := map[string]*Visited{}
	visit := func(path string) *Visited {
		rel := inCheckout(s, path)
		if rel == "" {
			return &Visited{}
		}
		v := entry(files, rel)
		v.Path = s.Secrets().Scrub(rel)
		return v
	}
	st := tell(s, q.policy(s), func(step *replay.Step, _ *beat) {
		for _, change := range step.Written() {
			visit(cmp.Or(change.MovedTo, change.Path)).Edits++
		}
		for _, look := range filesShown(step) {
			if look.IsPlainRead() {
				visit(look.Path).Reads++
			}
		}
	})
	f := Footprint{Session: q.ref(s), Files: sorted(files, func(a, b *Visited) int {
		return cmp.Or(b.Edits-a.Edits, b.Reads-a.Reads, cmp.Compare(a.Path, b.Path))
	})}
	if prompts := st.prompts(); len(prompts) > 0 {
		first := slices.IndexFunc(prompts, func(prompt privacy.Text) bool { return len(prompt) >= minRequest })
		f.Request = prompts[max(first, 0)].Clip(maxPrompt)
	}
	return f
}
