// Package pack works out which files of a repository matter, to the whole or to
// a task, and writes that down for an agent within a budget of tokens.
package pack

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/parallel"
	"enforce/internal/vcs"
	"enforce/policy"
)

// Repo is the files of a checkout that an agent has use for: none that is private, noise, ignored by git, a link or our own.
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
	tracked, _ := vcs.Tracked(ctx, r.Root) // there are none without git
	s := newSieve(project, tracked, len(names) > 0)
	if len(names) == 0 {
		var err error
		names, err = s.walk()
		if err != nil {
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
	parallel.For(len(names), func(i int) {
		if info, err := os.Lstat(disk.Abs(r.Root, names[i])); err == nil && info.Mode().IsRegular() && !r.isOurs(names[i]) {
			r.files[i] = &file{path: names[i], size: info.Size(), kind: kindOf(names[i])}
		}
	})
	r.files = slices.DeleteFunc(r.files, func(f *file) bool { return f == nil })
	for _, f := range r.files {
		r.byPath[f.path] = f
	}
	return r, nil
}

// isOurs reports whether a file is a shim or the skill, which enforce installs and which say nothing of the project.
func (r *Repo) isOurs(name string) bool {
	if path.Base(name) != agent.ShimFile {
		return path.Base(name) == "SKILL.md" && strings.HasSuffix(name, agents.Default().Install.ProjectSkill())
	}
	script, _ := disk.ReadText(disk.OS{}, disk.Abs(r.Root, name), maxSource) // then it is like any other file
	return agent.IsShim(script)
}

// Paths lists the files, relative to the root.
func (r *Repo) Paths() []string {
	paths := make([]string, len(r.files))
	for i, f := range r.files {
		paths[i] = f.path
	}
	return paths
}

// AllPaths lists the paths before any was left out for a rule or for being a link.
func (r *Repo) AllPaths() []string { return r.every }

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
