package session

import (
	"path"
	"sync"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/policy"
)

// Scrubbers opens each project's scrubber when it is first asked for. It is safe for concurrent use.
type Scrubbers struct {
	Getenv func(string) string
	// Environ is the environment, as [os.Environ] gives it.
	Environ []string
	// ReadOnly keeps what is learnt out of the projects' state folders.
	ReadOnly bool

	mutex  sync.Mutex
	byTree map[policy.Worktree]func() *privacy.Scrubber
	byRoot map[string]func() *privacy.Scrubber
}

// Of returns the scrubber of the project that a checkout belongs to.
func (s *Scrubbers) Of(tree policy.Worktree) *privacy.Scrubber { return s.opener(tree)() }

// Remembered returns the scrubber that a checkout's project had when it was last opened. It looks at none of the project's files.
func (s *Scrubbers) Remembered(tree policy.Worktree) *privacy.Scrubber {
	if tree.Main == "" {
		return privacy.WithoutProject()
	}
	return privacy.Remembered(policy.Open(disk.OS{}, tree.Main, s.Getenv))
}

// Forget has each scrubber opened anew when it is next asked for, so that it knows the values that were added since.
func (s *Scrubbers) Forget() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.byTree, s.byRoot = nil, nil
}

// opener leaves the opening to its caller, so that one project's walk holds up no other's.
func (s *Scrubbers) opener(tree policy.Worktree) func() *privacy.Scrubber {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byTree == nil {
		s.byTree = map[policy.Worktree]func() *privacy.Scrubber{}
		s.byRoot = map[string]func() *privacy.Scrubber{}
	}
	if s.byTree[tree] == nil {
		root := tree.Main
		if !disk.Exists(disk.OS{}, root+"/.git") && disk.Exists(disk.OS{}, tree.Root) { // a bare repository is no checkout
			root = tree.Root
		}
		if s.byRoot[root] == nil {
			s.byRoot[root] = sync.OnceValue(func() *privacy.Scrubber { return s.open(root) })
		}
		s.byTree[tree] = s.byRoot[root]
	}
	return s.byTree[tree]
}

func (s *Scrubbers) open(root string) *privacy.Scrubber {
	if root == "" {
		return privacy.WithoutProject()
	}
	gone := !disk.Exists(disk.OS{}, root) // it gets no new state folder, though an old one is read
	project := policy.Open(disk.OS{}, root, s.Getenv)
	return privacy.Open(privacy.Sources{Project: project, Files: disk.OS{}, Environ: s.Environ, ReadOnly: s.ReadOnly || gone})
}

// Secrets returns the scrubber of the session's project.
func (s *Session) Secrets() *privacy.Scrubber { return s.history.Secrets.Of(s.Tree()) }

// StateScrubbers finds the scrubber for something that the hooks stored in a state folder.
type StateScrubbers struct {
	history   *History
	here      policy.Worktree
	bySession map[string]*Session
	// byKey has the projects by the names of their state folders. It is filled when first needed.
	byKey map[string]policy.Worktree
}

// StateScrubbers returns a finder that falls back on the project of the checkout here.
func (h *History) StateScrubbers(here policy.Worktree) *StateScrubbers {
	o := &StateScrubbers{history: h, here: here, bySession: make(map[string]*Session, len(h.Sessions))}
	for _, s := range h.Sessions {
		o.bySession[s.ID.String()] = s
	}
	return o
}

// Of returns the scrubber for what was stored in a state folder. If no log tells whose that is, it goes by the session.
func (o *StateScrubbers) Of(session, stateDir string) *privacy.Scrubber {
	if tree, found := o.projectOf(stateDir); found {
		return o.history.Secrets.Of(tree)
	}
	if s := o.bySession[session]; s != nil {
		return s.Secrets()
	}
	return o.history.Secrets.Of(o.here)
}

func (o *StateScrubbers) projectOf(stateDir string) (policy.Worktree, bool) {
	key := path.Base(stateDir)
	if key == policy.Key(o.here.Main) {
		return o.here, true
	}
	if o.byKey == nil {
		o.byKey = map[string]policy.Worktree{}
		for _, s := range o.history.Sessions {
			o.byKey[policy.Key(s.Project())] = s.Tree()
		}
	}
	tree, found := o.byKey[key]
	return tree, found
}
