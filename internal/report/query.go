// Package report explains sessions from the agents' logs, one file to a report.
// Each is a plain struct, whose text is [privacy.Text], from the scrubber of the project that it belongs to.
package report

import (
	"errors"
	"fmt"
	"slices"
	"time"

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

	// ownRequests, once [Query.WithOwnRequests] has filled it, has the requests that each session made.
	ownRequests map[*history.Session][]history.Billed
}

// Sessions returns those that the query covers and that may have something in its span.
func (q Query) Sessions() []*history.Session { return q.SessionsWhere(history.Within(q.Project)) }

func (q Query) SessionsWhere(near func(*history.Session) bool) []*history.Session {
	return history.Filter(q.History.Sessions, func(s *history.Session) bool {
		return (len(q.Agents) == 0 || slices.Contains(q.Agents, s.Agent.Name)) && q.Overlaps(s) && (q.All || near(s))
	})
}

func (q Query) Overlaps(s *history.Session) bool {
	return !s.Updated.Before(q.Since) || !s.Start.Before(q.Since)
}

func (q Query) Covers(unixMilli int64) bool {
	return q.Since.IsZero() || unixMilli >= q.Since.UnixMilli()
}

// Session returns the one that the id names, in any project, or with "" the latest that the query covers.
func (q Query) Session(id string) (*history.Session, error) {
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
