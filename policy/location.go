package policy

import (
	"slices"
	"strings"

	"enforce/internal/disk"
)

// Location is a path, both as it was written and as it resolves.
type Location struct {
	Written, Real string
	written, real relativePaths
}

// relativePaths is a path's place in a checkout and under the home folder; "" where it has none.
type relativePaths struct {
	policy   string // the folder of policy files that applies
	rel      string // from the checkout's root
	homeRel  string // from the home folder
	outside  string // the path less its first slash, if it is in no checkout
	isRoot   bool   // the path is the checkout itself
	foldCase bool   // case does not matter in it
}

// Locate places an absolute path, which need not exist.
func (p *Project) Locate(path string) Location {
	l := Location{Written: disk.Clean(path), Real: disk.Real(p.files, path)}
	l.real = p.place(l.Real)
	// After a symlink, ".." leads elsewhere than it seems to.
	l.written = l.real
	if l.Written != l.Real && !strings.Contains(path, "/..") {
		l.written = p.place(l.Written)
	}
	return l
}

// LocateWithoutDisk is [Project.Locate] for a path that is taken to have no links, and to be in this checkout if in any.
func (p *Project) LocateWithoutDisk(path string) Location {
	path = disk.Clean(path)
	s, _ := p.placeInThisCheckout(path)
	return Location{path, path, s, s}
}

// placeInThisCheckout takes the path for one of this checkout, if of any. It also returns the path as it is spelled under Root.
func (p *Project) placeInThisCheckout(path string) (relativePaths, string) {
	if rel, ok := disk.Rel(p.rootAlias, path); ok {
		path = disk.Clean(p.Root + "/" + rel)
	}
	s := relativePaths{policy: p.Policy, foldCase: disk.FoldsCase(path)}
	for _, home := range [...]string{p.realHome, p.User.Home} {
		if rel, ok := disk.Rel(home, path); ok {
			s.homeRel = rel
		}
	}
	if rel, inside := disk.Rel(p.Root, path); inside {
		s.rel = rel
		s.isRoot = rel == ""
	} else {
		s.outside = strings.TrimPrefix(path, "/")
	}
	return s, path
}

func (p *Project) place(path string) relativePaths {
	s, path := p.placeInThisCheckout(path)
	inside := s.isRoot || s.rel != ""
	if inside && !strings.Contains(s.rel, "/") {
		return s
	}
	// Another checkout of this project is judged by its own root. So is a
	// repository with a policy when the agent was started in a folder above it.
	if dir := disk.ParentWithinLimit(path); dir != p.lastDir || dir == "" {
		p.lastDir, p.lastWorktree = dir, FindWorktree(p.files, dir, p.realHome)
	}
	tree := p.lastWorktree
	isOwnProject := inside && p.Policy == "" && tree.Policy != ""
	if tree.Root != p.Root && (tree.Main == p.Main || isOwnProject) {
		s.rel, _ = disk.Rel(tree.Root, path)
		s.policy = tree.Policy
		s.outside = ""
	}
	return s
}

// Inside returns the location of a file with the given name in the folder l.
// With no name it stands for a file that no rule singles out.
func (l Location) Inside(name string) Location {
	if name == "" {
		name = "\x01"
	}
	l.Written, l.Real = disk.Abs(l.Written, name), disk.Abs(l.Real, name)
	for _, s := range [...]*relativePaths{&l.written, &l.real} {
		if s.rel != "" || s.isRoot {
			s.rel = strings.TrimPrefix(s.rel+"/"+name, "/")
		}
		if s.homeRel != "" {
			s.homeRel += "/" + name
		}
		if s.outside != "" {
			s.outside += "/" + name
		}
	}
	return l
}

// Noise returns the noise rule that decides a file, which may be an exception.
// A link is judged by where it leads, so a workspace package under node_modules
// is source; one that leaves the project is judged by its name.
func (p *Project) Noise(l Location) (Rule, bool) {
	s := l.real
	if s.rel == "" {
		s = l.written
	}
	return s.match(p.WithUserNoise(p.Rules(s.policy, NoiseFile)), nil)
}

// WithUserNoise returns the noise rules in force beside a project's own, present or planned, which come last.
func (p *Project) WithUserNoise(own Rules) Rules {
	return slices.Concat(p.Rules(p.User.Config, NoiseFile), own)
}

// Noisy reports whether a file is noise.
func (p *Project) Noisy(l Location) bool {
	rule, ok := p.Noise(l)
	return ok && !rule.Exception()
}

func (s relativePaths) match(rules Rules, leaveOut func(Rule) bool) (hit Rule, ok bool) {
	for _, q := range [...]Query{{Path: s.rel, FoldCase: s.foldCase}, {Path: s.homeRel, Home: true, FoldCase: s.foldCase}} {
		if q.Path == "" || ok && !hit.Exception() {
			continue
		}
		if rule, found := rules.match(q, leaveOut); found {
			hit, ok = rule, true
		}
	}
	return hit, ok
}

// NoisyFolder reports whether what a folder holds is noise, whatever its name.
func (p *Project) NoisyFolder(folder Location) bool { return p.Noisy(folder.Inside("")) }
