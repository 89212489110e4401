package report

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/text"
	"enforce/internal/transcript"
)

// Revert is an edit that was undone.
type Revert struct {
	File   privacy.Text `json:"file"`
	Edit   Call         `json:"edit"`
	Undone Call         `json:"undone_by"`
}

// editLog follows a session's edits to find those that are undone.
type editLog struct {
	reverts []Revert
	// files names those that were changed, in order.
	files []privacy.Text
	// made has the edits of each file that stand, by their balance.
	made map[string]map[uint64][]edit
	// uncommitted has the files that were edited since the last commit.
	uncommitted map[string]Call
	// untracked has those that were created since then, which git does not restore.
	untracked map[string]bool
}

// edit has the sum of the hashes of the lines that it adds, less those that it removes. Its undoing has the opposite.
type edit struct {
	balance uint64
	// around has the hashes of the unchanged lines just above and below it, or 0 where the log shows none.
	around [2]uint64
	call   Call
}

// undoes is for an edit of the opposite balance. It tells an undoing from the second half of a move, which has other lines around it.
func (e edit) undoes(earlier edit) bool {
	elsewhere := func(side int) bool {
		return e.around[side] != 0 && earlier.around[side] != 0 && e.around[side] != earlier.around[side]
	}
	return !elsewhere(0) || !elsewhere(1)
}

func (l *editLog) watch(step *replay.Step, b *beat) {
	if l.made == nil {
		l.made, l.uncommitted, l.untracked = map[string]map[uint64][]edit{}, map[string]Call{}, map[string]bool{}
	}
	for _, change := range step.Written() {
		name := step.Env.Name(change.Path)
		if l.made[change.Path] == nil {
			l.made[change.Path] = map[uint64][]edit{}
			if !change.Deleted && !disk.IsAbs(name.String()) {
				l.files = append(l.files, name)
			}
		}
		made, this := l.made[change.Path], editOf(change, b.call())
		opposites := made[-this.balance]
		if i := slices.IndexFunc(opposites, this.undoes); i >= 0 {
			l.reverts = append(l.reverts, Revert{name, opposites[i].call, this.call})
			made[-this.balance] = slices.Delete(opposites, i, i+1)
		} else if this.balance != 0 {
			made[this.balance] = append(made[this.balance], this)
		}
		l.untracked[change.Path] = l.untracked[change.Path] || change.Created
		if l.uncommitted[change.Path].Number == 0 {
			l.uncommitted[change.Path] = this.call
		}
	}
	git := gitWorkOf(step)
	if git.saves {
		clear(l.uncommitted)
		clear(l.untracked)
	}
	if git.restored == nil {
		return
	}
	first := len(l.reverts)
	for file, call := range l.uncommitted {
		if git.restores(file) && !l.untracked[file] {
			l.reverts = append(l.reverts, Revert{step.Env.Name(file), call, b.call()})
			clear(l.made[file])
			delete(l.uncommitted, file)
		}
	}
	slices.SortFunc(l.reverts[first:], func(a, b Revert) int { return cmp.Compare(a.File, b.File) })
}

// gitWork is what a call had git do with the edits so far.
type gitWork struct {
	// saves means that they are kept whatever is restored afterwards.
	saves    bool
	restored []string
}

func gitWorkOf(step *replay.Step) (work gitWork) {
	if step.Kind != transcript.Called || step.Outcome != transcript.Succeeded {
		return work
	}
	for _, w := range step.Script().Writes {
		if w.Restores && w.Path != "" {
			work.restored = append(work.restored, disk.Clean(w.Path))
		}
	}
	for _, c := range step.Script().Mutating {
		switch {
		case c.Name != "git" || len(c.Args) == 0:
		case text.Listed("commit stash", c.Args[0]), slices.Contains(c.Args, "--ours"), slices.Contains(c.Args, "--theirs"):
			work.saves = true
		case c.Args[0] == "reset" && slices.Contains(c.Args, "--hard"):
			work.restored = append(work.restored, step.Env.Project.Root)
		}
	}
	return work
}

func (w gitWork) restores(file string) bool {
	return slices.ContainsFunc(w.restored, func(path string) bool {
		_, inside := disk.Rel(path, file)
		return inside
	})
}

func editOf(change transcript.Change, call Call) edit {
	made, edits := edit{call: call}, change.Hunks
	if len(edits) == 0 {
		edits = change.Edits
	}
	for _, e := range edits {
		if e.Whole { // what it replaced is not known
			return edit{call: call}
		}
		before, after := squeezed(e.Old), squeezed(e.New)
		for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
			made.around[0], before, after = xxhash.Sum64String(before[0]), before[1:], after[1:]
		}
		for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
			made.around[1], before, after = xxhash.Sum64String(before[len(before)-1]), before[:len(before)-1], after[:len(after)-1]
		}
		for _, line := range after {
			made.balance += xxhash.Sum64String(line)
		}
		for _, line := range before {
			made.balance -= xxhash.Sum64String(line)
		}
	}
	return made
}
