// Package notes writes down, as they happen, the facts of a conversation that
// should outlive compaction. The transcript cannot serve: it lags the hooks and
// may be too long to read.
package notes

import (
	"cmp"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/tool"
	"enforce/state"
)

// How many of each kind of fact are kept.
const (
	MaxRequests    = 5 // the first and the latest four
	MaxConstraints = 40
	MaxFiles       = 40
	maxTodos       = 30
)

const removed = " (removed)"

// Take records what an event adds to its thread's notes. It never has anything to say.
func Take(e *event.Event, env *event.Env) event.Decision {
	if e.Thread.Session == "" {
		return event.Decision{}
	}
	switch {
	case e.Kind == event.SessionStart && e.Start != event.Compacted:
		env.State.Notes(e.Thread).FromStart = e.Start == event.Fresh
	case e.Kind == event.Prompt && e.Text != "" && env.Project.Config.Compaction:
		takePrompt(e, env)
	case e.Kind == event.AfterTool && e.Call.Action == tool.Write:
		takeEdits(e, env)
	case e.Kind == event.AfterTool && e.Call.Action == tool.Plan:
		takeTodos(env.Scrubber(), env.State.Notes(e.Thread), e.Call.Todos)
	case e.Call.Action == tool.Shell:
		takeWrites(e, env)
	}
	return event.Decision{}
}

// Add appends a fact, or moves it to the end if it is known, and keeps the latest n.
func Add(facts []state.Note, f state.Note, n int) []state.Note {
	facts = append(slices.DeleteFunc(facts, func(old state.Note) bool { return old.Text == f.Text }), f)
	return facts[max(len(facts)-n, 0):]
}

// takeFile notes a changed file. A subagent's work is its session's too.
func takeFile(name privacy.Text, e *event.Event, env *event.Env) {
	for _, thread := range slices.Compact([]state.Thread{e.Thread, {Session: e.Thread.Session}}) {
		notes := env.State.Notes(thread)
		notes.Files = slices.DeleteFunc(notes.Files, func(f state.Note) bool {
			return strings.TrimSuffix(f.Text.String(), removed) == strings.TrimSuffix(name.String(), removed)
		})
		notes.Files = Add(notes.Files, state.Note{Text: name, At: e.Time}, MaxFiles)
	}
}

func takeEdits(e *event.Event, env *event.Env) {
	if e.Call.Patch == nil && e.Call.Path != "" {
		takeFile(env.Name(e.Call.Path), e, env)
	}
	for _, f := range e.Call.Patch[:min(len(e.Call.Patch), MaxFiles)] {
		if f.Deleted || f.MovedTo != "" {
			takeFile(env.Name(f.Path)+removed, e, env)
		}
		if !f.Deleted {
			takeFile(env.Name(cmp.Or(f.MovedTo, f.Path)), e, env)
		}
	}
}

func takeWrites(e *event.Event, env *event.Env) {
	script := env.Script(e)
	for _, w := range script.Writes[:min(len(script.Writes), 2*MaxFiles)] {
		if w.Path == "" || w.Folder || w.IsLog || w.NeedsSuccess && e.Kind == event.ToolFailed {
			continue
		}
		name := env.Name(w.Path)
		if disk.IsAbs(name.String()) {
			continue
		}
		// The command may have failed before it got this far.
		info, err := env.Files.Stat(w.Path)
		switch {
		case err == nil && !info.IsDir():
			takeFile(name, e, env)
		case err != nil && w.Removes && len(script.Mutating) == 1 && !strings.Contains(w.Path, "*"):
			takeFile(name+removed, e, env)
		}
	}
}

func takeTodos(scrubber *privacy.Scrubber, notes *state.Notes, change tool.Todos) {
	if change.Replace {
		notes.Todos = nil
	}
	notes.Planned = true
	for _, item := range change.Items {
		i := slices.IndexFunc(notes.Todos, func(t state.Todo) bool { return t.ID == item.ID })
		if i < 0 {
			i = len(notes.Todos)
			notes.Todos = append(notes.Todos, state.Todo{ID: item.ID})
		}
		todo := &notes.Todos[i]
		if item.Text != "" {
			todo.Text = scrubber.Line(item.Text, 140)
		}
		if item.Status != tool.Unchanged {
			todo.Started = item.Status == tool.Started
		}
		if item.Status == tool.Closed || todo.Text == "" {
			notes.Todos = slices.Delete(notes.Todos, i, i+1)
		}
		notes.Todos = notes.Todos[max(len(notes.Todos)-maxTodos, 0):]
	}
}
