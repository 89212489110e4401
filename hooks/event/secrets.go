package event

import (
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// searchTimeout is how long a hook looks for private files, which leaves it time to answer on a slow disk.
const searchTimeout = 1500 * time.Millisecond

// Scrubber returns the project's. Unless one was set, it is opened when first needed.
func (env *Env) Scrubber() *privacy.Scrubber {
	if env.Secrets != nil {
		return env.Secrets
	}
	from := privacy.Sources{Project: env.Project, Files: env.Files, Environ: env.Environ, ReadOnly: true}
	if e := env.Current; e != nil {
		from.ReadOnly = false
		from.Search = env.searchFor(e)
		from.Patience = searchTimeout
		from.Command = e.Call.CommandLine()
		if e.Kind == BeforeTool { // a verdict is waiting
			from.Patience /= 5
		} else {
			from.Named = env.namedFiles(e)
		}
	}
	env.Secrets = privacy.Open(from)
	if env.Secrets.Problem != nil {
		env.Faults = append(env.Faults, env.Secrets.Problem)
	}
	return env.Secrets
}

// searchFor keeps the check of every folder for when someone may have made a private file unseen: the user, or a program.
func (env *Env) searchFor(e *Event) privacy.SearchExtent {
	ranProgram := e.Kind != BeforeTool && e.Call.Action == tool.Shell && len(env.Script(e).Mutating) > 0
	switch {
	case e.Kind == SessionStart && e.Start != Compacted:
		return privacy.AllFolders
	case e.Kind == Prompt || ranProgram:
		return privacy.AllFoldersWhenDue
	}
	return privacy.KnownFolders
}

// maxSearchedForPaths is how much of a command is searched for names. What lies beyond is a file's content.
const maxSearchedForPaths = 8 << 10

// namedFiles returns the paths that a call mentions, since a program may print a private file from anywhere, or have just made one.
func (env *Env) namedFiles(e *Event) (files []string) {
	if e.Call.Action == tool.Write {
		return e.Call.Written()
	}
	command := e.Call.CommandLine()
	isSeparator := func(r rune) bool {
		return r < 0x80 && !text.IsAlphanumeric(byte(r)) && !strings.ContainsRune("/.-_~$@+", r)
	}
	for word := range strings.FieldsFuncSeq(command[:min(len(command), maxSearchedForPaths)], isSeparator) {
		if !strings.ContainsAny(word, "./") {
			continue
		}
		if home, rest, _ := strings.Cut(word, "/"); home == "~" || home == "$HOME" {
			word = disk.Abs(env.Project.User.Home, rest)
		}
		// The command may have changed its folder on the way.
		for _, dir := range slices.Compact([]string{e.Dir, env.Script(e).Dir}) {
			if file := disk.Abs(dir, word); dir != "" && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}
