// Package history finds the sessions in the agents' logs, says which project
// each belongs to, and keeps what has been worked out from them.
package session

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/parallel"
	"enforce/internal/privacy"
	"enforce/internal/transcript"
	"enforce/policy"
)

// Log is one file of a session.
type Log struct {
	transcript.Head
	Path    string
	Size    int64
	Updated time.Time
	agent   *Agent
	// id and parent are those of the Head, as they may be shown.
	id, parent privacy.Text
}

// History is every session of one user.
type History struct {
	// Sessions are in the order in which they began.
	Sessions []*Session
	User     policy.UserFolders
	Getenv   func(string) string
	Secrets  *Scrubbers
	// Progress, if set, is told how many bytes of how many have been read.
	Progress func(done, total int64)

	cache string
	// readOnly means that the cache is read and never written.
	readOnly bool

	mutex sync.Mutex
	trees map[string]policy.Worktree
	// problems has why each log that could not be read was not.
	problems map[string]error
}

// Open finds the sessions of every agent, in the environment that the scrubbers have.
func Open(secrets *Scrubbers) (*History, error) { return open(secrets, false) }

// OpenReadOnly is [Open] for a caller that must write no file: it uses the cache, and adds nothing to it.
// The scrubbers must be read-only too.
func OpenReadOnly(secrets *Scrubbers) (*History, error) { return open(secrets, true) }

func open(secrets *Scrubbers, readOnly bool) (*History, error) {
	getenv := secrets.Getenv
	h := &History{User: policy.FindUser(getenv), Getenv: getenv, Secrets: secrets, readOnly: readOnly}
	h.trees = map[string]policy.Worktree{}
	h.problems = map[string]error{}
	if h.User.Home == "" {
		return nil, policy.ErrNoHome
	}
	h.cache = h.User.Cache(getenv)
	var logs []Log
	for _, agent := range Agents() {
		for _, log := range agent.Logs(getenv, h.User.Home, h.noteUnreadable) {
			log.agent = &agent
			logs = append(logs, log)
		}
	}
	h.readHeads(logs)
	h.group(slices.DeleteFunc(logs, func(log Log) bool { return log.Start.IsZero() && log.Dir == "" })) // nothing happened in these
	return h, nil
}

// storedHead is a [transcript.Head] as the cache keeps it.
type storedHead struct {
	ID, Parent privacy.Text
	Subagent   bool
	Dir        EncryptedPaths
	Start      time.Time
}

// scrubID goes by the form of a session's id alone. A client makes it up, and it is needed before any project is known.
func scrubID(id string) privacy.Text { return privacy.WithoutProject().Line(id, 128) }

func (h *History) readHeads(logs []Log) {
	jobs := make([]cacheJob, len(logs))
	names := make(map[uint64]bool, len(logs))
	for i, log := range logs {
		jobs[i] = cacheJob{name: xxhash.Sum64String(log.Path), stamp: log.stamp()}
		names[jobs[i].name] = true
	}
	current := func(int, storedHead) bool { return true }
	heads := cached(h, "heads", jobs, names, current, func(i int) (storedHead, bool) {
		log := logs[i]
		head, err := log.agent.Head(log)
		h.noteUnreadable(log, err)
		id := scrubID(cmp.Or(head.ID, log.name()))
		return storedHead{id, scrubID(head.Parent), head.Subagent, log.encryptDir(head.Dir), head.Start}, err == nil
	})
	parallel.For(len(logs), func(i int) {
		log := &logs[i]
		head := heads[i]
		log.id, log.parent = head.ID, head.Parent
		log.Head = transcript.Head{ID: head.ID.String(), Parent: head.Parent.String(), Subagent: head.Subagent, Start: head.Start}
		log.Dir = log.decryptDir(head.Dir)
	})
}

// group puts each log with the session at the top of its line of parents. A
// subagent whose parent's log is gone stands as a session of its own.
func (h *History) group(logs []Log) {
	parents := map[privacy.Text]privacy.Text{}
	for _, log := range logs {
		parents[log.agent.Name+" "+log.id] = log.parent
	}
	// The main conversation comes first, and of two copies the longer.
	slices.SortStableFunc(logs, func(a, b Log) int {
		return cmp.Or(compareBools(a.Subagent, b.Subagent), a.Start.Compare(b.Start), cmp.Compare(b.Size, a.Size))
	})
	byName := map[privacy.Text]*Session{}
	for _, log := range logs {
		id := log.id
		for range 64 {
			parent := parents[log.agent.Name+" "+id]
			if _, found := parents[log.agent.Name+" "+parent]; !found {
				break
			}
			id = parent
		}
		s := byName[log.agent.Name+" "+id]
		if s == nil {
			s = &Session{ID: id, Agent: log.agent, Dir: log.Dir, Start: log.Start, history: h}
			byName[log.agent.Name+" "+id] = s
			h.Sessions = append(h.Sessions, s)
		}
		s.Logs = append(s.Logs, log)
		s.Size += log.Size
		if log.Updated.After(s.Updated) {
			s.Updated = log.Updated
		}
	}
	h.abbreviate()
	// A fork may begin with a copy of its parent's first line, and has usually been written since.
	slices.SortStableFunc(h.Sessions, func(a, b *Session) int { return cmp.Or(a.Start.Compare(b.Start), a.Updated.Compare(b.Updated)) })
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// abbreviate gives each session the shortest start of its id that is no other's.
func (h *History) abbreviate() {
	slices.SortFunc(h.Sessions, func(a, b *Session) int { return cmp.Compare(a.ID, b.ID) })
	for i, s := range h.Sessions {
		n := 8
		for _, other := range h.Sessions[max(i-1, 0):min(i+2, len(h.Sessions))] {
			for n < len(s.ID) && (other != s && other.ID.HasPrefix(s.ID[:n]) || s.ID[n-1] == '-' || !utf8.RuneStart(s.ID[n])) {
				n++
			}
		}
		s.Short = s.ID[:min(n, len(s.ID))]
	}
}

// name is the log's file name without its endings.
func (l Log) name() string {
	name, _, _ := strings.Cut(path.Base(l.Path), ".json")
	return name
}

// Find returns the session whose id starts with the prefix, or else whose log has that name.
func (h *History) Find(prefix string) (*Session, error) {
	var found []*Session
	for _, matches := range []func(*Session) bool{
		func(s *Session) bool { return s.ID.String() == prefix },
		func(s *Session) bool {
			return strings.HasPrefix(strings.ToLower(s.ID.String()), strings.ToLower(prefix))
		},
		func(s *Session) bool {
			return slices.ContainsFunc(s.Logs, func(log Log) bool { return log.name() == prefix || log.ID == prefix })
		},
	} {
		if found == nil && prefix != "" {
			found = Filter(h.Sessions, matches)
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("no session's id starts with %q; `enforce sessions --all` lists them", prefix)
	case 1:
		return found[0], nil
	}
	var names []string
	for _, s := range found[:min(len(found), 5)] {
		names = append(names, s.Short.String())
	}
	return nil, fmt.Errorf("%d sessions' ids start with %q, such as %s; give more of one", len(found), prefix, strings.Join(names, ", "))
}

// Filter returns the sessions that are to be kept, in order.
func Filter(sessions []*Session, keep func(*Session) bool) []*Session {
	var kept []*Session
	for _, s := range sessions {
		if keep(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

func (h *History) noteUnreadable(log Log, err error) {
	if err != nil {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.problems[log.Path] = fmt.Errorf("%s could not be read in full: %w", h.User.Short(log.Path), err)
	}
}

// Problems lists the logs that could not be read so far.
func (h *History) Problems() []error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	var problems []error
	for _, log := range slices.Sorted(maps.Keys(h.problems)) {
		problems = append(problems, h.problems[log])
	}
	return problems
}

// LatestFirst puts the latest session first. A file's time changes when it is copied, so the requests' own are used.
func (h *History) LatestFirst(sessions []*Session) []*Session {
	when := make(map[*Session]int64, len(sessions))
	for i, bill := range h.Requests(sessions) {
		s := sessions[i]
		when[s] = max(s.Start.UnixMilli(), bill.Last)
		if s.Agent.LacksResults {
			when[s] = max(when[s], s.Updated.UnixMilli())
		} else if bill.Count == 0 { // nothing was asked in it, so it is the last choice
			when[s] -= 1 << 50
		}
	}
	slices.SortStableFunc(sessions, func(a, b *Session) int { return cmp.Compare(when[a], when[b]) })
	slices.Reverse(sessions)
	return sessions
}
