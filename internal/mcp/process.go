package mcp

import (
	"context"
	"io"
	"os/exec"
	"time"

	"enforce/internal/agents"
	"enforce/internal/saved"
)

// stopGrace is how long a command has to end by itself, once it is told to.
const stopGrace = 3 * time.Second

// runEnforce carries out a command line with no input, and returns its exit code. It has a process of its own, which can be
// stopped wherever it is, and takes its memory with it. That matters in a server that lasts as long as a session.
func (s *server) runEnforce(ctx context.Context, args []string, stdout, stderr io.Writer) (int, error) {
	printed, w := io.Pipe()
	cmd := exec.CommandContext(ctx, s.Executable, args...)
	cmd.Dir = s.Dir
	cmd.Stdout, cmd.Stderr = w, stderr
	cmd.WaitDelay = stopGrace
	if args[0] == "snap" {
		// The caller is an agent, whatever its client passes on, and after /clear not the session that started the server.
		cmd.Env = append(cmd.Environ(), agents.UnknownSessionVariables()...)
	}
	kill := isolate(cmd)
	if err := cmd.Start(); err != nil {
		return 1, err
	}
	go func() {
		_ = cmd.Wait() // its outcome is in ProcessState
		kill()         // what it left running, which nothing could stop later
		w.CloseWithError(nil)
	}()
	err := saved.Copy(stdout, printed, nil, s.Secrets(), func(string) {})
	return cmd.ProcessState.ExitCode(), err
}
