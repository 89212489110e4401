package report

import (
	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy/shell"
)

// touch is a call's use of a file, named from the root of the session's checkout.
type touch struct {
	Key       uint64
	UnixMilli int64
	Path      privacy.Text
}

// FileReads counts the sessions that read each of the project's files, by its scrubbed path from the root.
func (q Query) FileReads() map[string]int {
	counts, calls := map[string]int{}, seen{}
	for i, touches := range history.Gather(q.History, "file-reads", q.sessions(), nil, filesRead) {
		counted := map[privacy.Text]bool{}
		for _, t := range touches {
			if !calls.before(t.Key, i) && q.covers(t.UnixMilli) && !counted[t.Path] {
				counted[t.Path] = true
				counts[t.Path.String()]++
			}
		}
	}
	return counts
}

func filesRead(s *history.Session) []touch {
	var touches []touch
	for step := range replay.Steps(s, replay.NoPolicy(), transcript.Outcomes) {
		for _, look := range filesShown(step) {
			if rel := inCheckout(s, look.Path); rel != "" && look.Kind == shell.File {
				touches = append(touches, touch{step.Key(), step.Time.UnixMilli(), step.Env.Secrets.Scrub(rel)})
			}
		}
	}
	return touches
}

// filesShown returns the looks of a call that succeeded.
func filesShown(step *replay.Step) []shell.OutputPart {
	switch {
	case step.Kind != transcript.Called || step.Outcome != transcript.Succeeded:
		return nil
	case step.Call.Action == tool.Read:
		return []shell.OutputPart{{Path: step.Call.Path}}
	}
	return step.Script().ShownFiles
}

// inCheckout returns a path as seen from the root of the session's checkout; "" if it lies outside.
func inCheckout(s *history.Session, path string) string {
	if path == "" {
		return ""
	}
	root := s.Tree().Root
	rel, inside := disk.Rel(root, disk.Clean(path))
	if !inside { // it may be spelled through a link
		rel, inside = disk.Rel(root, disk.Real(disk.OS{}, path))
	}
	if !inside {
		return ""
	}
	return rel
}
