// Package replay turns a logged session back into events, so that the checks can run on it as if it were happening now.
package replay

import (
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/session"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy/shell"
	"enforce/state"
)

// Step is a record with the event that a hook would have got for it.
type Step struct {
	*transcript.Record
	Event event.Event
	// Ran means that it is a prompt, or a call that was neither denied nor cancelled.
	Ran bool
	Env *event.Env

	files *loggedFiles
}

// Steps yields a session's records. The step is reused, and has one Env throughout.
func Steps(s *session.Session, p *Policy, detail transcript.Detail) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		files := p.newLoggedFiles()
		step := Step{files: files, Env: &event.Env{
			Project: p.openProject(files), Files: files, State: state.Open("", s.Start, 0), Client: agents.For(s.Agent.Name.String()),
			Secrets: s.Secrets(),
		}}
		prompts := 0
		for r := range s.Records(detail) {
			if r.Kind == transcript.Prompted && r.Thread == "" {
				prompts++
			}
			if r.Dir == "" {
				r.Dir = p.root
			}
			step.Record = r
			step.Env.Faults = nil
			step.Event, step.Ran = event.FromRecord(r, state.Thread{Session: s.ID.String(), Agent: r.Thread})
			step.Event.PromptID = strconv.Itoa(prompts)
			if r.Outcome == transcript.Failed && r.Result.ExitCode == 1 && !tool.Failed(r.Call.Command, 1) {
				r.Outcome = transcript.Succeeded
				step.Event.Kind = event.AfterTool
			}
			if !yield(&step) {
				return
			}
		}
	}
}

// Script returns what the call's command does, which for any other call is nothing.
func (s *Step) Script() *shell.Script {
	if s.Call.Action != tool.Shell {
		return &shell.Script{}
	}
	// The log has the folder in which the command began, as a hook has before the call.
	kind := s.Event.Kind
	s.Event.Kind = event.BeforeTool
	defer func() { s.Event.Kind = kind }()
	return s.Env.Script(&s.Event)
}

// Private reports whether a private rule covers the file.
func (s *Step) Private(file string) bool { return s.Env.Project.NamedPrivate(file) }

const labelWidth = 120

// Label describes the call in one line, without secrets or what it puts into a private file.
func (s *Step) Label() privacy.Text {
	if file := s.PrivateWrite(); file != "" {
		return "(a command that writes " + s.Env.Name(file) + ")"
	}
	about := ""
	switch c := &s.Call; c.Action {
	case tool.Shell:
		return s.Env.Secrets.Line(c.Command, labelWidth)
	case tool.Read, tool.Write:
		return s.Env.Label(&s.Event)
	case tool.Search, tool.List:
		about = strings.Join(append([]string{c.Pattern}, c.Globs...), " ")
		if path := disk.Clean(c.Path); path != s.Env.Project.Root {
			about += " in " + s.Env.Name(path).String()
		}
	default: // its first words mostly say what it is for
		gjson.Parse(c.Input).ForEach(func(_, value gjson.Result) bool {
			about += " " + value.Str
			return len(about) < 16
		})
	}
	return s.Env.Secrets.Line(s.Call.Tool+" "+about, labelWidth)
}

// PrivateWrite returns a private file into which the call's command puts text of its own, or "".
func (s *Step) PrivateWrite() string {
	for _, w := range s.Script().Writes {
		if w.Path != "" && !w.NeedsSuccess && s.Private(w.Path) {
			return w.Path
		}
	}
	return ""
}

// Written returns what the call did to files, through the shell too.
func (s *Step) Written() []transcript.Change {
	if s.Kind != transcript.Called || !s.Ran || s.Call.Action != tool.Shell || s.Resumed {
		return s.Changes
	}
	var changes []transcript.Change
	for _, w := range s.Script().Writes {
		if !namesOneFile(w) || !s.surelyHappened(w) {
			continue
		}
		change := transcript.Change{Path: disk.Clean(w.Path), Shell: true, Deleted: w.Removes}
		if w.Text != "" {
			change.Edits = []tool.Edit{{New: w.Text, Whole: w.Overwrites, Append: !w.Overwrites}}
		}
		// A copy is listed both as a file and as put into a folder, since it could be either.
		isFolder := func(c transcript.Change) bool { return !c.Deleted && c.Path == disk.Parent(change.Path) }
		if !w.NeedsSuccess || !slices.ContainsFunc(changes, isFolder) {
			changes = append(changes, change)
		}
	}
	return joinMoves(changes, s.Script().Mutating)
}

// namesOneFile reports whether a write is an edit of one known file, and not a log, a folder or git's restoring.
func namesOneFile(w shell.Write) bool {
	if w.Folder || w.IsLog || w.Restores {
		return false
	}
	return w.Path != "" && !strings.ContainsAny(w.Path, "*?")
}

// surelyHappened reports whether a write took place. Of a command that failed, only a redirection
// is known to have, and not if it came after "&&".
func (s *Step) surelyHappened(w shell.Write) bool {
	return s.Outcome == transcript.Succeeded || !w.NeedsSuccess && !s.failedBefore(w)
}

// joinMoves merges the removal and the creation of a renamed file into one change. It requires the same
// extension on both names, which a folder or a scratch file would lack.
func joinMoves(changes []transcript.Change, commands []shell.Command) []transcript.Change {
	for _, c := range commands {
		words := slices.DeleteFunc(append([]string{c.Name}, c.Args...), func(word string) bool {
			return word == "git" || strings.HasPrefix(word, "-")
		})
		if len(words) != 3 || words[0] != "mv" || path.Ext(words[1]) == "" || path.Ext(words[1]) != path.Ext(words[2]) {
			continue
		}
		for i := 1; i < len(changes); i++ {
			from, to := changes[i-1], changes[i]
			named := path.Base(from.Path) == path.Base(words[1]) && path.Base(to.Path) == path.Base(words[2])
			if named && from.Edits == nil && to.Edits == nil && !to.Deleted {
				changes = slices.Replace(changes, i-1, i+1, transcript.Change{Path: from.Path, MovedTo: to.Path, Shell: true})
				break
			}
		}
	}
	return changes
}

// failedBefore reports whether a failed command may have stopped short of the write.
func (s *Step) failedBefore(w shell.Write) bool {
	before, _, _ := strings.Cut(s.Script().MainCommand, w.Path[strings.LastIndexByte(w.Path, '/')+1:])
	return strings.Contains(before, "&&") && !strings.HasPrefix(before, "mkdir ")
}

// FilesShown returns the files and searches that a call displayed, if it succeeded.
func (s *Step) FilesShown() []shell.OutputPart {
	switch {
	case s.Kind != transcript.Called || s.Outcome != transcript.Succeeded:
		return nil
	case s.Call.Action == tool.Read:
		return []shell.OutputPart{{Path: s.Call.Path}}
	}
	return s.Script().ShownFiles
}
