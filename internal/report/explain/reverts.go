package explain

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/diff"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/session/replay"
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
	// standing has each file's edits that have not been undone, by their lineSum.
	standing map[string]map[uint64][]editSignature
	// uncommitted has the files that were edited since the last commit.
	uncommitted map[string]timeline.Call
	// untracked has those that were created since then, which git does not restore.
	untracked map[string]bool
}

// editSignature identifies an edit well enough to recognise the one that undoes it.
type editSignature struct {
	// lineSum is the sum of the hashes of the added lines, less those of the removed ones. The undoing has the opposite sum.
	lineSum uint64
	// around has the hashes of the unchanged lines just above and below it, or 0 where the log shows none.
	around [2]uint64
	call   timeline.Call
}

// undoes tells, for an edit with the opposite lineSum, an undoing from the second half of a move, which has other lines around it.
func (e editSignature) undoes(earlier editSignature) bool {
	elsewhere := func(side int) bool {
		return e.around[side] != 0 && earlier.around[side] != 0 && e.around[side] != earlier.around[side]
	}
	return !elsewhere(0) || !elsewhere(1)
}

func (f *revertFinder) watch(step *replay.Step, e *timeline.Entry) {
	if f.standing == nil {
		f.standing = map[string]map[uint64][]editSignature{}
		f.uncommitted = map[string]timeline.Call{}
		f.untracked = map[string]bool{}
	}
	for _, change := range step.Written() {
		name := step.Env.Name(change.Path)
		if f.standing[change.Path] == nil {
			f.standing[change.Path] = map[uint64][]editSignature{}
			if !change.Deleted && !disk.IsAbs(name.String()) {
				f.files = append(f.files, name)
			}
		}
		made := f.standing[change.Path]
		this := signatureOf(change, e.Call())
		opposites := made[-this.lineSum]
		if i := slices.IndexFunc(opposites, this.undoes); i >= 0 {
			f.reverts = append(f.reverts, Revert{name, opposites[i].call, this.call})
			made[-this.lineSum] = slices.Delete(opposites, i, i+1)
		} else if this.lineSum != 0 {
			made[this.lineSum] = append(made[this.lineSum], this)
		}
		f.untracked[change.Path] = f.untracked[change.Path] || change.Created
		if f.uncommitted[change.Path].Number == 0 {
			f.uncommitted[change.Path] = this.call
		}
	}
	git := gitEffectOf(step)
	if git.saves {
		clear(f.uncommitted)
		clear(f.untracked)
	}
	if git.restored == nil {
		return
	}
	first := len(f.reverts)
	for file, call := range f.uncommitted {
		if git.restores(file) && !f.untracked[file] {
			f.reverts = append(f.reverts, Revert{step.Env.Name(file), call, e.Call()})
			clear(f.standing[file])
			delete(f.uncommitted, file)
		}
	}
	slices.SortFunc(f.reverts[first:], func(a, b Revert) int { return cmp.Compare(a.File, b.File) })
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
