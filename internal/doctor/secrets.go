package doctor

import (
	"sync"

	"enforce/internal/disk"
	"enforce/policy"
)

// secretDetector says what the default private rules make of a file, whatever the policy in force says.
// It is safe for concurrent use.
type secretDetector struct {
	mutex         sync.Mutex
	withoutPolicy *policy.Project
}

func newSecretDetector(root string) *secretDetector {
	withoutPolicy := policy.Open(disk.OS{}, root, func(string) string { return "" })
	withoutPolicy.Worktree = policy.Worktree{Root: root, Main: root}
	return &secretDetector{withoutPolicy: withoutPolicy}
}

func (j *secretDetector) holdsSecret(file string) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.withoutPolicy.Sensitive(j.withoutPolicy.Locate(disk.Abs(j.withoutPolicy.Root, file)))
}
