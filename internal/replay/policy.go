package replay

import (
	"context"
	"fmt"
	"sync"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/prices"
	"enforce/policy"
	"enforce/policy/private"
)

// Policy is the rules and the config under which a session is replayed.
type Policy struct {
	// Defaults means that none is installed, so it is what `enforce install` would write.
	Defaults bool
	// Stamp changes when the policy does, or a private file that it knows.
	Stamp string

	root   string
	getenv func(string) string
	// files has the content of each policy file, by its path.
	files map[string]string

	learning sync.Once
	learnt   *private.Filter
}

// Policies returns today's policy for the checkout of each session. With
// exact, default rules get the exceptions for tracked source, which takes a run of git.
func Policies(ctx context.Context, h *history.History, sessions []*history.Session, exact bool) map[*history.Session]*Policy {
	var trees []policy.Tree
	index := map[policy.Tree]int{}
	for _, s := range sessions {
		if _, ok := index[s.Tree()]; !ok {
			index[s.Tree()], trees = len(trees), append(trees, s.Tree())
		}
	}
	found := make([]*Policy, len(trees))
	history.InParallel(len(trees), func(i int) { found[i] = findPolicy(ctx, h, trees[i], exact) })
	policies := map[*history.Session]*Policy{}
	for _, s := range sessions {
		policies[s] = found[index[s.Tree()]]
	}
	return policies
}

// Today is [Policies] for a report that needs no exceptions, and so never waits for git.
func Today(h *history.History, sessions []*history.Session) map[*history.Session]*Policy {
	return Policies(context.Background(), h, sessions, false)
}

func findPolicy(ctx context.Context, h *history.History, tree policy.Tree, exact bool) *Policy {
	p := &Policy{root: tree.Root, getenv: h.Getenv, files: map[string]string{}, Defaults: true}
	if p.root == "" {
		p.root = "/"
	}
	own := disk.Abs(p.root, policy.Dir)
	for _, folder := range [...][2]string{{h.User.Config, h.User.Config}, {tree.Policy, own}} {
		for _, name := range [...]string{policy.NoiseFile, policy.PrivateFile, policy.ConfigFile, prices.File} {
			if content, err := disk.ReadText(disk.OS{}, folder[0]+"/"+name, policy.MaxFileSize); err == nil && folder[0] != "" {
				p.files[folder[1]+"/"+name], p.Defaults = content, p.Defaults && name != policy.NoiseFile && name != policy.PrivateFile
			}
		}
	}
	if p.Defaults {
		p.files[own+"/"+policy.NoiseFile], p.files[own+"/"+policy.PrivateFile] = policy.DefaultUserNoise(), policy.DefaultPrivate()
		if exact && disk.Exists(disk.OS{}, p.root+"/.git") {
			noise, secrets, err := installer.Target{Root: p.root, User: h.User, Getenv: h.Getenv}.WritePolicy(ctx)
			if err == nil { // or else the rules above stand
				p.files[own+"/"+policy.NoiseFile], p.files[own+"/"+policy.PrivateFile] = noise.Rules()[0].Text, secrets.Rules()[0].Text
			}
		}
	}
	p.Stamp = fmt.Sprint(p.root, p.files, p.open(p.disk()).Config, p.privateText().Stamp())
	return p
}

// open leaves out what holds only for now: the mode, and the task, whose files are not among the policy's.
func (p *Policy) open(files *pastFiles) *policy.Project {
	project := policy.Open(files, p.root, p.getenv)
	project.Config.Mode, project.Config.ModeFrom = policy.On, ""
	return project
}

func (p *Policy) disk() *pastFiles { return &pastFiles{policy: p, shown: map[string]string{}} }

// NoPolicy is for a report that judges no paths.
func NoPolicy() *Policy { return &Policy{root: "/", getenv: func(string) string { return "" }} }

// IsPrivate reports whether today's policy for a file's checkout, or the default one, calls it private.
func IsPrivate(ctx context.Context, h *history.History, file string) bool {
	return PolicyAt(ctx, h, disk.Parent(file)).Private(file)
}

// PolicyAt returns today's policy for a folder's checkout, or the default one.
func PolicyAt(ctx context.Context, h *history.History, dir string) *Policy {
	return findPolicy(ctx, h, h.Tree(dir), false)
}

// Private reports whether the policy calls a file private.
func (p *Policy) Private(file string) bool {
	return p.open(p.disk()).NamedPrivate(file)
}
