package report

import (
	"cmp"
	"time"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/session"
	"enforce/policy"
)

// PathName is how a folder or file is called in reports.
func (q Query) PathName(secrets *privacy.Scrubber, path string) privacy.Text {
	return cmp.Or(secrets.Line(q.History.User.Short(path), 400), "unknown")
}

// ProjectName is how the project of a checkout is called in reports.
func (q Query) ProjectName(tree policy.Worktree) privacy.Text {
	return q.PathName(q.History.Secrets.Of(tree), tree.Main)
}

// ProjectNamer returns a function that names a session's project. Unlike [Query.ProjectName], it does not search other
// projects' files for secrets, so it suits a report that shows nothing else of them.
func ProjectNamer(q Query) func(*session.Session) privacy.Text {
	names := map[string]privacy.Text{}
	return func(s *session.Session) privacy.Text {
		switch tree := s.Tree(); {
		case names[tree.Main] != "":
		case tree.Main == q.Project.Main:
			names[tree.Main] = q.ProjectName(tree)
		default:
			names[tree.Main] = q.PathName(q.History.Secrets.Remembered(tree), tree.Main)
		}
		return names[s.Project()]
	}
}

// Minute is how a time is written in reports.
func Minute(t time.Time) privacy.Text {
	if t.IsZero() {
		return "undated"
	}
	return privacy.Time(t.Local(), "2006-01-02 15:04")
}

// SessionRef names a session.
type SessionRef struct {
	ID      privacy.Text `json:"id"`
	Short   privacy.Text `json:"short_id"`
	Agent   privacy.Text `json:"agent"`
	Project privacy.Text `json:"project"`
	Start   time.Time    `json:"start"`
	// LacksResults means that its log has no results and no tokens.
	LacksResults bool `json:"no_results_or_tokens,omitempty"`
}

// Ref returns how a session is named in reports.
func (q Query) Ref(s *session.Session) SessionRef {
	return SessionRef{s.ID, s.Short, s.Agent.Name, q.ProjectName(s.Tree()), s.Start, s.Agent.LacksResults}
}

// RelativePath returns a path as seen from a root, if it lies inside.
func (q Query) RelativePath(secrets *privacy.Scrubber, root, path string) privacy.Text {
	if rel, ok := disk.Rel(root, path); ok && rel != "" {
		return secrets.Line(rel, 400)
	}
	return q.PathName(secrets, path)
}
