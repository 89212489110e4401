// Package pack works out which files of a repository matter, to the whole or to
// a task, and writes that down for an agent within a budget of tokens.
package pack

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/text"
	"enforce/internal/vcs"
	"enforce/policy"
)

// Repo is the files of a checkout that an agent has use for: none that is private, noise, ignored by git or a link.
type Repo struct {
	Root string
	// Reads, if set, says in how many sessions each file was read.
	Reads map[string]int

	sieve  *sieve
	every  []string
	files  []*file // in the order of their paths
	byPath map[string]*file
	// about describes some folders in their authors' words.
	about map[string]string
	// unscanned counts the files that were too many to read.
	unscanned int
	// weighed means that commits and imports have been counted.
	weighed bool
}

type file struct {
	path string
	size int64
	kind kind
	source
	// users counts the files that import it, tests aside, and wanted those that ask for each of its names.
	users   int
	wanted  map[string]int
	commits int
}

// Open lists a project's files. The default rules hold beneath the project's own.
func Open(ctx context.Context, project *policy.Project) (*Repo, error) {
	r := &Repo{Root: project.Root, byPath: map[string]*file{}, about: map[string]string{}}
	known := len(project.Problems) // of the configuration, which hides nothing
	names := vcs.Names(vcs.Git(ctx, r.Root, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	tracked, _ := installer.TrackedFiles(ctx, r.Root) // there are none without git
	s := newSieve(project, tracked, len(names) > 0)
	if len(names) == 0 {
		var err error
		if names, err = s.walk(); err != nil {
			return nil, fmt.Errorf("list the files of %s: %w", r.Root, err)
		}
	}
	slices.Sort(names)
	r.sieve, r.every = s, slices.Compact(names)
	names = slices.DeleteFunc(slices.Clone(r.every), s.hides)
	if len(project.Problems) > known {
		return nil, fmt.Errorf("read the policy: %w", project.Problems[known])
	}
	r.files = make([]*file, len(names))
	history.InParallel(len(names), func(i int) {
		if info, err := os.Lstat(disk.Abs(r.Root, names[i])); err == nil && info.Mode().IsRegular() {
			r.files[i] = &file{path: names[i], size: info.Size(), kind: kindOf(names[i])}
		}
	})
	r.files = slices.DeleteFunc(r.files, func(f *file) bool { return f == nil })
	for _, f := range r.files {
		r.byPath[f.path] = f
	}
	return r, nil
}

// Paths lists the files, relative to the root.
func (r *Repo) Paths() []string {
	paths := make([]string, len(r.files))
	for i, f := range r.files {
		paths[i] = f.path
	}
	return paths
}

// Every lists the paths before any was left out for a rule or for being a link.
func (r *Repo) Every() []string { return r.every }

// Hides reports whether a path, which need not exist, is private or noise.
func (r *Repo) Hides(name string) bool { return r.sieve.hides(name) }

// maxSource is the limit on a file whose content is looked at.
const maxSource = 512 << 10

// read returns the text of one of the repository's files; "" for any other, and for one that is too large or not text.
func (r *Repo) read(name string) string {
	if r.byPath[name] == nil {
		return ""
	}
	content, err := disk.ReadText(disk.OS{}, disk.Abs(r.Root, name), maxSource)
	if err != nil || strings.Contains(content, "\x00") {
		return ""
	}
	return content
}

// sieve knows which files to leave out.
type sieve struct {
	project        *policy.Project
	noise, private policy.Rules
}

// newSieve takes the tracked files, to tell a source folder named like output. Where git has not listed the files, it applies .gitignore itself.
func newSieve(project *policy.Project, tracked []string, listed bool) *sieve {
	noise := policy.DefaultNoise()
	if !listed {
		ignored, _ := disk.ReadText(disk.OS{}, disk.Abs(project.Root, ".gitignore"), policy.MaxFileSize) // there need be none
		noise += "\n" + ignored
	}
	defaults := policy.Rules{policy.NewSource("", noise)}
	defaults = append(defaults, policy.NewSource("", strings.Join(installer.Exceptions(project.Root, defaults, tracked), "\n")))
	return &sieve{
		project: project,
		noise:   slices.Concat(defaults, project.Rules(project.User.Config, policy.NoiseFile), project.Rules(project.Policy, policy.NoiseFile)),
		private: slices.Concat(policy.Rules{policy.NewSource("", policy.DefaultPrivate())}, project.Rules(project.Policy, policy.PrivateFile)),
	}
}

func (s *sieve) hides(name string) bool {
	if text.HasAnyPrefix(name, policy.Dir+"/", ".git/") || strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name) {
		return true
	}
	q, at := policy.Query{Path: name, FoldCase: disk.FoldsCase(s.project.Root)}, s.project.Assume(disk.Abs(s.project.Root, name))
	if _, noise := s.noise.Covers(q); noise || isDependency(name) {
		return true
	}
	if rule, noise := s.project.Noise(at); noise && !rule.Exception() {
		return true
	}
	_, private := s.project.Private(at)
	_, byDefault := s.private.Covers(q)
	return private || byDefault
}

// isDependency catches the manifests and type declarations of installed packages, which the rules let pass.
func isDependency(name string) bool {
	return text.ContainsAny("/"+name, "/node_modules/", "/site-packages/", "/.venv/", "/bower_components/")
}

// walk lists the files without git.
func (s *sieve) walk() ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(s.project.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case !entry.IsDir():
			names = append(names, name)
			return nil
		}
		if _, noise := s.noise.Covers(policy.Query{Path: name, Dir: true}); noise || isDependency(name+"/") || text.Listed(".git .hg .svn .jj", path.Base(name)) {
			return fs.SkipDir
		}
		return nil
	})
	return names, err
}

// Only so many commits count as recent, and none that changes more than sweep files, as an import or a reformatting does.
const (
	recentCommits = "200"
	sweep         = 40
)

func (r *Repo) countCommits(ctx context.Context) {
	log := vcs.Git(ctx, r.Root, "", "log", "-n", recentCommits, "--no-merges", "--no-renames", "--relative", "--name-only", "-z", "--format=%x01")
	for commit := range strings.SplitSeq(log, "\x01") {
		names := vcs.Names(commit)
		if len(names) > sweep {
			continue
		}
		for _, name := range names {
			if f := r.byPath[strings.TrimPrefix(name, "\n")]; f != nil {
				f.commits++
			}
		}
	}
}
