package replay

import (
	"context"
	"fmt"
	"sync"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/parallel"
	"enforce/internal/prices"
	"enforce/internal/session"
	"enforce/policy"
)

// Policy is the rules and the config under which a session is replayed.
type Policy struct {
	// Defaults means that none is installed, so it is what `enforce install` would write.
	Defaults bool
	// Stamp changes when the policy does.
	Stamp string

	root   string
	getenv func(string) string
	// files has the content of each policy file, by its path.
	files map[string]string
}

// PolicyMap has the policy of each of some sessions.
type PolicyMap map[*session.Session]*Policy

// Stamp returns the stamp of a session's policy, as a salt for [session.Gather].
func (m PolicyMap) Stamp(s *session.Session) string { return m[s].Stamp }

// Policies returns today's policy for the checkout of each session.
func Policies(h *session.History, sessions []*session.Session) PolicyMap {
	return policies(h, sessions, func(*Policy) {})
}

// ExactPolicies is [Policies] in which default rules get the exceptions for tracked source, which takes a run of git.
func ExactPolicies(ctx context.Context, h *session.History, sessions []*session.Session) PolicyMap {
	return policies(h, sessions, func(p *Policy) {
		if !disk.Exists(disk.OS{}, p.root+"/.git") {
			return
		}
		target := installer.Target{Root: p.root, User: h.User, Getenv: h.Getenv}
		if noise, secrets, err := target.PlanPolicy(ctx); err == nil { // otherwise the plain defaults apply
			p.setRules(noise.Rules()[0].Text, secrets.Rules()[0].Text)
		}
	})
}

func policies(h *session.History, sessions []*session.Session, refineDefaults func(*Policy)) PolicyMap {
	var trees []policy.Worktree
	index := map[policy.Worktree]int{}
	for _, s := range sessions {
		if _, ok := index[s.Tree()]; !ok {
			index[s.Tree()] = len(trees)
			trees = append(trees, s.Tree())
		}
	}
	found := make([]*Policy, len(trees))
	parallel.For(len(trees), func(i int) { found[i] = findPolicy(h, trees[i], refineDefaults) })
	bySession := PolicyMap{}
	for _, s := range sessions {
		bySession[s] = found[index[s.Tree()]]
	}
	return bySession
}

func findPolicy(h *session.History, tree policy.Worktree, refineDefaults func(*Policy)) *Policy {
	p := &Policy{root: tree.Root, getenv: h.Getenv, files: map[string]string{}, Defaults: true}
	if p.root == "" {
		p.root = "/"
	}
	own := disk.Abs(p.root, policy.Dir)
	for _, folder := range [...]struct{ onDisk, inReplay string }{{h.User.Config, h.User.Config}, {tree.Policy, own}} {
		for _, name := range [...]string{policy.NoiseFile, policy.PrivateFile, policy.ConfigFile, prices.File} {
			content, err := disk.ReadText(disk.OS{}, folder.onDisk+"/"+name, policy.MaxFileSize)
			if err == nil && folder.onDisk != "" {
				p.files[folder.inReplay+"/"+name] = content
				p.Defaults = p.Defaults && name != policy.NoiseFile && name != policy.PrivateFile
			}
		}
	}
	if p.Defaults {
		p.setRules(policy.DefaultUserNoise(), policy.DefaultPrivate())
		refineDefaults(p)
	}
	p.Stamp = fmt.Sprint(p.root, p.files, p.openProject(p.newLoggedFiles()).Config)
	return p
}

func (p *Policy) setRules(noise, private string) {
	own := disk.Abs(p.root, policy.Dir)
	p.files[own+"/"+policy.NoiseFile] = noise
	p.files[own+"/"+policy.PrivateFile] = private
}

// openProject leaves out what holds only for now: the mode, and the task, whose files are not among the policy's.
func (p *Policy) openProject(files *loggedFiles) *policy.Project {
	byName := sync.OnceValue(func() *policy.Project { return policy.Open(files, p.root, p.getenv) })
	project := policy.Open(loggedFilesWithSecrets{files, byName}, p.root, p.getenv)
	project.Config.Mode = policy.On
	project.Config.ModeFrom = ""
	return project
}

func (p *Policy) newLoggedFiles() *loggedFiles {
	return &loggedFiles{policy: p, shown: map[string]string{}}
}

// NoPolicy is for a report that judges no paths.
func NoPolicy() *Policy { return &Policy{root: "/", getenv: func(string) string { return "" }} }

// PolicyAt returns today's policy for a folder's checkout, or the default one.
func PolicyAt(h *session.History, dir string) *Policy {
	return findPolicy(h, h.Tree(dir), func(*Policy) {})
}

// Private reports whether the policy calls a file private.
func (p *Policy) Private(file string) bool {
	return p.openProject(p.newLoggedFiles()).NamedPrivate(file)
}

// PolicyOf returns today's policy for a session's checkout.
func PolicyOf(h *session.History, s *session.Session) *Policy {
	return Policies(h, []*session.Session{s})[s]
}
