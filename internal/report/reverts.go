package report

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/disk"
	"enforce/internal/replay"
	"enforce/internal/transcript"
)

// Revert is an edit that was undone.
type Revert struct {
	File   string `json:"file"`
	Edit   Call   `json:"edit"`
	Undone Call   `json:"undone_by"`
}

// editLog follows a session's edits to find those that are undone.
type editLog struct {
	reverts []Revert
	// files names those that were changed, in order.
	files []string
	// made has the edits of each file that stand.
	made map[string][]edit
	// uncommitted has the files that were edited since the last commit.
	uncommitted map[string]Call
}

// edit has the sum of the hashes of the lines that it adds, less those that it removes. Its undoing has the opposite.
type edit struct {
	balance uint64
	call    Call
}

func (l *editLog) watch(step *replay.Step, b *beat) {
	if l.made == nil {
		l.made, l.uncommitted = map[string][]edit{}, map[string]Call{}
	}
	for _, change := range step.Written() {
		name := step.Env.Name(change.Path)
		if _, known := l.made[change.Path]; !known && !change.Deleted && !disk.IsAbs(name) {
			l.files = append(l.files, name)
		}
		made, balance := l.made[change.Path], balanceOf(change)
		if i := slices.IndexFunc(made, func(e edit) bool { return e.balance == -balance }); i >= 0 && balance != 0 {
			l.reverts, l.made[change.Path] = append(l.reverts, Revert{name, made[i].call, b.call()}), slices.Delete(made, i, i+1)
		} else {
			l.made[change.Path] = append(made, edit{balance, b.call()})
		}
		if _, ok := l.uncommitted[change.Path]; !ok {
			l.uncommitted[change.Path] = b.call()
		}
	}
	if step.Kind == transcript.Called && step.Outcome == transcript.Succeeded {
		l.watchGit(step, b)
	}
}

func (l *editLog) watchGit(step *replay.Step, b *beat) {
	var restored []string
	for _, w := range step.Script().Writes {
		if w.Restores && w.Path != "" {
			restored = append(restored, disk.Clean(w.Path))
		}
	}
	for _, c := range step.Script().Acts {
		switch {
		case c.Name != "git" || len(c.Args) == 0:
		case c.Args[0] == "commit" || c.Args[0] == "stash", slices.Contains(c.Args, "--ours"), slices.Contains(c.Args, "--theirs"):
			clear(l.uncommitted)
		case c.Args[0] == "reset" && slices.Contains(c.Args, "--hard"):
			restored = append(restored, step.Env.Project.Root)
		}
	}
	first := len(l.reverts)
	for file, call := range l.uncommitted {
		if slices.ContainsFunc(restored, func(path string) bool {
			_, inside := disk.Rel(path, file)
			return inside
		}) {
			l.reverts, l.made[file] = append(l.reverts, Revert{step.Env.Name(file), call, b.call()}), nil
			delete(l.uncommitted, file)
		}
	}
	slices.SortFunc(l.reverts[first:], func(a, b Revert) int { return strings.Compare(a.File, b.File) })
}

func balanceOf(change transcript.Change) (balance uint64) {
	sum := func(s string) (n uint64) {
		for line := range strings.Lines(s) {
			if line = strings.TrimSpace(line); line != "" {
				n += xxhash.Sum64String(line)
			}
		}
		return n
	}
	edits := change.Hunks
	if len(edits) == 0 {
		edits = change.Edits
	}
	for _, e := range edits {
		if e.Whole { // what it replaced is not known
			return 0
		}
		balance += sum(e.New) - sum(e.Old)
	}
	return balance
}
