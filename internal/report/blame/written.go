package blame

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/collect"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/policy"
)

// WrittenFile is a file that agents wrote, in any of its project's checkouts.
type WrittenFile struct {
	// ID tells it from every other, even where their scrubbed names are the same.
	ID uint64 `json:"id"`
	// Project is "" for a file that lies in none, and Path is then whole.
	Project  privacy.Text `json:"project"`
	Path     privacy.Text `json:"path"`
	Writes   int          `json:"writes"`
	Sessions int          `json:"sessions"`
	Last     time.Time    `json:"last"`
	// Deleted means that the latest write removed it.
	Deleted bool `json:"deleted,omitempty"`

	// tree is the checkout of the latest write, and rel the file's name there.
	tree   policy.Worktree
	rel    string
	writes []sessionWrite
	// secrets is its project's scrubber, or outside any, its first writer's.
	secrets *privacy.Scrubber
}

// WrittenFiles lists the files that agents wrote, by project and path. Those outside any project come last.
type WrittenFiles struct {
	Files []WrittenFile `json:"files"`
	report.Footer

	writes []sessionWrite
}

// ListWritten finds every file that the sessions wrote.
func ListWritten(q report.Query) WrittenFiles {
	sessions := q.Sessions()
	w := WrittenFiles{writes: gatherWrites(q, sessions), Footer: report.NewFooter(report.NextIfEmpty(q), sessions...)}
	files := map[string]*WrittenFile{}
	folders := map[string]resolvedFolder{}
	note := func(d sessionWrite, name string, deleted bool) {
		at, known := folders[path.Dir(name)]
		if !known {
			at = resolveFolder(q, path.Dir(name))
			folders[path.Dir(name)] = at
		}
		file := disk.Abs(at.real, path.Base(name))
		tree := at.tree
		inProject := at.inCheckout
		if _, inside := disk.Rel(d.session.Tree().Root, at.real); inside && !inProject {
			tree = d.session.Tree()
			inProject = true
		}
		rel, _ := disk.Rel(tree.Root, file)
		key := tree.Main + "\x00" + rel
		// A removal alone makes no file an agent's, and may have been a folder's.
		if deleted && files[key] == nil {
			return
		}
		f := collect.At(files, key)
		f.Writes++
		if f.Writes == 1 {
			shown := q.History.User.Short(file)
			f.ID = xxhash.Sum64String(key)
			f.secrets = d.session.Secrets()
			if inProject { // which need not be the writer's
				shown = f.secrets.Scrub(rel).String()
				f.Project = q.ProjectName(tree)
				f.secrets = q.History.Secrets.Of(tree)
			}
			f.Path = shownPath(f.secrets.Scrub(shown))
		}
		f.Last = time.UnixMilli(d.UnixMilli)
		f.Deleted = deleted
		f.tree = tree
		f.rel = rel
		f.writes = append(f.writes, d)
	}
	for _, d := range w.writes {
		note(d, d.path, d.Deleted || d.movedTo != "")
		if d.movedTo != "" {
			note(d, disk.Clean(d.movedTo), false)
		}
	}
	for _, f := range files {
		writers := map[string]bool{}
		for _, d := range f.writes {
			writers[d.session.Key()] = true
		}
		f.Sessions = len(writers)
	}
	w.Files = collect.Sorted(files, func(a, b *WrittenFile) int {
		return cmp.Or(collect.FalseFirst(a.Project == "", b.Project == ""), cmp.Compare(a.Project, b.Project), cmp.Compare(a.Path, b.Path))
	})
	if slices.ContainsFunc(w.Files, func(f WrittenFile) bool { return !f.Deleted }) {
		w.Next = "see which session wrote a line with `enforce blame PATH:LINE`"
	}
	return w
}

// shownPath keeps all of any path that a system takes, since the file's own name comes last.
// A name whose white space would not be seen is quoted.
func shownPath(file privacy.Text) privacy.Text {
	names := file.Clip(4096).Split("/")
	for i, name := range names {
		if name != name.Line(len(name)) {
			names[i] = privacy.Sprintf("%q", name)
		}
	}
	return privacy.Join(names, "/")
}

// resolvedFolder is where a logged folder really is.
type resolvedFolder struct {
	real string
	tree policy.Worktree
	// inCheckout is false if nothing on disk marks a project around it, and the tree is then the folder itself.
	inCheckout bool
}

func resolveFolder(q report.Query, dir string) resolvedFolder {
	f := resolvedFolder{real: disk.Real(disk.OS{}, dir), tree: q.History.Tree(dir)}
	f.inCheckout = f.tree.Policy != "" || f.tree.Root != f.tree.Main || disk.Exists(disk.OS{}, f.tree.Root+"/.git")
	return f
}
