package instructions

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"enforce/internal/pattern"
	"enforce/internal/vcs"
)

// Duplicate is a rule that its agents are also given, with the same meaning, in another place.
type Duplicate struct {
	*Rule
	Of *Rule
	// KeepReason says why it cannot be removed even so; "" if it can.
	KeepReason string
}

// Duplicates finds the rules that are known to mean what another does. Equal words are not enough for that.
func (s *Set) Duplicates(ctx context.Context) []Duplicate {
	groups := s.sameWords()
	if len(groups) == 0 {
		return nil
	}
	personal := s.personalFiles(ctx)
	preceding := precedingTexts(s.Rules())
	var found []Duplicate
	for _, group := range groups {
		// The copy that reaches the most readers is the one to keep.
		slices.SortStableFunc(group, func(a, b *Rule) int { return audienceScore(b.Source, personal) - audienceScore(a.Source, personal) })
		var kept []*Rule
		for _, r := range group {
			var d Duplicate
			for _, first := range kept {
				if !sameMeaning(first, r, preceding) {
					continue
				}
				if why := keepReason(r, first, personal); d.Rule == nil || why == "" && d.KeepReason != "" {
					d = Duplicate{r, first, why}
				}
			}
			if d.Rule != nil {
				found = append(found, d)
			}
			if d.Rule == nil || d.KeepReason != "" {
				kept = append(kept, r)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Duplicate) int { return a.compare(b.Place) })
	s.keepUnsafeRemovals(found)
	return found
}

// sameWords groups the plain rules that differ only in bold type, a first capital and a full stop.
func (s *Set) sameWords() [][]*Rule {
	var groups [][]*Rule
	places := map[string]int{}
	for _, r := range s.Rules() {
		key := strings.TrimRight(bold().ReplaceAllString(r.Text, "$1"), ".! ")
		if !r.plain || !strings.Contains(key, " ") {
			continue
		}
		_, size := utf8.DecodeRuneInString(key)
		key = strings.ToLower(key[:size]) + key[size:]
		if _, ok := places[key]; !ok {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], r)
	}
	return slices.DeleteFunc(groups, func(group []*Rule) bool { return len(group) == 1 })
}

// bold leaves out the stars of a glob.
var bold = pattern.Lazy(`\*\*(\w[\w ']*)\*\*`)

// personalFiles returns the paths of the files that teammates do not have.
func (s *Set) personalFiles(ctx context.Context) map[string]bool {
	var paths []string
	for _, f := range s.Files {
		if f.Unread == "" {
			paths = append(paths, f.Path)
		}
	}
	ignored := vcs.Ignored(ctx, s.Root, paths)
	personal := map[string]bool{}
	for more := true; more; {
		more = false
		for _, f := range s.Files {
			// What only such a file imports reaches no one else either.
			shared := slices.ContainsFunc(f.Readers, func(r Reader) bool { return !personal[r.Via] })
			if !personal[f.Path] && (!shared || ignored[f.Path] || strings.Contains(path.Base(f.Path), ".local.")) {
				personal[f.Path] = true
				more = true
			}
		}
	}
	return personal
}

// audienceScore scores how many readers a file has. Being loaded in every session counts most, after being shared with the team.
func audienceScore(f *File, personal map[string]bool) int {
	n := 0
	for _, r := range f.Readers {
		n++
		if r.Scope == "" {
			n += 100
		}
	}
	if personal[f.Path] {
		n -= 1 << 20
	}
	return n
}

// keepReason returns why a rule may not be removed in favour of its first copy, or "".
func keepReason(r, first *Rule, personal map[string]bool) string {
	from, to := r.Source, first.Source
	switch {
	case r.Text != first.Text:
		return "it is not written exactly the same"
	case r.mayIntroduce:
		return dependedOn
	case from.recoded:
		return "its file is not UTF-8 with line feeds"
	case from == to:
		return ""
	case personal[to.Path]:
		return "the other copy is not shared with the team"
	}
	if a, ok := from.truncatingAgent(to.Bytes); ok {
		return a.Name + " may not load the other copy"
	}
	return ""
}
