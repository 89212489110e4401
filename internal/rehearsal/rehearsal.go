// Package rehearsal plays an agent's part against the real hooks, in a
// scratch project: it sends the events that the client would and runs each
// command the way the client does.
package rehearsal

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/baton"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/policy"
)

// logFile is the session's log, from the project's root.
const logFile = "../session.jsonl"

// Sandbox is a scratch project with the default policy, and a session in it.
// The hooks' state and the user's config are scratch too.
type Sandbox struct {
	Root string
	// Home is the folder under which the commands find the executables.
	Home string
	// Err is the first thing that went wrong. Later steps do nothing.
	Err error

	agent    agent.Descriptor // the default one
	dir      string
	path     string
	sessions int
}

// New builds a sandbox. With home "" it has a scratch home folder too. path is where to find sh.
func New(home, path string) (*Sandbox, error) {
	dir, err := os.MkdirTemp("", "enforce-")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{
		Root: filepath.Join(dir, "shop"), Home: cmp.Or(home, filepath.Join(dir, "home")), agent: agents.Default(), dir: dir,
		path: path,
	}
	s.Write(policy.Dir+"/"+policy.NoiseFile, policy.DefaultNoise())
	s.Write(policy.Dir+"/"+policy.PrivateFile, policy.DefaultPrivate())
	s.Write("src/cart.ts", "export const total = 1\n")
	s.Write("package-lock.json", strings.Repeat(`    "node_modules/left": { "version": "1.0.0" },`+"\n", 4000))
	s.Write(".env", "API_KEY=not-a-real-key\n")
	return s, nil
}

// Close removes the scratch files.
func (s *Sandbox) Close() error { return os.RemoveAll(s.dir) }

// Write puts a file in the project.
func (s *Sandbox) Write(name, content string) {
	path := filepath.Join(s.Root, name)
	s.Err = cmp.Or(s.Err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}

// SetBaton leaves a note for the following sessions.
func (s *Sandbox) SetBaton(note string) {
	env := map[string]string{"XDG_STATE_HOME": filepath.Join(s.dir, "state")}
	project := policy.Open(disk.OS{}, s.Root, func(name string) string { return env[name] })
	_, err := baton.Set(project, note, time.Now(), privacy.WithoutProject())
	s.Err = cmp.Or(s.Err, err)
}

// NewSession makes the following events belong to another session.
func (s *Sandbox) NewSession() { s.sessions++ }

func (s *Sandbox) session() string { return "rehearsal-" + strconv.Itoa(s.sessions) }

// run gives a hook's command its input, and returns its output.
func (s *Sandbox) run(ctx context.Context, hook agent.Hook, input []byte) []byte {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", hook.Command())
	cmd.Dir = s.Root
	cmd.Stdin = bytes.NewReader(input)
	cmd.WaitDelay = time.Second
	cmd.Env = []string{
		"HOME=" + s.Home, "PATH=" + s.path, s.agent.Session.ProjectDir + "=" + s.Root,
		"XDG_STATE_HOME=" + filepath.Join(s.dir, "state"), "XDG_CONFIG_HOME=" + filepath.Join(s.dir, "config"),
	}
	out, err := cmd.Output()
	if err != nil {
		s.Err = fmt.Errorf("run the %s hook with sh: %w", hook.Name, err)
	}
	return out
}
