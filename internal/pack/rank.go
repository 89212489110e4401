package pack

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"enforce/internal/parallel"
	"enforce/internal/text"
	"enforce/internal/vcs"
)

// RankedFile is a file and the reasons for its rank.
type RankedFile struct {
	Path  string `json:"path"`
	Lines int    `json:"lines,omitempty"`
	// EntryPoint means that a program starts in it, or that it is where a package is imported.
	EntryPoint bool `json:"entry_point,omitempty"`
	// Users counts the source files that import it or use its names, and Names has the most used.
	Users    int      `json:"used_by"`
	Names    []string `json:"names,omitempty"`
	Commits  int      `json:"recent_commits"`
	Sessions int      `json:"sessions"`
	// Words has those of the task that it matches.
	Words []string `json:"words,omitempty"`

	score float64
}

// Why gives the reasons in a few words.
func (e RankedFile) Why() string {
	var reasons []string
	for _, reason := range [...]struct {
		holds bool
		words string
	}{
		{e.EntryPoint, "entry point"},
		{e.Users > 0, "used by " + text.Count(e.Users, "file")},
		{e.Commits > 0, text.Count(e.Commits, "recent commit")},
		{e.Sessions > 0, "read in " + text.Count(e.Sessions, "session")},
		{e.Words != nil, "matches " + strings.Join(e.Words, ", ")},
	} {
		if reason.holds {
			reasons = append(reasons, reason.words)
		}
	}
	return strings.Join(reasons, ", ")
}

// Rank returns the files that bear on a task's words, the most important first.
// A file that matches none of them is left out.
func (r *Repo) Rank(ctx context.Context, task string) []RankedFile {
	r.countCommitsAndImports(ctx, "")
	words := searchTerms(task)
	strengths := r.matchStrengths(words)
	// A word that few files have says more.
	filesWithWord := make([]float64, len(words))
	for _, strength := range strengths {
		for i, s := range strength {
			filesWithWord[i] += min(s, 1)
		}
	}
	var entries []RankedFile
	for f, strength := range strengths {
		e := r.score(f)
		relevance := 0.0
		for i, s := range strength {
			if s > 0 {
				relevance += s * math.Log(1+float64(len(r.files))/max(filesWithWord[i], 1))
				e.Words = append(e.Words, words[i].word)
			}
		}
		e.score = relevance * (f.kindFactor() + e.score/12)
		if e.Words != nil && !f.generated {
			entries = append(entries, e)
		}
	}
	return sortByScore(entries)
}

// matchStrengths returns how strongly each file is about each word: by its name, its folder, and how often it says so.
func (r *Repo) matchStrengths(words []searchTerm) map[*repoFile][]float64 {
	strengths := make(map[*repoFile][]float64, len(r.files))
	for _, f := range r.files {
		if f.kind == other {
			continue
		}
		folder, name := path.Split(f.path)
		strengths[f] = make([]float64, len(words))
		for i, t := range words {
			if t.count(name, lowerASCII(name)) > 0 {
				strengths[f][i] = 4
			} else if t.count(folder, lowerASCII(folder)) > 0 || t.area != nil && t.area(f) {
				strengths[f][i] = 3
			}
		}
	}
	files := r.limitToScan(r.filesWhere(func(f *repoFile) bool { return f.kind != other && f.kind != sample }))
	parallel.For(len(files), func(n int) {
		content := r.read(files[n].path)
		lower := lowerASCII(content)
		for i, t := range words {
			if t.area == nil {
				count := float64(t.count(content, lower))
				strengths[files[n]][i] += 3 * count / (count + 3 + float64(len(content))/4000)
			}
		}
	})
	return strengths
}

// rankFolder ranks the files in a folder.
func (r *Repo) rankFolder(ctx context.Context, folder string) []RankedFile {
	r.countCommitsAndImports(ctx, folder)
	var entries []RankedFile
	for _, f := range r.files {
		if !strings.HasPrefix(f.path, folder) || f.generated {
			continue
		}
		if folder != "" || r.isWorthNaming(f) {
			entries = append(entries, r.score(f))
		}
	}
	return sortByScore(entries)
}

// isWorthNaming reports whether a file belongs in the pack of the whole repository.
func (r *Repo) isWorthNaming(f *repoFile) bool {
	switch {
	case f.kind == code, r.Reads[f.path] > 0:
		return true
	case f.kind == other, f.kind == sample:
		return false
	}
	return f.commits > 0
}

func (r *Repo) countCommitsAndImports(ctx context.Context, folder string) {
	if !r.counted {
		r.counted = true
		r.countCommits(ctx)
		r.countImports(folder)
	}
}

func (r *Repo) score(f *repoFile) RankedFile {
	e := RankedFile{Path: f.path, Lines: f.lines, EntryPoint: f.isEntryPoint, Users: f.users, Commits: f.commits, Sessions: r.Reads[f.path]}
	e.Names = slices.SortedFunc(maps.Keys(f.nameUses), func(a, b string) int { return cmp.Or(f.nameUses[b]-f.nameUses[a], cmp.Compare(a, b)) })
	e.Names = e.Names[:min(len(e.Names), 4)]
	log := func(n int) float64 { return math.Log2(1 + float64(n)) }
	e.score = log(e.Users) + log(e.Commits) + 1.5*log(e.Sessions) + log(min(e.Lines, 1500)/40)*0.75
	if e.EntryPoint {
		e.score += float64(max(7-strings.Count(f.path, "/")*3/2, 1))
	}
	e.score *= f.kindFactor()
	return e
}

// kindFactor is the factor by which a file's score is scaled for its kind.
func (f *repoFile) kindFactor() float64 {
	switch {
	case f.compiled:
		return 0.3
	case strings.HasSuffix(f.path, ".d.ts"), strings.HasPrefix(f.path, "docs/"), strings.Contains(f.path, ".config."):
		return 0.5
	case f.kind == code:
		return 1
	case f.kind == sample, text.HasAnyPrefix(strings.ToLower(path.Base(f.path)), "changelog", "history.", "news."):
		return 0.2
	}
	return 0.5
}

func sortByScore(entries []RankedFile) []RankedFile {
	slices.SortFunc(entries, func(a, b RankedFile) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.Path, b.Path)) })
	return entries
}

// Only so many commits count as recent. One that changes more files than the limit, as a reformatting does, does not count.
const (
	recentCommits  = "200"
	maxCommitFiles = 40
)

func (r *Repo) countCommits(ctx context.Context) {
	log := vcs.Git(ctx, r.Root, "", "log", "-n", recentCommits, "--no-merges", "--no-renames",
		"--relative", "--name-only", "-z", "--format=%x01")
	for commit := range strings.SplitSeq(log, "\x01") {
		names := vcs.Names(commit)
		if len(names) > maxCommitFiles {
			continue
		}
		for _, name := range names {
			if f := r.byPath[strings.TrimPrefix(name, "\n")]; f != nil {
				f.commits++
			}
		}
	}
}
