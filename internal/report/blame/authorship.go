package blame

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"enforce/hooks/agent"
	"enforce/internal/collect"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
)

// LinesByAuthor is who wrote some lines: Cursor's agent, its tab completion, or a person.
type LinesByAuthor struct {
	Agent agent.LineCounts `json:"agent"`
	Tab   agent.LineCounts `json:"tab"`
	Human agent.LineCounts `json:"human"`
	// All also has the blank lines, which are no one's.
	All agent.LineCounts `json:"all"`
}

func (s *LinesByAuthor) add(other LinesByAuthor) {
	sum := func(a, b agent.LineCounts) agent.LineCounts {
		return agent.LineCounts{Added: a.Added + b.Added, Deleted: a.Deleted + b.Deleted}
	}
	*s = LinesByAuthor{sum(s.Agent, other.Agent), sum(s.Tab, other.Tab), sum(s.Human, other.Human), sum(s.All, other.All)}
}

// AttributedCommit is a commit with its [LinesByAuthor].
type AttributedCommit struct {
	Commit
	Branch privacy.Text `json:"branch"`
	LinesByAuthor
}

// AgentFile is a file that the agent wrote or deleted.
type AgentFile struct {
	Path    privacy.Text `json:"path"`
	Time    time.Time    `json:"time,omitzero"`
	Session privacy.Text `json:"session,omitempty"`
	Model   privacy.Text `json:"model,omitempty"`
}

// Authorship is who wrote the commits, by Cursor's own record. Each list has the latest first.
type Authorship struct {
	Commits []AttributedCommit `json:"commits"`
	Totals  LinesByAuthor      `json:"totals"`
	Written []AgentFile        `json:"agent_files"`
	Deleted []AgentFile        `json:"deleted_files"`
	report.Footer
}

// NewAuthorship reads Cursor's tracking database. That names no project, so git is asked which commits and files are this one's.
func NewAuthorship(ctx context.Context, q report.Query) (Authorship, error) {
	t, recorder, err := q.History.Authorship()
	if err != nil {
		return Authorship{}, err
	}
	ours := knownToGit(ctx, q, t)
	line := lineOfAnyProject(q, recorder.Name)
	commits := map[string]*AttributedCommit{}
	written := map[privacy.Text]*AgentFile{}
	deleted := map[privacy.Text]*AgentFile{}
	for _, c := range t.Commits { // one that is on several branches is listed for each
		if !c.Time.Before(q.Since) && (q.All || ours[c.Hash]) {
			subject, _, _ := strings.Cut(c.Message, "\n")
			commit := Commit{line(c.Hash, 64), c.Time, line(subject, 200)}
			commits[c.Hash] = &AttributedCommit{commit, line(c.Branch, 200), LinesByAuthor{c.Agent, c.Tab, c.Human, c.All}}
		}
	}
	within := session.InProject(q.Project)
	sessions := map[string]bool{}
	for _, s := range q.History.Sessions {
		sessions[s.ID.String()] = within(s)
	}
	for _, f := range t.Files {
		here, known := sessions[f.Session]
		if disk.IsAbs(f.Path) {
			_, here = disk.Rel(q.Project.Root, f.Path)
		} else if !known {
			here = ours[f.Path]
		}
		if !f.Time.Before(q.Since) && (q.All || here) {
			name := line(f.Path, 400)
			if rel, inside := disk.Rel(q.Project.Root, f.Path); inside && rel != "" {
				name = line(rel, 400)
			} else if disk.IsAbs(f.Path) {
				name = line(q.History.User.Short(f.Path), 400)
			}
			files := written
			if f.Deleted {
				files = deleted
			}
			if have := collect.At(files, name); !f.Time.Before(have.Time) {
				*have = AgentFile{name, f.Time, line(f.Session, 128), cmp.Or(line(f.Model, 80), have.Model)}
			}
		}
	}
	latest := func(a, b *AgentFile) int { return b.Time.Compare(a.Time) }
	a := Authorship{
		Commits: collect.Sorted(commits, func(a, b *AttributedCommit) int { return b.Time.Compare(a.Time) }),
		Written: collect.Sorted(written, latest),
		Deleted: collect.Sorted(deleted, latest),
		Footer: report.Footer{
			Notes: []privacy.Text{"This is " + line(recorder.Title, 80) + "'s own count. It takes what any other agent wrote for a person's."},
			Next:  "pass --all for every project, or --since for another span",
		},
	}
	for _, c := range a.Commits {
		a.Totals.add(c.LinesByAuthor)
	}
	if len(a.Commits)+len(a.Written) > 0 {
		a.Next = "see what a file's author had been asked with `enforce blame PATH`"
	}
	return a, nil
}

// lineOfAnyProject returns [privacy.Scrubber.Line] for text that does not say which project it is from.
// With All, that may be any in which the agent has had a session.
func lineOfAnyProject(q report.Query, agentName string) func(raw string, n int) privacy.Text {
	var others []*privacy.Scrubber
	for _, s := range q.History.Sessions {
		if q.All && s.Agent.Name.String() == agentName && !slices.Contains(others, s.Secrets()) {
			others = append(others, s.Secrets())
		}
	}
	return func(raw string, n int) privacy.Text {
		for _, secrets := range others {
			raw = secrets.Scrub(raw).String()
		}
		return q.Secrets().Line(raw, n)
	}
}

// knownToGit returns those of the commits' hashes that the project has, and the names of the files that it has or had.
func knownToGit(ctx context.Context, q report.Query, t agent.Authorship) map[string]bool {
	known := map[string]bool{}
	if q.All {
		return known
	}
	var hashes []string
	for _, c := range t.Commits {
		if c.Hash != "" && strings.Trim(c.Hash, "0123456789abcdef") == "" {
			hashes = append(hashes, c.Hash)
		}
	}
	answers := report.GitWithInput(ctx, q.Project.Root, strings.Join(hashes, "\n")+"\n", "cat-file", "--batch-check=%(objecttype)")
	kinds := strings.Split(answers, "\n")
	for i, hash := range hashes {
		known[hash] = i < len(kinds) && kinds[i] == "commit"
	}
	if slices.ContainsFunc(t.Files, func(f agent.TrackedFile) bool { return f.Deleted }) {
		deleted := report.Git(ctx, q.Project.Root, "log", "--all", "--no-renames", "--diff-filter=D", "--name-only", "-z", "--format=")
		for name := range strings.SplitSeq(deleted, "\x00") {
			known[name] = true
		}
	}
	for _, f := range t.Files {
		if _, asked := known[f.Path]; !asked {
			known[f.Path] = disk.Exists(disk.OS{}, disk.Abs(q.Project.Root, f.Path))
		}
	}
	return known
}
