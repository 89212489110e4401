package explain

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/diff"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/session/timeline"
	"enforce/internal/transcript"
)

// Revert is an edit that was undone.
type Revert struct {
	File   privacy.Text  `json:"file"`
	Edit   timeline.Call `json:"edit"`
	Undone timeline.Call `json:"undone_by"`
}

// revertFinder follows a session's edits to find those that are undone.
type revertFinder struct {
	reverts []Revert
	// files names those that were changed, in order.
	files []privacy.Text
	// standing has the edits of each file that stand, by their balance.
	standing map[string]map[uint64][]editSignature
	// uncommitted has the files that were edited since the last commit.
	uncommitted map[string]timeline.Call
	// untracked has those that were created since then, which git does not restore.
	untracked map[string]bool
}

// editSignature has the sum of the hashes of the lines that it adds, less those that it removes. Its undoing has the opposite.
type editSignature struct {
	lineSum uint64
	// around has the hashes of the unchanged lines just above and below it, or 0 where the log shows none.
	around [2]uint64
	call   timeline.Call
}

// undoes is for an edit of the opposite balance. It tells an undoing from the second half of a move, which has other lines around it.
func (e editSignature) undoes(earlier editSignature) bool {
	elsewhere := func(side int) bool {
		return e.around[side] != 0 && earlier.around[side] != 0 && e.around[side] != earlier.around[side]
	}
	return !elsewhere(0) || !elsewhere(1)
}

func (l *revertFinder) watch(step *replay.Step, b *timeline.Entry) {
	if l.standing == nil {
		l.standing = map[string]map[uint64][]editSignature{}
		l.uncommitted = map[string]timeline.Call{}
		l.untracked = map[string]bool{}
	}
	for _, change := range step.Written() {
		name := step.Env.Name(change.Path)
		if l.standing[change.Path] == nil {
			l.standing[change.Path] = map[uint64][]editSignature{}
			if !change.Deleted && !disk.IsAbs(name.String()) {
				l.files = append(l.files, name)
			}
		}
		made := l.standing[change.Path]
		this := signatureOf(change, b.Call())
		opposites := made[-this.lineSum]
		if i := slices.IndexFunc(opposites, this.undoes); i >= 0 {
			l.reverts = append(l.reverts, Revert{name, opposites[i].call, this.call})
			made[-this.lineSum] = slices.Delete(opposites, i, i+1)
		} else if this.lineSum != 0 {
			made[this.lineSum] = append(made[this.lineSum], this)
		}
		l.untracked[change.Path] = l.untracked[change.Path] || change.Created
		if l.uncommitted[change.Path].Number == 0 {
			l.uncommitted[change.Path] = this.call
		}
	}
	git := gitEffectOf(step)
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
			l.reverts = append(l.reverts, Revert{step.Env.Name(file), call, b.Call()})
			clear(l.standing[file])
			delete(l.uncommitted, file)
		}
	}
	slices.SortFunc(l.reverts[first:], func(a, b Revert) int { return cmp.Compare(a.File, b.File) })
}

func signatureOf(change transcript.Change, call timeline.Call) editSignature {
	made := editSignature{call: call}
	edits := change.Hunks
	if len(edits) == 0 {
		edits = change.Edits
	}
	for _, e := range edits {
		if e.Whole { // what it replaced is not known
			return editSignature{call: call}
		}
		before := diff.CompactLines(e.Old)
		after := diff.CompactLines(e.New)
		for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
			made.around[0] = xxhash.Sum64String(before[0])
			before = before[1:]
			after = after[1:]
		}
		for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
			made.around[1] = xxhash.Sum64String(before[len(before)-1])
			before = before[:len(before)-1]
			after = after[:len(after)-1]
		}
		for _, line := range after {
			made.lineSum += xxhash.Sum64String(line)
		}
		for _, line := range before {
			made.lineSum -= xxhash.Sum64String(line)
		}
	}
	return made
}
