package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/hooks/event"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/mcp"
	"enforce/internal/privacy"
	"enforce/internal/saved"
	"enforce/internal/tool"
	"enforce/internal/version"
	"enforce/state"
)

func (a *app) mcp() *ffcli.Command {
	fs := flags()
	allowRun := fs.Bool("allow-run", false, "offer a tool that runs commands through the shield, past the client's own rules for Bash")
	dir := fs.String("dir", "", "serve the project in this `FOLDER`, for a client that starts the server elsewhere")
	return &ffcli.Command{
		Name: "mcp", ShortUsage: "enforce mcp [--allow-run] [--dir FOLDER]", FlagSet: fs,
		ShortHelp: "serve recall, the reports and saved output to an agent, over MCP",
		LongHelp: "A server on standard input and output, for a client to start. Its tools only read: past sessions, the\n" +
			"reports, doctor, context packs, check and saved output.\n\nExample: claude mcp add enforce -- enforce mcp",
		Exec: bare(func(ctx context.Context) error {
			a.dir = disk.Clean(disk.Abs(a.dir, *dir))
			if !disk.IsDir(disk.OS{}, a.dir) {
				return fmt.Errorf("there is no folder %s", a.dir)
			}
			self, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find this executable: %w", err)
			}
			a.tree = a.project().Worktree // before any calls run side by side
			h := &mcpHost{app: a, self: self, memory: state.Open("", time.Now(), 0)}
			host := mcp.Host{Version: version.Current(), Run: h.run}
			if *allowRun {
				host.Permit = h.permit
			}
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			return mcp.Serve(ctx, host, a.Stdin, a.Stdout)
		}),
	}
}

// mcpHost does the work of the server's tools. It outlasts changes to the private files, so each call has a new scrubber.
type mcpHost struct {
	*app
	self string

	judging sync.Mutex
	// memory lets a command that the task firewall has questioned pass when it is repeated.
	memory *state.Store
}

// stopGrace is how long a command has to end by itself, once it is told to.
const stopGrace = 3 * time.Second

// run gives each call a process of its own. That can be stopped wherever it is, and
// takes its memory with it, which matters in a server that lasts as long as a session.
func (h *mcpHost) run(ctx context.Context, args []string, stdout, stderr io.Writer) (int, error) {
	printed, w := io.Pipe()
	cmd := exec.CommandContext(ctx, h.self, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = h.dir, w, stderr, stopGrace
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
	h.scrubbers.Forget()
	err := saved.Copy(stdout, printed, nil, h.secrets(), func(string) {})
	return cmd.ProcessState.ExitCode(), err
}

// permit judges as the hooks would, whatever the mode, and refuses what they would ask about or could not judge.
func (h *mcpHost) permit(command string) (refusal privacy.Text) {
	h.judging.Lock()
	defer h.judging.Unlock()
	h.scrubbers.Forget()
	switch v := h.judge(tool.Call{Action: tool.Shell, Command: command}, h.memory); {
	case v.Verdict == event.Ask.String():
		return h.secrets().Scrub(v.Reason + " Ask them to run it.")
	case v.Verdict == event.Deny.String() || v.unjudged:
		return h.secrets().Scrub(v.Reason)
	}
	return ""
}
