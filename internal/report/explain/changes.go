package explain

import (
	"cmp"
	"strings"

	"enforce/internal/collect"
	"enforce/internal/diff"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// FileChange is what a session did to one file, with all its edits added up.
type FileChange struct {
	Path privacy.Text `json:"path"`
	// From is its earlier name.
	From privacy.Text `json:"from,omitempty"`
	// Status is created, changed, written (whether it was there before is not logged), deleted, or restored by git.
	Status   privacy.Text `json:"status"`
	Edits    int          `json:"edits"`
	Added    int          `json:"added"`
	Removed  int          `json:"removed"`
	Shell    bool         `json:"through_shell,omitempty"`
	Subagent bool         `json:"by_subagent,omitempty"`
	// Outside means that it is not in the project.
	Outside bool           `json:"outside_project,omitempty"`
	Notes   []privacy.Text `json:"notes,omitempty"`
	Diff    privacy.Text   `json:"diff"`
}

// Changes is what a session changed.
type Changes struct {
	Session  report.SessionRef `json:"session"`
	Files    []FileChange      `json:"files"`
	Added    int               `json:"added"`
	Removed  int               `json:"removed"`
	Commands []timeline.Call   `json:"commands"`
	// Description is a draft for a pull request, in Markdown.
	Description privacy.Text `json:"pr_description"`
	report.Footer
}

// restored is the status of a file whose edits git threw away.
const restored = "restored"

// trackedFile is the state of one file while a session is read.
type trackedFile struct {
	FileChange
	diff                                diff.File
	created, deleted, private, restored bool
	// saved means that some of its edits were committed or stashed.
	saved bool
}

// changeTracker follows a session's writes to each file.
type changeTracker struct {
	files map[string]*trackedFile
	// folders has those above the written files, and unsaved the files that were written since the last commit or stash.
	folders map[string]bool
	unsaved []*trackedFile
}

func (t *changeTracker) watch(step *replay.Step, _ *timeline.Entry) {
	isRead := step.Kind == transcript.Called && step.Call.Action == tool.Read
	if r := step.Result; isRead && step.Outcome == transcript.Succeeded && r.Output != "" {
		whole := r.Skip == 0 && r.TotalLines > 0 && r.Lines >= r.TotalLines
		collect.At(t.files, disk.Clean(step.Call.Path)).diff.AddRead(r.Output, r.Skip, whole)
	}
	for _, change := range step.Written() {
		path := disk.Clean(change.Path)
		if change.Shell && change.Deleted && t.folders[path] {
			t.removeFolder(path)
		}
		f := collect.At(t.files, path)
		f.Edits++
		if f.Edits == 1 {
			f.created = change.Created
		}
		t.unsaved = append(t.unsaved, f)
		for dir := disk.Parent(cmp.Or(change.MovedTo, path)); !t.folders[dir]; dir = disk.Parent(dir) {
			t.folders[dir] = true
		}
		f.diff.Apply(change)
		f.deleted = change.Deleted
		f.restored = false
		f.Shell = f.Shell || change.Shell
		f.Subagent = f.Subagent || step.Thread != ""
		f.private = f.private || step.Private(path)
		f.Path = step.Env.Name(path)
		if change.MovedTo != "" {
			delete(t.files, path)
			t.files[change.MovedTo] = f
			f.From = cmp.Or(f.From, f.Path)
			f.Path = step.Env.Name(change.MovedTo)
			f.private = f.private || step.Private(change.MovedTo)
		}
	}
	git := gitEffectOf(step)
	if git.saves {
		for _, f := range t.unsaved {
			f.saved = true
		}
		t.unsaved = nil
	}
	if git.restored == nil {
		return
	}
	for path, f := range t.files {
		if f.Edits > 0 && git.restores(path) && (f.saved || !f.created) {
			f.restored = true
			if !f.saved {
				f.diff = diff.File{}
				f.deleted = false
			}
		}
	}
}

// removeFolder deletes the files that were written in it, if it is one.
func (t *changeTracker) removeFolder(folder string) {
	for path, f := range t.files {
		if strings.HasPrefix(path, folder+"/") && f.Edits > 0 && !f.deleted {
			f.diff.Apply(transcript.Change{Deleted: true})
			f.deleted = true
		}
	}
}

// NewChanges adds up what a session and its subagents wrote.
func NewChanges(q report.Query, s *session.Session) Changes {
	p := replay.PolicyOf(q.History, s)
	c := report.CacheIfLarge(q, "changes", s, p.Stamp, func(s *session.Session) Changes {
		log := &changeTracker{files: map[string]*trackedFile{}, folders: map[string]bool{}}
		tl := timeline.Build(s, p, log.watch)
		c := Changes{Session: q.Ref(s)}
		for _, f := range collect.Sorted(log.files, func(a, b *trackedFile) int { return cmp.Compare(a.Path, b.Path) }) {
			// What was made and removed again, as a scratch file is, is no change.
			if f.Edits > 0 && (!f.deleted || !f.created && !f.diff.Replaced) {
				change := f.finish(s.Secrets())
				c.Files = append(c.Files, change)
				c.Added += change.Added
				c.Removed += change.Removed
			}
		}
		commands := map[int]*timeline.Call{} // for one that was left running, the last entry wins
		for i := range tl.Entries {
			if e := &tl.Entries[i]; e.Kind == transcript.Called && e.Action == tool.Shell && e.Outcome < transcript.Denied {
				*collect.At(commands, e.Number) = e.Call()
			}
		}
		c.Commands = collect.Sorted(commands, func(a, b *timeline.Call) int { return a.Number - b.Number })
		c.Description = draftDescription(tl, c.Files)
		return c
	})
	c.Files = collect.NonNil(c.Files)
	c.Commands = collect.NonNil(c.Commands)
	c.Footer = report.NewFooter("see what went wrong on the way with `enforce rca "+s.Short+"`", s)
	if len(c.Files) > 0 {
		c.Next = "get the description alone with `enforce changes " + s.Short + " --pr`"
	}
	return c
}

func (f *trackedFile) finish(secrets *privacy.Scrubber) FileChange {
	c := f.FileChange
	unified := f.diff.Unified(secrets)
	c.Status = "changed"
	c.Added = unified.Added
	c.Removed = unified.Removed
	c.Outside = disk.IsAbs(c.Path.String()) || c.Path.HasPrefix("~/")
	from := "a/" + cmp.Or(c.From, c.Path).TrimPrefix("/")
	to := "b/" + c.Path.TrimPrefix("/")
	switch {
	case f.deleted:
		c.Status = "deleted"
		to = "/dev/null"
	case f.created:
		c.Status = "created"
		from = "/dev/null"
	case f.restored && !f.saved:
		c.Status = restored
	case f.diff.Replaced:
		c.Status = "written"
		c.Notes = append(c.Notes, "the log does not show what it held before, if anything")
	}
	if f.diff.Unlogged > 0 && !f.deleted {
		c.Notes = append(c.Notes, "the log does not show the content of "+privacy.Count(f.diff.Unlogged, "change"))
	} else if unified.Body == "" && c.Status == "changed" && c.From == "" {
		c.Notes = append(c.Notes, "its edits undo each other")
	}
	if f.restored {
		c.Notes = append(c.Notes, "git restored it afterwards")
	}
	if f.private {
		c.Notes = append(c.Notes, "it is private, so its content is not shown")
	} else if unified.Body != "" {
		c.Diff = "--- " + from + "\n+++ " + to + "\n" + unified.Body
	}
	return c
}

// Stat returns "+N -M".
func (c FileChange) Stat() privacy.Text { return privacy.Sprintf("+%d -%d", c.Added, c.Removed) }
