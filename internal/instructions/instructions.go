// Package instructions reads the files that agents load as their instructions:
// CLAUDE.md, AGENTS.md, GEMINI.md and what they import. It knows who loads each,
// which rules they hold, and which of those are repeated or out of date.
package instructions

import (
	"cmp"
	"fmt"
	"slices"

	"enforce/policy"
)

// File is one instruction file, under however many names.
type File struct {
	// Path is relative to the project's root, if the file lies inside. Links has its other names.
	Path  string   `json:"path"`
	Links []string `json:"links,omitempty"`
	Bytes int      `json:"bytes"`
	// Readers has an entry for each agent and scope in which the file is loaded.
	Readers []Reader `json:"readers"`
	// Unread says why there is no Text: the file is private, say, or outside the project.
	Unread string `json:"unread,omitempty"`
	Text   string `json:"-"`
	// Real is the absolute path, with links resolved.
	Real string `json:"-"`

	// recoded means that Text is not the bytes that are saved, as for UTF-16.
	recoded bool
}

// Reader is an agent that loads a file.
type Reader struct {
	Agent string `json:"agent"`
	// Scope is "" if every session loads the file. Otherwise it is the folder, with a
	// slash at its end, in which the agent must work, or the rule file whose paths must match.
	Scope string `json:"scope,omitempty"`
	// Via is the file that imports it; "" if the agent looks for it by name.
	Via string `json:"via,omitempty"`
	// Bytes is how much of it the agent is sent.
	Bytes int `json:"bytes"`
}

// Agents returns the names of those that load the file.
func (f *File) Agents() []string {
	var names []string
	for _, r := range f.Readers {
		if !slices.Contains(names, r.Agent) {
			names = append(names, r.Agent)
		}
	}
	return names
}

// Caveats says what of the file is not audited, or not sent.
func (f *File) Caveats() (notes []string) {
	if f.Unread != "" {
		notes = append(notes, f.Path+" is loaded, but only its size was taken: "+f.Unread+".")
	}
	if a, ok := f.truncatingAgent(f.Bytes); ok {
		notes = append(notes, fmt.Sprintf("By default %s loads only the first %d KB of %s.", a.Title, a.Instructions.MaxBytes>>10, f.Path))
	}
	return notes
}

// AlwaysLoadedBytes returns how many of the file's bytes every session of the agent is sent.
func (f *File) AlwaysLoadedBytes(agent string) int {
	for _, r := range f.Readers {
		if r.Agent == agent && r.Scope == "" {
			return r.Bytes
		}
	}
	return 0
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func (p Place) compare(q Place) int { return cmp.Or(cmp.Compare(p.File, q.File), p.Line-q.Line) }

// Import is a file that another names with "@".
type Import struct {
	Place
	Target string
}

// Set is a project's instruction files.
type Set struct {
	Root  string
	Files []*File
	// DanglingImports has the imports that lead nowhere.
	DanglingImports []Import

	project *policy.Project
	rules   []*Rule
}

// AlwaysLoadedBytes returns how many bytes of instructions every session of the agent is sent.
func (s *Set) AlwaysLoadedBytes(agent string) (bytes int) {
	for _, f := range s.Files {
		bytes += f.AlwaysLoadedBytes(agent)
	}
	return bytes
}
