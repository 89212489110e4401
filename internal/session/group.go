package session

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"enforce/internal/collect"
	"enforce/internal/privacy"
)

// group puts each log with the session at the top of its line of parents. A
// subagent whose parent's log is gone stands as a session of its own.
func (h *History) group(logs []Log) {
	parents := map[privacy.Text]privacy.Text{}
	for _, log := range logs {
		parents[log.Agent.Name+" "+log.id] = log.parent
	}
	// The main conversation comes first, and of two copies the longer.
	slices.SortStableFunc(logs, func(a, b Log) int {
		return cmp.Or(collect.FalseFirst(a.Subagent, b.Subagent), a.Start.Compare(b.Start), cmp.Compare(b.Size, a.Size))
	})
	byName := map[privacy.Text]*Session{}
	for _, log := range logs {
		id := log.id
		for range 64 { // a bound, in case the parents form a cycle
			parent := parents[log.Agent.Name+" "+id]
			if _, found := parents[log.Agent.Name+" "+parent]; !found {
				break
			}
			id = parent
		}
		s := byName[log.Agent.Name+" "+id]
		if s == nil {
			s = &Session{ID: id, Agent: log.Agent, Dir: log.Dir, Start: log.Start, history: h}
			byName[log.Agent.Name+" "+id] = s
			h.Sessions = append(h.Sessions, s)
		}
		s.Logs = append(s.Logs, log)
		s.Size += log.Size
		s.Updated = collect.Later(s.Updated, log.Updated)
	}
	h.abbreviate()
	// A fork may begin with a copy of its parent's first line, and has usually been written since.
	slices.SortStableFunc(h.Sessions, func(a, b *Session) int { return cmp.Or(a.Start.Compare(b.Start), a.Updated.Compare(b.Updated)) })
}

// abbreviate gives each session the shortest start of its id that is no other's.
func (h *History) abbreviate() {
	slices.SortFunc(h.Sessions, func(a, b *Session) int { return cmp.Compare(a.ID, b.ID) })
	for i, s := range h.Sessions {
		n := 8
		for _, other := range h.Sessions[max(i-1, 0):min(i+2, len(h.Sessions))] {
			ambiguous := func() bool { return other != s && other.ID.HasPrefix(s.ID[:n]) }
			for n < len(s.ID) && (ambiguous() || s.ID[n-1] == '-' || !utf8.RuneStart(s.ID[n])) {
				n++
			}
		}
		s.Short = s.ID[:min(n, len(s.ID))]
	}
}
