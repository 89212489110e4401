package doctor

import (
	"sync"

	"enforce/internal/disk"
	"enforce/policy"
)

// contentJudge says what the default private rules make of a file, whatever the policy in force says. It is safe for concurrent use.
type contentJudge struct {
	mutex sync.Mutex
	bare  *policy.Project
}

func newContentJudge(root string) *contentJudge {
	bare := policy.Open(disk.OS{}, root, func(string) string { return "" })
	bare.Worktree = policy.Worktree{Root: root, Main: root}
	return &contentJudge{bare: bare}
}

func (j *contentJudge) holdsSecret(file string) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.bare.Sensitive(j.bare.Locate(disk.Abs(j.bare.Root, file)))
}
