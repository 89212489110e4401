package hooktest

import (
	"errors"
	"os"
	"strings"
	"sync"
)

// isolateGit keeps the developer's settings, and a repository that a git hook names, from the runs
// of git that the code under test starts. Those inherit this process's environment, not a scratch project's.
var isolateGit = sync.OnceValue(func() (err error) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_COUNT": "2",
		"GIT_CONFIG_KEY_0": "core.excludesFile", "GIT_CONFIG_VALUE_0": os.DevNull,
		"GIT_CONFIG_KEY_1": "core.attributesFile", "GIT_CONFIG_VALUE_1": os.DevNull,
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
})

// GitEnv is what git needs in a clean environment, to commit and to ignore the machine's settings.
func GitEnv() []string {
	return []string{
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test",
		"GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Git runs git in the project, and returns what it printed.
func (s *ScratchProject) Git(args ...string) string {
	s.T.Helper()
	return s.Run("git", args...)
}
