package report

import (
	"cmp"
	"slices"
	"strings"

	"enforce/internal/diff"
	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// FileChange is what a session did to one file, all told.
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
	Session  Ref          `json:"session"`
	Files    []FileChange `json:"files"`
	Added    int          `json:"added"`
	Removed  int          `json:"removed"`
	Commands []Call       `json:"commands"`
	// Description is a draft for a pull request, in Markdown.
	Description privacy.Text `json:"pr_description"`
	Footer
}

// restored is the status of a file whose edits git threw away.
const restored = "restored"

// changing is a file while the session is read.
type changing struct {
	FileChange
	diff                                diff.File
	created, deleted, private, restored bool
	// saved means that git has some of its edits.
	saved bool
}

type changeLog struct {
	files map[string]*changing
	// folders has those above the written files, and unsaved the files that were written since git last took any.
	folders map[string]bool
	unsaved []*changing
}

func (l *changeLog) watch(step *replay.Step, _ *beat) {
	if r := step.Result; step.Kind == transcript.Called && step.Call.Action == tool.Read && step.Outcome == transcript.Succeeded && r.Output != "" {
		entry(l.files, disk.Clean(step.Call.Path)).diff.Saw(r.Output, r.Skip, r.Skip == 0 && r.TotalLines > 0 && r.Lines >= r.TotalLines)
	}
	for _, change := range step.Written() {
		path := disk.Clean(change.Path)
		if change.Shell && change.Deleted && l.folders[path] {
			l.removeFolder(path)
		}
		f := entry(l.files, path)
		f.Edits++
		if f.Edits == 1 {
			f.created = change.Created
		}
		l.unsaved = append(l.unsaved, f)
		for dir := disk.Parent(cmp.Or(change.MovedTo, path)); !l.folders[dir]; dir = disk.Parent(dir) {
			l.folders[dir] = true
		}
		f.diff.Apply(change)
		f.deleted, f.restored = change.Deleted, false
		f.Shell, f.Subagent, f.private = f.Shell || change.Shell, f.Subagent || step.Thread != "", f.private || step.Private(path)
		f.Path = step.Env.Name(path)
		if change.MovedTo != "" {
			delete(l.files, path)
			l.files[change.MovedTo], f.From, f.Path = f, cmp.Or(f.From, f.Path), step.Env.Name(change.MovedTo)
			f.private = f.private || step.Private(change.MovedTo)
		}
	}
	git := gitWorkOf(step)
	if git.saves {
		for _, f := range l.unsaved {
			f.saved = true
		}
		l.unsaved = nil
	}
	if git.restored == nil {
		return
	}
	for path, f := range l.files {
		if f.Edits > 0 && git.restores(path) && (f.saved || !f.created) {
			f.restored = true
			if !f.saved {
				f.diff, f.deleted = diff.File{}, false
			}
		}
	}
}

// removeFolder deletes the files that were written in it, if it is one.
func (l *changeLog) removeFolder(folder string) {
	for path, f := range l.files {
		if strings.HasPrefix(path, folder+"/") && f.Edits > 0 && !f.deleted {
			f.diff.Apply(transcript.Change{Deleted: true})
			f.deleted = true
		}
	}
}

// Changes adds up what a session and its subagents wrote.
func (q Query) Changes(s *history.Session) Changes {
	p := q.policy(s)
	c := single(q, "changes", s, p.Stamp, func(s *history.Session) Changes {
		log := &changeLog{files: map[string]*changing{}, folders: map[string]bool{}}
		st := tell(s, p, log.watch)
		c := Changes{Session: q.ref(s)}
		for _, f := range sorted(log.files, func(a, b *changing) int { return cmp.Compare(a.Path, b.Path) }) {
			// What was made and removed again, as a scratch file is, is no change.
			if f.Edits > 0 && (!f.deleted || !f.created && !f.diff.Replaced) {
				change := f.finish(s.Secrets())
				c.Files, c.Added, c.Removed = append(c.Files, change), c.Added+change.Added, c.Removed+change.Removed
			}
		}
		commands := map[int]*Call{} // of one that was left running, how it ended
		for i := range st.beats {
			if b := &st.beats[i]; b.kind == transcript.Called && b.action == tool.Shell && b.outcome < transcript.Denied {
				*entry(commands, b.number) = b.call()
			}
		}
		c.Commands = sorted(commands, func(a, b *Call) int { return a.Number - b.Number })
		c.Description = describe(st, c.Files)
		return c
	})
	c.Files, c.Commands, c.Footer = list(c.Files), list(c.Commands), footer("see what went wrong on the way with `enforce rca "+s.Short+"`", s)
	if len(c.Files) > 0 {
		c.Next = "get the description alone with `enforce changes " + s.Short + " --pr`"
	}
	return c
}

func (f *changing) finish(secrets *privacy.Scrubber) FileChange {
	c, unified := f.FileChange, f.diff.Unified(secrets)
	c.Status, c.Added, c.Removed, c.Outside = "changed", unified.Plus, unified.Minus, disk.IsAbs(c.Path.String()) || c.Path.HasPrefix("~/")
	from, to := "a/"+cmp.Or(c.From, c.Path).TrimPrefix("/"), "b/"+c.Path.TrimPrefix("/")
	switch {
	case f.deleted:
		c.Status, to = "deleted", "/dev/null"
	case f.created:
		c.Status, from = "created", "/dev/null"
	case f.restored && !f.saved:
		c.Status = restored
	case f.diff.Replaced:
		c.Status, c.Notes = "written", append(c.Notes, "the log does not show what it held before, if anything")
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

// describe drafts a pull request from what was asked, what was changed and how the last test runs ended.
func describe(st *story, files []FileChange) privacy.Text {
	prompts := slices.DeleteFunc(st.prompts(), func(prompt privacy.Text) bool { return len(prompt) < minRequest })
	if len(prompts) == 0 {
		prompts = st.prompts()
	}
	var title privacy.Text = "Changes from a session"
	if len(prompts) > 0 {
		title = prompts[0].TrimPrefix("Implement the following plan:").TrimLeft("# ")
		for _, end := range [...]string{". ", " #", "? "} {
			title = title.Split(end)[0]
		}
	}
	out := []privacy.Text{"# " + title.TrimSuffix(".").Clip(72).Prose() + "\n\n## What was asked\n\n"}
	for _, prompt := range ends(prompts, 10) {
		out = append(out, "- "+prompt.Clip(maxPrompt).Prose()+"\n")
	}
	out = append(out, "\n## Changes\n\n")
	files = slices.DeleteFunc(slices.Clone(files), func(f FileChange) bool { return f.Outside || f.Status == restored })
	for _, f := range files {
		out = append(out, "- "+f.Path.CodeSpan()+": "+f.Status)
		if f.Added+f.Removed > 0 {
			out = append(out, ", "+f.Stat())
		}
		out = append(out, "\n")
	}
	if len(files) == 0 {
		out = append(out, "No file was changed.\n")
	}
	out = append(out, "\n## Testing\n\n")
	var runs []privacy.Text
	done, failed, edited := map[privacy.Text]bool{}, map[privacy.Text]bool{}, false
	for i := range slices.Backward(st.beats) {
		b := &st.beats[i]
		// A failure stands until it is resolved, whatever else of its family passed.
		open := b.runner && b.failure != nil && !failed[b.family]
		if open {
			failed[b.family], open = true, !st.resolved(i)
		}
		if open || b.runner && !done[b.family] && (b.worked() || b.failure != nil || b.noResult) {
			line := "- " + b.core.CodeSpan() + ": passed"
			if b.failure != nil {
				line = "- " + b.core.CodeSpan() + ": failed with " + b.failure.Line.CodeSpan()
			} else if b.noResult {
				line = "- " + b.core.CodeSpan() + ": run; the log does not say how it ended"
			}
			if edited {
				line += " (files were edited after this run)"
			}
			done[b.family], runs = true, append(runs, line+"\n")
		}
		edited = edited || b.edits && b.action == tool.Write
	}
	slices.Reverse(runs)
	return privacy.Join(out, "") + cmp.Or(privacy.Join(runs, ""), "No test or build was run.\n")
}

// minRequest is the length below which a prompt is taken for an answer, such as "yes, go ahead".
const minRequest = 16
