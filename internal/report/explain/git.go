package explain

import (
	"slices"

	"enforce/internal/disk"
	"enforce/internal/session/replay"
	"enforce/internal/text"
	"enforce/internal/transcript"
)

// gitEffect is what a call had git do with the edits so far.
type gitEffect struct {
	// saves means that they are kept whatever is restored afterwards.
	saves    bool
	restored []string
}

func gitEffectOf(step *replay.Step) (effect gitEffect) {
	if step.Kind != transcript.Called || step.Outcome != transcript.Succeeded {
		return effect
	}
	for _, w := range step.Script().Writes {
		if w.Restores && w.Path != "" {
			effect.restored = append(effect.restored, disk.Clean(w.Path))
		}
	}
	for _, c := range step.Script().Mutating {
		switch {
		case c.Name != "git" || len(c.Args) == 0:
		case text.Listed("commit stash", c.Args[0]), slices.Contains(c.Args, "--ours"), slices.Contains(c.Args, "--theirs"):
			effect.saves = true
		case c.Args[0] == "reset" && slices.Contains(c.Args, "--hard"):
			effect.restored = append(effect.restored, step.Env.Project.Root)
		}
	}
	return effect
}

func (g gitEffect) restores(file string) bool {
	return slices.ContainsFunc(g.restored, func(path string) bool {
		_, inside := disk.Rel(path, file)
		return inside
	})
}
