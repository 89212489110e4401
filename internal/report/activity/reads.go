package activity

import (
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/transcript"
	"enforce/policy/shell"
)

// fileRead is a call's use of a file, named from the root of the session's checkout.
type fileRead struct {
	Key       uint64
	UnixMilli int64
	Path      privacy.Text
}

// FileReads counts the sessions that read each of the project's files, by its scrubbed path from the root.
func FileReads(q report.Query) map[string]int {
	counts := map[string]int{}
	calls := session.CopiedCalls{}
	for i, reads := range session.Gather(q.History, "file-reads", q.Sessions(), nil, filesRead) {
		counted := map[privacy.Text]bool{}
		for _, t := range reads {
			if !calls.IsCopy(t.Key, i) && q.Covers(t.UnixMilli) && !counted[t.Path] {
				counted[t.Path] = true
				counts[t.Path.String()]++
			}
		}
	}
	return counts
}

func filesRead(s *session.Session) []fileRead {
	var reads []fileRead
	for step := range replay.Steps(s, replay.NoPolicy(), transcript.Outcomes) {
		for _, part := range step.FilesShown() {
			if rel := s.PathInCheckout(part.Path); rel != "" && part.Kind == shell.File {
				reads = append(reads, fileRead{step.Key(), step.Time.UnixMilli(), step.Env.Secrets.Scrub(rel)})
			}
		}
	}
	return reads
}
