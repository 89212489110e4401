package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/text"
)

// maxBlamed is the size of the largest file whose lines are followed.
const maxBlamed = 32 << 20

// Author is what a session wrote to a file in answer to one prompt.
type Author struct {
	Session Ref          `json:"session"`
	Time    time.Time    `json:"time"`
	Prompt  privacy.Text `json:"prompt"`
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

// Blame is who wrote a file or a line.
type Blame struct {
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
	Footer
}

// deed is a write with its session.
type deed struct {
	*write
	session *history.Session
	prompts []privacy.Text
	// path and movedTo are the write's, exact.
	path, movedTo string
}

// author is equal for the deeds of one [Author].
func (d *deed) author() string { return fmt.Sprint(d.session.ID, " ", d.Prompt) }

// Blame finds the sessions that wrote a file, or with line > 0 that line of it.
func (q Query) Blame(ctx context.Context, file string, line int) (Blame, error) {
	file = disk.Real(disk.OS{}, file)
	tree := q.History.Tree(disk.Parent(file))
	if _, inside := disk.Rel(q.Project.Root, file); inside && tree.Root == disk.Parent(file) && !disk.Exists(disk.OS{}, tree.Root+"/.git") {
		tree = q.Project
	}
	rel, _ := disk.Rel(tree.Root, file)
	content, err := disk.ReadText(disk.OS{}, file, maxBlamed)
	if err != nil && (line > 0 || !disk.Missing(err)) {
		return Blame{}, fmt.Errorf("read the file: %w", err)
	}
	lines := slices.Collect(strings.Lines(content))
	if line > len(lines) {
		return Blame{}, fmt.Errorf("%s has %s, so there is no line %d", rel, text.Count(len(lines), "line"), line)
	}
	secrets := q.History.Secrets.Of(tree)
	b := Blame{Path: q.relative(secrets, tree.Root, file), Line: line, Authors: []Author{}}
	var names []string
	asked := make(chan struct{})
	go func() { // git works while the logs are read
		defer close(asked)
		b.Commit, names = askGit(ctx, secrets, tree.Root, rel, line)
	}()
	within := history.Within(tree)
	sessions := q.among(func(s *history.Session) bool {
		_, above := disk.Rel(s.Tree().Root, file)
		_, there := disk.Rel(disk.Parent(file), s.Dir)
		return above || there || within(s)
	})
	all := q.deeds(sessions)
	<-asked

	ours := q.toFile(all, history.Checkouts(tree), append(names, rel), tree.Main)
	if err != nil && len(ours) == 0 {
		return Blame{}, fmt.Errorf("there is no file %s, and no session wrote one", b.Path)
	}
	page := newPage(lines)
	owners := page.attribute(ours)
	b.Lines = len(page.marks)
	if line == 0 {
		b.Authors = q.authors(ours, owners, rel)
	} else {
		b.Text = q.quote(secrets, file, lines, line)
		at := page.near(line)
		if at >= 0 && owners[at] == nil {
			owners[at] = page.movedFrom(at, all, file)
		}
		if at >= 0 && owners[at] != nil {
			b.Authors = q.authors([]deed{*owners[at]}, owners[at:at+1], rel)
		} else {
			b.Possible = q.authors(slices.DeleteFunc(ours, func(d deed) bool { return len(d.Lines) > 0 || d.Deleted }), nil, rel)
		}
	}
	b.Footer = footer("pass --all to look in the sessions of other projects too", sessions...)
	if len(b.Authors) > 0 {
		b.Next = "see all that it changed with `enforce changes " + b.Authors[0].Session.Short + "`"
	} else if q.All {
		b.Next = "ask git with `git log -- " + b.Path + "`"
	}
	return b, nil
}

// quote returns a line of a file as it may be shown.
func (q Query) quote(secrets *privacy.Scrubber, file string, lines []string, line int) privacy.Text {
	if replay.PolicyAt(q.History, disk.Parent(file)).Private(file) {
		return "(it is private, so its content is not shown)"
	}
	// A line of a key is known only by those around it.
	from := max(line-200, 0)
	around := secrets.Scrub(strings.Join(lines[from:min(line+200, len(lines))], "")).ValidUTF8().Split("\n")
	return around[min(line-1-from, len(around)-1)].Line(200)
}

// deeds returns every write of the sessions, oldest first.
func (q Query) deeds(sessions []*history.Session) []deed {
	var all []deed
	calls := seen{}
	for i, a := range history.Gather(q.History, writesKind, sessions, nil, findWrites) {
		paths := sessions[i].Unseal(writesKind, a.Paths)
		for j := range a.Writes {
			if w := &a.Writes[j]; !calls.before(w.Key, i) && q.covers(w.UnixMilli) {
				all = append(all, deed{w, sessions[i], a.Prompts, paths[w.Path], paths[w.MovedTo]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b deed) int { return cmp.Compare(a.UnixMilli, b.UnixMilli) })
	return all
}

// toFile returns the deeds that wrote a file under any of its names, in any of the project's checkouts.
func (q Query) toFile(all []deed, checkouts, names []string, main string) []deed {
	judged := map[string]bool{} // the disk is asked once about a path, however often that was written to
	is := func(file string) bool {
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
	var ours []deed
	for _, d := range slices.Backward(all) {
		if d.movedTo != "" && is(d.movedTo) {
			judged[d.path] = true
		}
		if is(d.path) {
			ours = append(ours, d)
		}
	}
	slices.Reverse(ours)
	return ours
}

// authors groups deeds by session and prompt, and counts the lines that each owns.
func (q Query) authors(deeds []deed, owners []*deed, name string) []Author {
	authors := map[string]*Author{}
	of := func(d *deed) *Author { return entry(authors, d.author()) }
	for _, d := range deeds {
		a := of(&d)
		a.Session, a.Time, a.Writes, a.Deleted = q.ref(d.session), time.UnixMilli(d.UnixMilli), a.Writes+1, d.Deleted
		a.Shell, a.Subagent, a.key = a.Shell || d.Shell, a.Subagent || d.Subagent, d.author()
		if !strings.HasSuffix(d.path, "/"+name) {
			a.From = q.relative(d.session.Secrets(), d.session.Tree().Root, d.path)
		}
		if d.Prompt >= 0 {
			a.Prompt = d.prompts[d.Prompt]
		}
		for i := d.Prompt - 1; i >= 0 && len(a.Prompt) < minRequest && len(a.Earlier) < minRequest; i-- {
			a.Earlier = d.prompts[i]
		}
	}
	for _, d := range owners {
		if d != nil {
			of(d).Lines++
		}
	}
	return sorted(authors, func(a, b *Author) int { return b.Time.Compare(a.Time) })
}
