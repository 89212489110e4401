// Package hooktest gives tests a scratch project, and runs in it the executables, or checks
// through the real runner on payloads shaped like the recorded ones.
package hooktest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/policy"
	"enforce/state"
)

// ScratchProject is a project with a home folder and a clock.
type ScratchProject struct {
	T          testing.TB
	Root, Home string
	Env        map[string]string
	// Now moves on by a millisecond with each event.
	Now time.Time
	// Common is added to every payload.
	Common Fields
}

// LargeContent is the content of a file that is too large to read whole.
func LargeContent() string {
	var b strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&b, "  \"entry-%d\": \"0123456789abcdef0123456789abcdef\",\n", i)
	}
	return b.String()
}

// Bare returns an empty project, which is removed when the test ends.
func Bare(t testing.TB) *ScratchProject {
	t.Helper()
	if err := isolateGit(); err != nil {
		t.Fatal(err)
	}
	top := disk.Real(disk.OS{}, t.TempDir())
	s := &ScratchProject{
		T: t, Root: top + "/my shop", Home: top + "/home dir", Now: time.Now().Add(5 * time.Second),
		Common: Fields{"session_id": "one", "prompt_id": "first"},
	}
	s.Env = map[string]string{"HOME": s.Home, "CLAUDE_PROJECT_DIR": s.Root}
	s.Write("~/.profile", "")
	s.Must(os.Mkdir(s.Root, 0o755))
	return s
}

// New returns a project with the default policy.
func New(t testing.TB) *ScratchProject {
	t.Helper()
	s := Bare(t)
	s.Write(".enforce/noise.ignore", policy.DefaultNoise())
	s.Write(".enforce/private.ignore", policy.DefaultPrivate())
	return s
}

// Path returns where a name in the project, or starting with "~/", is.
func (s *ScratchProject) Path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return s.Home + "/" + rest
	}
	return disk.Abs(s.Root, name)
}

// Must fails the test on an error.
func (s *ScratchProject) Must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// Write creates a file.
func (s *ScratchProject) Write(name, content string) {
	s.T.Helper()
	s.Must(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	s.Must(os.WriteFile(s.Path(name), []byte(content), 0o644))
}

// WriteAll creates files, by their names.
func (s *ScratchProject) WriteAll(files map[string]string) {
	s.T.Helper()
	for name, content := range files {
		s.Write(name, content)
	}
}

// Read returns a file's content.
func (s *ScratchProject) Read(name string) string {
	s.T.Helper()
	data, err := os.ReadFile(s.Path(name))
	s.Must(err)
	return string(data)
}

// Link creates a symlink.
func (s *ScratchProject) Link(name, target string) {
	s.T.Helper()
	s.Must(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	s.Must(os.Symlink(target, s.Path(name)))
}

// Getenv reads Env.
func (s *ScratchProject) Getenv(name string) string { return s.Env[name] }

func (s *ScratchProject) environ() (variables []string) {
	for name, value := range s.Env {
		variables = append(variables, name+"="+value)
	}
	return variables
}

// Scrubber returns the project's, which knows its secrets as they are now.
func (s *ScratchProject) Scrubber() *privacy.Scrubber {
	return privacy.Open(privacy.Sources{Project: s.Project(), Files: disk.OS{}, Environ: s.environ()})
}

// Project returns the policy as it is now.
func (s *ScratchProject) Project() *policy.Project { return policy.Open(disk.OS{}, s.Root, s.Getenv) }

// Faults returns the hooks' logged errors.
func (s *ScratchProject) Faults() []state.LogEntry {
	s.T.Helper()
	faults, err := state.Faults(s.Project().StateDir)
	s.Must(err)
	return faults
}

// NoFaults fails the test if the hooks have logged an error.
func (s *ScratchProject) NoFaults() {
	s.T.Helper()
	if faults := s.Faults(); len(faults) > 0 {
		s.T.Errorf("the hooks logged errors: %v", faults)
	}
}

// Decisions returns the log, as "check action" for each entry.
func (s *ScratchProject) Decisions() string {
	s.T.Helper()
	entries, err := state.Decisions(s.Project().StateDir, time.Second)
	s.Must(err)
	var lines []string
	for _, e := range entries {
		lines = append(lines, e.Check+" "+e.Action)
	}
	return strings.Join(lines, ", ")
}
