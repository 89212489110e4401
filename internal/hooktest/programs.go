package hooktest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"enforce/internal/disk"
)

// Source returns the path of something in this repository.
func Source(name string) string {
	dir, _ := os.Getwd() // a test runs in its package's folder
	for dir != filepath.Dir(dir) && !disk.Exists(disk.OS{}, dir+"/go.mod") {
		dir = filepath.Dir(dir)
	}
	return filepath.Join(dir, name)
}

// inherited is the environment as it was before isolateGit.
var inherited = os.Environ()

// Go runs the go command with the developer's environment, and returns what it printed.
func Go(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr strings.Builder
	cmd.Env, cmd.Stderr = inherited, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// Build compiles the executables, and any other packages, into a folder.
func Build(ctx context.Context, dir string, others ...string) error {
	_, err := Go(ctx, append([]string{"build", "-trimpath", "-ldflags=-s -w", "-o", dir + "/", "enforce/cmd/..."}, others...)...)
	return err
}

// Main runs a package's tests with the executables in the folder bin. Unless that is set, it builds them.
func Main(m *testing.M, bin *string) error {
	if *bin == "" {
		var err error
		*bin, err = os.MkdirTemp("", "enforce-bin-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(*bin)
		if err := Build(context.Background(), *bin); err != nil {
			return err
		}
	}
	m.Run()
	return nil
}

// DependOnSources makes go test forget its cached result when the executables' source changes.
// It goes by the files that a running test looks at, so this does nothing in TestMain. Nor would
// importing the packages help: the linker drops their code, and the test's binary stays the same.
var DependOnSources = sync.OnceValue(func() (err error) {
	for _, name := range []string{"go.mod", "cmd", "hooks", "installer", "internal", "policy", "state"} {
		err = errors.Join(err, filepath.WalkDir(Source(name), func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
	return err
})

// Command returns a program to run in the project with a clean environment.
// Without one that is looked for on PATH, the test is skipped.
func (s *ScratchProject) Command(program string, args ...string) *exec.Cmd {
	s.T.Helper()
	if _, err := exec.LookPath(program); errors.Is(err, exec.ErrNotFound) && filepath.Base(program) == program {
		s.T.Skip(err)
	} else {
		s.Must(err)
	}
	if program != "git" { // any other may be ours, or start one of ours
		s.Must(DependOnSources())
	}
	cmd := exec.CommandContext(s.T.Context(), program, args...)
	cmd.Dir, cmd.Env = s.Root, slices.Concat(GitEnv(), []string{"PATH=" + os.Getenv("PATH")}, s.environ())
	return cmd
}

// Run returns all that a program printed in the project. It must exit 0.
func (s *ScratchProject) Run(program string, args ...string) string {
	s.T.Helper()
	return s.RunIn(".", program, args...)
}

// RunIn is Run in another folder.
func (s *ScratchProject) RunIn(dir, program string, args ...string) string {
	s.T.Helper()
	cmd := s.Command(program, args...)
	cmd.Dir = s.Path(dir)
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.T.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, out)
	}
	return string(out)
}
