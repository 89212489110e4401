package shell

import (
	"cmp"
	"path"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// write sends a stream to the file that word names, and returns what still reaches standard output.
func (a *analysis) write(word string, s stream, overwrites bool) stream {
	switch word {
	case "/dev/stdout", "/dev/fd/1":
		return s
	case "/dev/stderr", "/dev/fd/2", "/dev/tty":
		if !a.silenced {
			a.show(s)
		}
	case "/dev/null":
	default:
		file := a.path(word)
		a.rememberSearches(file, s)
		a.recordWrite(file, s, overwrites)
	}
	return stream{fromProgram: s.fromProgram}
}

// rememberSearches notes the searches whose results go to a file, since the command line may print it later.
func (a *analysis) rememberSearches(file string, s stream) {
	for _, part := range s.parts {
		if part.Kind != Search || !a.spend(1) {
			continue
		}
		part.LinesSelected = true
		if a.savedSearches == nil {
			a.savedSearches = map[string][]OutputPart{}
		}
		a.savedSearches[file] = append(a.savedSearches[file], part)
	}
}

func (a *analysis) recordWrite(file string, s stream, overwrites bool) {
	if len(a.Writes) >= maxWords {
		return
	}
	w := Write{Path: file, IsLog: s.fromProgram && a.isLog(file), Overwrites: overwrites}
	if Known(s.text) {
		w.Text = s.text
	}
	a.Writes = append(a.Writes, w)
	if overwrites {
		if a.overwritten == nil {
			a.overwritten = map[string]bool{}
		}
		a.overwritten[file] = true
	}
}

// edit records a change to each of the files; with none, to some unknown file.
func (a *analysis) edit(words ...string) {
	if len(words) == 0 {
		words = []string{unknown}
	}
	for _, word := range words {
		a.write(word, stream{}, false)
	}
}

// editOnSuccess is [analysis.edit] for the work of a program that may fail to do it. It returns the writes that it adds.
func (a *analysis) editOnSuccess(words ...string) []Write {
	first := len(a.Writes)
	a.edit(words...)
	for i := first; i < len(a.Writes); i++ {
		a.Writes[i].NeedsSuccess = true
	}
	return a.Writes[first:]
}

// removes records files that a program deletes or moves away.
func (a *analysis) removes(words ...string) {
	writes := a.editOnSuccess(words...)
	for i := range writes {
		writes[i].Removes = true
	}
}

// restores records files that git puts back.
func (a *analysis) restores(words ...string) {
	writes := a.editOnSuccess(words...)
	for i := range writes {
		writes[i].Restores = true
	}
}

// isLog reports whether output that is written to a file is a log, rather than generated source.
func (a *analysis) isLog(file string) bool {
	_, inside := disk.Rel(a.ctx.Root, disk.Clean(file))
	return !inside || text.Listed(".log .txt .out .err .tmp .", cmp.Or(path.Ext(file), "."))
}
