// Package blame reports which session, and in answer to which prompt, wrote a file or a line.
package blame

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"enforce/internal/collect"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
	"enforce/internal/text"
)

// maxBlamed is the size of the largest file whose lines are followed.
const maxBlamed = 32 << 20

// Author is what a session wrote to a file in answer to one prompt.
type Author struct {
	Session report.SessionRef `json:"session"`
	Time    time.Time         `json:"time"`
	Prompt  privacy.Text      `json:"prompt"`
	// Earlier is the request that the prompt answers, if that is only a word or two.
	Earlier  privacy.Text `json:"earlier_prompt,omitempty"`
	Writes   int          `json:"writes"`
	Shell    bool         `json:"through_shell"`
	Subagent bool         `json:"by_subagent"`
	Deleted  bool         `json:"deleted,omitempty"`
	// From is the file that it wrote to, if that had another name.
	From privacy.Text `json:"written_to,omitempty"`
	// Lines counts those of today's file that it wrote, leaving out blank ones.
	Lines int `json:"lines"`

	key string
}

// Report is who wrote a file or a line.
type Report struct {
	Path privacy.Text `json:"path"`
	Line int          `json:"line,omitempty"`
	Text privacy.Text `json:"text,omitempty"`
	// Lines counts those of the file that are not blank.
	Lines int `json:"lines"`
	// Authors has the latest first. For a line there is at most one.
	Authors []Author `json:"authors"`
	// Possible has, for a line with no author, the writes whose content the log does not show.
	Possible []Author `json:"possible_authors,omitempty"`
	Commit   *Commit  `json:"commit"`
	report.Footer
}

// sessionWrite is a write with its session.
type sessionWrite struct {
	*loggedWrite
	session *session.Session
	prompts []privacy.Text
	// path and movedTo are the write's paths, unscrubbed.
	path, movedTo string
}

// authorKey is equal for the writes of one [Author].
func (w *sessionWrite) authorKey() string { return fmt.Sprint(w.session.ID, " ", w.Prompt) }

// New finds the sessions that wrote a file, or with line > 0 that line of it.
func New(ctx context.Context, q report.Query, file string, line int) (Report, error) {
	file = disk.Real(disk.OS{}, file)
	tree := q.History.Tree(disk.Parent(file))
	_, inProject := disk.Rel(q.Project.Root, file)
	if inProject && tree.Root == disk.Parent(file) && !disk.Exists(disk.OS{}, tree.Root+"/.git") {
		tree = q.Project
	}
	rel, _ := disk.Rel(tree.Root, file)
	content, err := disk.ReadText(disk.OS{}, file, maxBlamed)
	if err != nil && (line > 0 || !disk.Missing(err)) {
		return Report{}, fmt.Errorf("read the file: %w", err)
	}
	lines := slices.Collect(strings.Lines(content))
	if line > len(lines) {
		return Report{}, fmt.Errorf("%s has %s, so there is no line %d", rel, text.Count(len(lines), "line"), line)
	}
	secrets := q.History.Secrets.Of(tree)
	r := Report{Path: q.RelativePath(secrets, tree.Root, file), Line: line, Authors: []Author{}}
	var names []string
	asked := make(chan struct{})
	go func() { // git works while the logs are read
		defer close(asked)
		r.Commit, names = commitAndFormerNames(ctx, secrets, tree.Root, rel, line)
	}()
	within := session.InProject(tree)
	sessions := q.SessionsWhere(func(s *session.Session) bool {
		_, above := disk.Rel(s.Tree().Root, file)
		_, there := disk.Rel(disk.Parent(file), s.Dir)
		return above || there || within(s)
	})
	all := gatherWrites(q, sessions)
	<-asked

	ours := writesToFile(q, all, session.Checkouts(tree), append(names, rel), tree.Main)
	if err != nil && len(ours) == 0 {
		return Report{}, fmt.Errorf("there is no file %s, and no session wrote one", r.Path)
	}
	index := newLineIndex(lines)
	owners := index.attribute(ours)
	r.Lines = len(index.hashes)
	if line == 0 {
		r.Authors = groupByAuthor(q, ours, owners, rel)
	} else {
		r.Text = quoteLine(q, secrets, file, lines, line)
		at := index.near(line)
		if at >= 0 && owners[at] == nil {
			owners[at] = index.movedFrom(at, all, file)
		}
		if at >= 0 && owners[at] != nil {
			r.Authors = groupByAuthor(q, []sessionWrite{*owners[at]}, owners[at:at+1], rel)
		} else {
			r.Possible = groupByAuthor(q, slices.DeleteFunc(ours, func(w sessionWrite) bool { return len(w.Lines) > 0 || w.Deleted }), nil, rel)
		}
	}
	r.Footer = report.NewFooter("pass --all to look in the sessions of other projects too", sessions...)
	if len(r.Authors) > 0 {
		r.Next = "see all that it changed with `enforce changes " + r.Authors[0].Session.Short + "`"
	} else if q.All {
		r.Next = "ask git with `git log -- " + r.Path + "`"
	}
	return r, nil
}

// quoteLine returns a line of a file as it may be shown.
func quoteLine(q report.Query, secrets *privacy.Scrubber, file string, lines []string, line int) privacy.Text {
	if replay.PolicyAt(q.History, disk.Parent(file)).Private(file) {
		return "(it is private, so its content is not shown)"
	}
	// A line of a key is known only by those around it.
	from := max(line-200, 0)
	around := secrets.Scrub(strings.Join(lines[from:min(line+200, len(lines))], "")).ValidUTF8().Split("\n")
	return around[min(line-1-from, len(around)-1)].Line(200)
}

// gatherWrites returns every write of the sessions, oldest first.
func gatherWrites(q report.Query, sessions []*session.Session) []sessionWrite {
	var all []sessionWrite
	calls := session.CopiedCalls{}
	for i, found := range session.Gather(q.History, writesKind, sessions, nil, findWrites) {
		paths := sessions[i].DecryptPaths(writesKind, found.Paths)
		for j := range found.Writes {
			if w := &found.Writes[j]; !calls.IsCopy(w.Key, i) && q.Covers(w.UnixMilli) {
				all = append(all, sessionWrite{w, sessions[i], found.Prompts, paths[w.Path], paths[w.MovedTo]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b sessionWrite) int { return cmp.Compare(a.UnixMilli, b.UnixMilli) })
	return all
}

// writesToFile returns the writes that wrote a file under any of its names, in any of the project's checkouts.
func writesToFile(q report.Query, all []sessionWrite, checkouts, names []string, main string) []sessionWrite {
	judged := map[string]bool{} // the disk is asked once about a path, however often that was written to
	isOurs := func(file string) bool {
		if same, asked := judged[file]; asked {
			return same
		}
		for _, name := range names {
			if root, ok := strings.CutSuffix(file, "/"+name); ok && !judged[file] {
				tree := q.History.Tree(cmp.Or(root, "/"))
				root = disk.Real(disk.OS{}, cmp.Or(root, "/"))
				judged[file] = slices.Contains(checkouts, root) || tree.Main == main && tree.Root == root
			}
		}
		return judged[file]
	}
	var ours []sessionWrite
	for _, w := range slices.Backward(all) {
		if w.movedTo != "" && isOurs(w.movedTo) {
			judged[w.path] = true
		}
		if isOurs(w.path) {
			ours = append(ours, w)
		}
	}
	slices.Reverse(ours)
	return ours
}

// groupByAuthor groups writes by session and prompt, and counts the lines that each owns.
func groupByAuthor(q report.Query, writes []sessionWrite, owners []*sessionWrite, name string) []Author {
	authors := map[string]*Author{}
	of := func(w *sessionWrite) *Author { return collect.At(authors, w.authorKey()) }
	for _, w := range writes {
		a := of(&w)
		a.Session = q.Ref(w.session)
		a.Time = time.UnixMilli(w.UnixMilli)
		a.Writes++
		a.Deleted = w.Deleted
		a.Shell = a.Shell || w.Shell
		a.Subagent = a.Subagent || w.Subagent
		a.key = w.authorKey()
		if !strings.HasSuffix(w.path, "/"+name) {
			a.From = q.RelativePath(w.session.Secrets(), w.session.Tree().Root, w.path)
		}
		if w.Prompt >= 0 {
			a.Prompt = w.prompts[w.Prompt]
		}
		for i := w.Prompt - 1; i >= 0 && len(a.Prompt) < timeline.MinTaskLength && len(a.Earlier) < timeline.MinTaskLength; i-- {
			a.Earlier = w.prompts[i]
		}
	}
	for _, w := range owners {
		if w != nil {
			of(w).Lines++
		}
	}
	return collect.Sorted(authors, func(a, b *Author) int { return b.Time.Compare(a.Time) })
}
