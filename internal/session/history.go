// Package session finds the sessions in the agents' logs, says which project each belongs to, counts each request
// once across forks, and caches what reports have worked out from them.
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

	"github.com/cespare/xxhash/v2"

	"enforce/internal/parallel"
	"enforce/internal/privacy"
	"enforce/internal/transcript"
	"enforce/policy"
)

// History is every session of one user.
type History struct {
	// Sessions are in the order in which they began.
	Sessions []*Session
	User     policy.UserFolders
	Getenv   func(string) string
	Secrets  *Scrubbers
	// Progress, if set, is told how many bytes of how many have been read.
	Progress func(done, total int64)

	// cache is the folder of the cache.
	cache string
	// readOnly means that the cache is read and never written.
	readOnly bool

	mutex sync.Mutex
	trees map[string]policy.Worktree
	// problems has the error of each log that could not be read, by its path.
	problems map[string]error
}

// Open finds the sessions of every agent, in the environment that the scrubbers have, and those in any further sources.
// Logs of one session that are in several sources are read as one.
func Open(secrets *Scrubbers, further ...Source) (*History, error) {
	return open(secrets, further, false)
}

// OpenReadOnly is [Open] for a caller that must write no file: it uses the cache, and adds nothing to it.
// The scrubbers must be read-only too.
func OpenReadOnly(secrets *Scrubbers, further ...Source) (*History, error) {
	return open(secrets, further, true)
}

func open(secrets *Scrubbers, further []Source, readOnly bool) (*History, error) {
	getenv := secrets.Getenv
	h := &History{User: policy.FindUser(getenv), Getenv: getenv, Secrets: secrets, readOnly: readOnly}
	h.trees = map[string]policy.Worktree{}
	h.problems = map[string]error{}
	if h.User.Home == "" {
		return nil, policy.ErrNoHome
	}
	h.cache = h.User.Cache(getenv)
	var logs []Log
	for _, source := range append(agentSources(getenv, h.User.Home), further...) {
		for _, log := range source.Logs(h.noteUnreadable) {
			log.source = source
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

// scrubID scrubs an id without any project's secrets. A client makes the id up, and it is needed before the project is known.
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
		head, err := log.source.Head(log)
		h.noteUnreadable(log.Path, err)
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

func (h *History) noteUnreadable(path string, err error) {
	if err != nil {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.problems[path] = fmt.Errorf("%s could not be read in full: %w", h.User.Short(path), err)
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
	for i, requests := range h.Requests(sessions) {
		s := sessions[i]
		when[s] = max(s.Start.UnixMilli(), requests.Last)
		if s.Agent.LacksResults {
			when[s] = max(when[s], s.Updated.UnixMilli())
		} else if len(requests.List) == 0 { // nothing was asked in it, so it is the last choice
			when[s] -= 1 << 50
		}
	}
	slices.SortStableFunc(sessions, func(a, b *Session) int { return cmp.Compare(when[a], when[b]) })
	slices.Reverse(sessions)
	return sessions
}
