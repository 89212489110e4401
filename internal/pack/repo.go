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

	filter   *fileFilter
	allPaths []string
	files    []*repoFile // in the order of their paths
	byPath   map[string]*repoFile
	// descriptions describes some folders in their authors' words.
	descriptions map[string]string
	// unscanned counts the files that were too many to read.
	unscanned int
	// counted means that commits and imports have been counted.
	counted bool
}

type repoFile struct {
	path string
	size int64
	kind fileKind
	scanResult
	// users counts the files that import it, tests aside, and wanted those that ask for each of its names.
	users    int
	nameUses map[string]int
	commits  int
}

// Open lists a project's files. The default rules hold beneath the project's own.
func Open(ctx context.Context, project *policy.Project) (*Repo, error) {
	r := &Repo{Root: project.Root, byPath: map[string]*repoFile{}, descriptions: map[string]string{}}
	configProblems := len(project.Problems) // those of the configuration, which do not affect what is hidden
	names := vcs.Names(vcs.Git(ctx, r.Root, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	tracked, _ := vcs.Tracked(ctx, r.Root) // there are none without git
	s := newFileFilter(project, tracked, len(names) > 0)
	if len(names) == 0 {
		var err error
		names, err = s.walk()
		if err != nil {
			return nil, fmt.Errorf("list the files of %s: %w", r.Root, err)
		}
	}
	slices.Sort(names)
	r.filter = s
	r.allPaths = slices.Compact(names)
	names = slices.DeleteFunc(slices.Clone(r.allPaths), s.hides)
	if len(project.Problems) > configProblems {
		return nil, fmt.Errorf("read the policy: %w", project.Problems[configProblems])
	}
	r.files = make([]*repoFile, len(names))
	parallel.For(len(names), func(i int) {
		if info, err := os.Lstat(disk.Abs(r.Root, names[i])); err == nil && info.Mode().IsRegular() && !r.isOurs(names[i]) {
			r.files[i] = &repoFile{path: names[i], size: info.Size(), kind: kindOf(names[i])}
		}
	})
	r.files = slices.DeleteFunc(r.files, func(f *repoFile) bool { return f == nil })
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
func (r *Repo) AllPaths() []string { return r.allPaths }

// Hides reports whether a path, which need not exist, is private or noise.
func (r *Repo) Hides(name string) bool { return r.filter.hides(name) }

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
