// Package report explains sessions from the agents' logs, one file to a report.
// Each is a plain struct, whose text is [privacy.Text], from the scrubber of the project that it belongs to.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/policy"
)

// Query says which sessions a report covers.
type Query struct {
	History *history.History
	Prices  *prices.List
	// Project is where the user is. With All, every other is covered too.
	Project policy.Worktree
	All     bool
	Since   time.Time
	// Agents, unless empty, are the only ones that are covered.
	Agents []privacy.Text

	// settled, once [Query.Settled] has filled it, has the requests that each session made.
	settled map[*history.Session][]history.Billed
}

// sessions returns those that the query covers and that may have something in its span.
func (q Query) sessions() []*history.Session { return q.among(history.Within(q.Project)) }

func (q Query) among(near func(*history.Session) bool) []*history.Session {
	return history.Filter(q.History.Sessions, func(s *history.Session) bool {
		return (len(q.Agents) == 0 || slices.Contains(q.Agents, s.Agent.Name)) && q.spans(s) && (q.All || near(s))
	})
}

func (q Query) spans(s *history.Session) bool {
	return !s.Updated.Before(q.Since) || !s.Start.Before(q.Since)
}

func (q Query) covers(unixMilli int64) bool {
	return q.Since.IsZero() || unixMilli >= q.Since.UnixMilli()
}

// Session returns the one that the id names, in any project, or with "" the latest that the query covers.
func (q Query) Session(id string) (*history.Session, error) {
	if id != "" {
		return q.History.Find(id)
	}
	if sessions := q.byRecency(q.sessions()); len(sessions) > 0 {
		return sessions[0], nil
	}
	if (len(q.Agents) > 0 || !q.Since.IsZero()) && len(q.History.Sessions) > 0 {
		return nil, fmt.Errorf("no session matches --agent and --since; `enforce sessions%s` lists those that there are", q.flags())
	}
	if q.All {
		return nil, errors.New("there is no session in the agents' logs")
	}
	return nil, fmt.Errorf("there is no session in %s; `enforce sessions --all` lists those of other projects", q.ProjectName(q.Project))
}

// byRecency puts the latest session first. A file's time changes when it is copied, so the requests' own are used.
func (q Query) byRecency(sessions []*history.Session) []*history.Session {
	when := make(map[*history.Session]int64, len(sessions))
	for i, bill := range q.History.Bills(sessions) {
		s := sessions[i]
		when[s] = max(s.Start.UnixMilli(), bill.Last)
		if s.Agent.Bare {
			when[s] = max(when[s], s.Updated.UnixMilli())
		} else if bill.Count == 0 { // nothing was asked in it, so it is the last choice
			when[s] -= 1 << 50
		}
	}
	slices.SortStableFunc(sessions, func(a, b *history.Session) int { return cmp.Compare(when[a], when[b]) })
	slices.Reverse(sessions)
	return sessions
}

// name is how a folder or file is called in reports.
func (q Query) name(secrets *privacy.Scrubber, path string) privacy.Text {
	return cmp.Or(secrets.Line(q.History.User.Short(path), 400), "unknown")
}

// ProjectName is how the project of a checkout is called in reports.
func (q Query) ProjectName(tree policy.Worktree) privacy.Text {
	return q.name(q.History.Secrets.Of(tree), tree.Main)
}

// projectNames is [Query.ProjectName] for a report that shows nothing else of a project, and so need not look through the others.
func (q Query) projectNames() func(*history.Session) privacy.Text {
	names := map[string]privacy.Text{}
	return func(s *history.Session) privacy.Text {
		switch tree := s.Tree(); {
		case names[tree.Main] != "":
		case tree.Main == q.Project.Main:
			names[tree.Main] = q.ProjectName(tree)
		default:
			names[tree.Main] = q.name(q.History.Secrets.Remembered(tree), tree.Main)
		}
		return names[s.Project()]
	}
}

// Secrets returns the scrubber of the project where the user is.
func (q Query) Secrets() *privacy.Scrubber { return q.History.Secrets.Of(q.Project) }

// Minute is how a time is written in reports.
func Minute(t time.Time) privacy.Text {
	if t.IsZero() {
		return "undated"
	}
	return privacy.Time(t.Local(), "2006-01-02 15:04")
}

// Footer ends every report.
type Footer struct {
	// Malformed counts the lines of the logs that were skipped.
	Malformed int `json:"malformed_lines"`
	// Notes say what the report lacks.
	Notes []privacy.Text `json:"notes,omitempty"`
	// Next is the most useful next step.
	Next privacy.Text `json:"next"`
}

// Caveats returns what a reader should know of a report's gaps.
func (f Footer) Caveats() []privacy.Text {
	if f.Malformed > 0 {
		return append(slices.Clone(f.Notes), "Skipped as malformed: "+privacy.Count(f.Malformed, "line")+" of the logs.")
	}
	return f.Notes
}

func footer(next privacy.Text, sessions ...*history.Session) Footer {
	f := Footer{Next: next}
	bare := map[privacy.Text]int{}
	for _, s := range sessions {
		f.Malformed += s.Malformed
		if s.Agent.Bare {
			bare[s.Agent.Name]++
		}
	}
	for _, agent := range slices.Sorted(maps.Keys(bare)) {
		f.Notes = append(f.Notes, "The logs of "+agent+" have no results and no tokens, so for "+privacy.Count(bare[agent], "session")+
			" failures and cost are unknown, and every edit is taken to have worked.")
	}
	return f
}

// nothing is the next step after a report that found no sessions.
func (q Query) nothing() privacy.Text {
	switch {
	case len(q.History.Sessions) == 0:
		return "run an agent first; its logs are looked for where it keeps them, going by your home folder and its own variables"
	case len(q.Agents) > 0:
		return "leave out --agent for every agent, or widen the search with --all and --since"
	case !q.All:
		return "pass --all for every project, or --since for another span"
	}
	return "pass --since for another span"
}

// flags repeats the query's scope in a suggested command.
func (q Query) flags() privacy.Text {
	if q.All {
		return " --all"
	}
	return ""
}

// Ref names a session.
type Ref struct {
	ID      privacy.Text `json:"id"`
	Short   privacy.Text `json:"short_id"`
	Agent   privacy.Text `json:"agent"`
	Project privacy.Text `json:"project"`
	Start   time.Time    `json:"start"`
	// Bare means that its log has no results and no tokens.
	Bare bool `json:"no_results_or_tokens,omitempty"`
}

func (q Query) ref(s *history.Session) Ref {
	return Ref{s.ID, s.Short, s.Agent.Name, q.ProjectName(s.Tree()), s.Start, s.Agent.Bare}
}

// largeSession is the size from which a report on one session is worth keeping.
const largeSession = 16 << 20

// single returns a report on one session, whose other inputs salt stands for.
func single[T any](q Query, kind string, s *history.Session, salt string, work func(*history.Session) T) T {
	if s.Size < largeSession {
		return work(s)
	}
	salt += q.Prices.UserText + s.Short.String()
	return history.Gather(q.History, kind, []*history.Session{s}, func(*history.Session) string { return salt }, work)[0]
}

// relative returns a path as seen from a root, if it lies inside.
func (q Query) relative(secrets *privacy.Scrubber, root, path string) privacy.Text {
	if rel, ok := disk.Rel(root, path); ok && rel != "" {
		return secrets.Line(rel, 400)
	}
	return q.name(secrets, path)
}

// rank orders false before true.
func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// list makes a slice that is [] in JSON, not null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// sorted returns a map's values in the given order, and where that ties, in the order of their keys.
func sorted[K cmp.Ordered, V any](m map[K]*V, order func(a, b *V) int) []V {
	keys := slices.Sorted(maps.Keys(m))
	slices.SortStableFunc(keys, func(a, b K) int { return order(m[a], m[b]) })
	values := make([]V, len(keys))
	for i, key := range keys {
		values[i] = *m[key]
	}
	return values
}

// entry returns the map's value for a key, which it makes if there is none.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// seen tells a call from its copies in forked sessions, which must be gone through in the order in which they began.
type seen map[uint64]int32

// before reports whether a session ahead of the nth had the call.
func (c seen) before(key uint64, n int) bool {
	first, ok := c[key]
	if !ok {
		c[key] = int32(n)
	}
	return ok && int(first) != n
}
