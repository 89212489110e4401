package policy

import (
	"slices"
	"strings"

	"enforce/internal/disk"
)

// Location is a path, both as it was written and as it resolves.
type Location struct {
	Written, Real string
	written, real spot
}

// spot is a path's place in a checkout and under the home folder; "" where it has none.
type spot struct {
	policy  string
	rel     string
	homeRel string
	outside string // the path less its first slash, if it is in no checkout
	root    bool   // the path is the checkout itself
	fold    bool
}

// Locate places an absolute path, which need not exist.
func (p *Project) Locate(path string) Location {
	l := Location{Written: disk.Clean(path), Real: disk.Real(p.files, path)}
	l.real = p.spot(l.Real)
	// After a symlink, ".." leads elsewhere than it seems to.
	l.written = l.real
	if l.Written != l.Real && !strings.Contains(path, "/..") {
		l.written = p.spot(l.Written)
	}
	return l
}

// LocateWithoutDisk is [Project.Locate] without asking the disk: it takes the path for one with no links, in this checkout if any.
func (p *Project) LocateWithoutDisk(path string) Location {
	path = disk.Clean(path)
	s, _ := p.plainSpot(path)
	return Location{path, path, s, s}
}

// plainSpot also returns the path as it is spelled under Root.
func (p *Project) plainSpot(path string) (spot, string) {
	if rel, ok := disk.Rel(p.alias, path); ok {
		path = disk.Clean(p.Root + "/" + rel)
	}
	s := spot{policy: p.Policy, fold: disk.FoldsCase(path)}
	for _, home := range [...]string{p.realHome, p.User.Home} {
		if rel, ok := disk.Rel(home, path); ok {
			s.homeRel = rel
		}
	}
	if rel, inside := disk.Rel(p.Root, path); inside {
		s.rel, s.root = rel, rel == ""
	} else {
		s.outside = strings.TrimPrefix(path, "/")
	}
	return s, path
}

func (p *Project) spot(path string) spot {
	s, path := p.plainSpot(path)
	inside := s.root || s.rel != ""
	if inside && !strings.Contains(s.rel, "/") {
		return s
	}
	// Another checkout of this project is judged by its own root. So is a
	// repository with a policy when the agent was started in a folder above it.
	if dir := disk.ParentWithinLimit(path); dir != p.lastDir || dir == "" {
		p.lastDir, p.lastTree = dir, FindWorktree(p.files, dir, p.realHome)
	}
	tree := p.lastTree
	if tree.Root != p.Root && (tree.Main == p.Main || inside && p.Policy == "" && tree.Policy != "") {
		s.rel, _ = disk.Rel(tree.Root, path)
		s.policy, s.outside = tree.Policy, ""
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
	for _, s := range [...]*spot{&l.written, &l.real} {
		if s.rel != "" || s.root {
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

func (s spot) match(rules Rules, leaveOut func(Rule) bool) (hit Rule, ok bool) {
	for _, q := range [...]Query{{Path: s.rel, FoldCase: s.fold}, {Path: s.homeRel, Home: true, FoldCase: s.fold}} {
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
