// Package shell works out what a command line runs, reads, prints and writes,
// without running it.
//
// It evaluates the syntax tree over streams that carry, in place of bytes, an
// [OutputPart] for each file whose content flows through them. Known programs pass
// those on, narrow them or drop them. An unknown program drops them, so what
// cannot be understood is never reported.
package shell

import (
	"errors"
	"fmt"
	"io/fs"
)

// Limits on one command line, all far above real use.
const (
	MaxLength = 1 << 20
	maxFrames = 5000   // the parser takes about five to a level of nesting
	maxDepth  = 2000   // nested statements, counting each stage of a pipeline
	maxWords  = 4096   // arguments of one command, after expansion
	maxSteps  = 100000 // statements, words and folder entries together
	maxValue  = 16 << 10
	maxRounds = 200 // values of a for loop that are followed
)

// ErrLimit means that a command line is too large or too involved to analyse.
var ErrLimit = errors.New("the command is past a limit")

// PartKind says how an [OutputPart] uses its path.
type PartKind int

// The kinds of part.
const (
	File    PartKind = iota // the content of one file
	Search                  // the content of the files under a folder
	Listing                 // the names of the files under a folder
	Program                 // the output of a program that is not known to print files
)

// OutputPart is a part of a command's output, described by where it comes from: a file, a folder or a program.
type OutputPart struct {
	Kind PartKind
	Path string // absolute
	// Dir is the working directory of a Search, from which it names the files that it shows.
	Dir string
	// Command is set for a Program.
	Command *Command
	// GlobDir is the folder in which a wildcard found Path; "" if it was named.
	GlobDir string
	// OnlyMatching means that a Listing has only the files in which a search found something.
	OnlyMatching bool
	// NameGlob narrows a Search or Listing to the files that match this glob.
	NameGlob string

	// Skip lines come before the part, which has at most Count lines (0: all
	// the rest). With Tail they are the file's last.
	Skip, Count int
	Tail        bool
	// Bytes limits the whole part and Width each line of it; 0 is no limit.
	Bytes, Width int
	// LinesSelected means that a search or query chose the lines.
	LinesSelected bool
	// Reformatted means that the output no longer has the file's own lines.
	Reformatted bool
	// NoFileNames means that a Search may show lines without the true names of their files.
	NoFileNames bool
	// FromHistory means that the content comes from git's history. The lines of such a Search start with REV:FILE.
	FromHistory bool
	// JSON means that each line is wrapped in a JSON object that names its file, as by "rg --json".
	JSON bool
	// JustWritten means that the same command line wrote the file first.
	JustWritten bool
	// SkipsFiles means that a Search leaves out some files, such as those that git ignores.
	SkipsFiles bool

	// Filter has the commands that the lines go through, as far as they are understood.
	Filter *LineFilter
	// Keys, unless nil, means that only some keys of a JSON file are shown.
	Keys *JSONKeys
	// beyondFilter means that a command has changed the lines in a way that Filter cannot follow.
	beyondFilter bool
}

// JSONKeys says which keys of a JSON file a part shows.
type JSONKeys struct {
	// Path leads to their object, as "a.b" does; "" for the top one.
	Path string
	// Nested means that the keys of the objects within it are shown too.
	Nested bool
}

// IsPlainRead reports whether the part shows a file as it stands, and not what a search or a filter picks from it.
func (p OutputPart) IsPlainRead() bool { return p.Kind == File && !p.LinesSelected }

// Ranged reports whether the part is cut to a range of lines or bytes.
func (p OutputPart) Ranged() bool { return p.Count != 0 || p.Skip != 0 || p.Bytes != 0 }

// Write is a file that a command line changes.
type Write struct {
	Path string // absolute; "" if it is not known which
	// IsLog marks the capture of some program's output in a log, as opposed to an edit.
	IsLog bool
	// Overwrites means that the file's old content is gone.
	Overwrites bool
	// NeedsSuccess marks the work of one of [Script.Mutating], which did not happen if that failed.
	NeedsSuccess bool
	// Folder marks a folder that is only created or added to, or a file that is only touched.
	Folder bool
	// Removes marks a file that is deleted or moved away, and Restores one that git puts back.
	Removes, Restores bool
	// Text is what is written, if the command line says; "" otherwise.
	Text string
}

// Command is a program and its arguments.
type Command struct {
	Name string
	Args []string
}

// Script is what a command line does.
type Script struct {
	// Commands has all that the command line may run, in order: a wrapper before the command that it runs, a
	// substitution before the command that takes its output, every branch, and a function's body at each call.
	// A for loop's body comes once for each value that is known. Code that cannot be read is a command whose name is not [Known].
	Commands []*Invocation
	// ShownFiles has the files that reach the output, and ShownPrograms the programs.
	ShownFiles, ShownPrograms []OutputPart
	Writes                    []Write
	// Mutating lists the commands that may change something, without their wrappers.
	Mutating []Command
	// Waits means that it sleeps or waits.
	Waits bool
	// MayHideFailure means that a command can fail and the script still succeed, as before a pipe.
	MayHideFailure bool
	// Dir is the working directory at the end; "" if unknown.
	Dir string
	// MainCommand is the command line less a leading cd, any 2>&1, and the DisplaySuffix at
	// its end: a "| tail", "|| true" or "; echo" that only changes what is seen.
	MainCommand, DisplaySuffix string
}

// Edits reports whether the script edits a file, or if it failed, still did.
func (s *Script) Edits(failed bool) bool {
	for _, w := range s.Writes {
		if !w.IsLog && (!failed || !w.NeedsSuccess) {
			return true
		}
	}
	return false
}

// Context is the folders and files that a command line starts with.
type Context struct {
	Dir  string
	Root string // what "git rev-parse --show-toplevel" prints
	Home string
	// ReadDir expands globs. If nil they are left as written.
	ReadDir func(string) ([]fs.DirEntry, error)
	// IsDir reports whether a path is a folder. If nil, any path may be one.
	IsDir func(string) bool
}

// Analyze returns what the command line does. One that does not parse, or is
// past a limit, is an unknown action that shows nothing; only the latter is an error.
func Analyze(command string, ctx Context) (*Script, error) {
	unread := &Script{Commands: []*Invocation{unknownInvocation()}, Mutating: []Command{{}}, Dir: ctx.Dir, MainCommand: command}
	if len(command) > MaxLength {
		return unread, fmt.Errorf("%w: longer than %d KB", ErrLimit, MaxLength>>10)
	}
	a := &analysis{ctx: ctx, scope: scope{dir: ctx.Dir}, invocations: &invocationList{}}
	file := a.parse(command)
	if file != nil {
		a.show(a.list(file.Stmts, stream{}))
	}
	if file == nil || a.err != nil {
		return unread, a.err
	}
	a.Dir = a.dir
	a.Commands = a.invocations.result()
	a.MainCommand, a.DisplaySuffix = splitMainCommand(command, file, a.dir != "")
	return &a.Script, nil
}
