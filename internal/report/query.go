// Package report has what all reports share: the [Query] that chooses their sessions, the [Footer] that ends them, and the
// way that they name sessions and paths. The reports themselves are in its subfolders, by family.
//
// A report is a plain struct. Its text is [privacy.Text], from the scrubber of the project that the text belongs to.
package report

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/session"
	"enforce/policy"
)

// Query says which sessions a report covers.
type Query struct {
	History *session.History
	Prices  *prices.List
	// Project is where the user is. With All, every other is covered too.
	Project policy.Worktree
	All     bool
	Since   time.Time
	// Agents, unless empty, are the only ones that are covered.
	Agents []privacy.Text

	// ownRequests, once [Query.WithOwnRequests] has filled it, has the requests that each session made.
	ownRequests map[*session.Session][]session.TimedRequest
}

// Sessions returns the sessions that the query covers, in the order in which they began.
func (q Query) Sessions() []*session.Session { return q.SessionsWhere(session.InProject(q.Project)) }

// SessionsWhere is [Query.Sessions] with another test for whether a session belongs to the project.
func (q Query) SessionsWhere(inProject func(*session.Session) bool) []*session.Session {
	return session.Filter(q.History.Sessions, func(s *session.Session) bool {
		agentWanted := len(q.Agents) == 0 || slices.Contains(q.Agents, s.Agent.Name)
		return agentWanted && q.Overlaps(s) && (q.All || inProject(s))
	})
}

// Overlaps reports whether a session may have records in the query's span.
func (q Query) Overlaps(s *session.Session) bool {
	return !s.Updated.Before(q.Since) || !s.Start.Before(q.Since)
}

// Covers reports whether a time is in the query's span.
func (q Query) Covers(unixMilli int64) bool {
	return q.Since.IsZero() || unixMilli >= q.Since.UnixMilli()
}

// Session returns the session that the id names, in any project, or with "" the latest that the query covers.
func (q Query) Session(id string) (*session.Session, error) {
	if id != "" {
		return q.History.Find(id)
	}
	if sessions := q.History.LatestFirst(q.Sessions()); len(sessions) > 0 {
		return sessions[0], nil
	}
	if (len(q.Agents) > 0 || !q.Since.IsZero()) && len(q.History.Sessions) > 0 {
		return nil, fmt.Errorf("no session matches --agent and --since; `enforce sessions%s` lists those that there are", ScopeFlag(q))
	}
	if q.All {
		return nil, errors.New("there is no session in the agents' logs")
	}
	return nil, fmt.Errorf("there is no session in %s; `enforce sessions --all` lists those of other projects", q.ProjectName(q.Project))
}

// Secrets returns the scrubber of the project where the user is.
func (q Query) Secrets() *privacy.Scrubber { return q.History.Secrets.Of(q.Project) }
