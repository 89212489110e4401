package shell

import (
	"cmp"
	"path"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// write sends a stream to the file that word names.
func (a *analysis) write(word string, s stream, whole bool) (passed stream) {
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
		for _, l := range s.looks {
			if l.Kind == Search && a.spend(1) {
				l.LinesSelected = true
				if a.searched == nil {
					a.searched = map[string][]OutputPart{}
				}
				a.searched[file] = append(a.searched[file], l)
			}
		}
		if len(a.Writes) < maxWords {
			w := Write{Path: file, IsLog: s.foreign && a.isLog(file), Overwrites: whole}
			if Known(s.text) {
				w.Text = s.text
			}
			a.Writes = append(a.Writes, w)
			if whole {
				if a.fresh == nil {
					a.fresh = map[string]bool{}
				}
				a.fresh[w.Path] = true
			}
		}
	}
	return stream{foreign: s.foreign}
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

// effect is edit for the work of a program that may fail to do it. It returns the writes that it adds.
func (a *analysis) effect(words ...string) []Write {
	first := len(a.Writes)
	a.edit(words...)
	for i := first; i < len(a.Writes); i++ {
		a.Writes[i].NeedsSuccess = true
	}
	return a.Writes[first:]
}

// undo is effect for files that are restored, or else removed.
func (a *analysis) undo(restores bool, words ...string) {
	writes := a.effect(words...)
	for i := range writes {
		writes[i].Restores, writes[i].Removes = restores, !restores
	}
}

// isLog reports a file that captured output is only parked in, unlike generated source.
func (a *analysis) isLog(file string) bool {
	_, inside := disk.Rel(a.ctx.Root, disk.Clean(file))
	return !inside || text.Listed(".log .txt .out .err .tmp .", cmp.Or(path.Ext(file), "."))
}
