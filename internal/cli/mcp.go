package cli

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/disk"
	"enforce/internal/judge"
	"enforce/internal/mcp"
	"enforce/internal/privacy"
	"enforce/internal/version"
)

func (a *app) mcp() *ffcli.Command {
	fs := flags()
	allowRun := fs.Bool("allow-run", false, "offer a tool that runs commands through the shield, past the client's own rules for Bash")
	dir := fs.String("dir", "", "serve the project in this `FOLDER`, for a client that starts the server elsewhere")
	return &ffcli.Command{
		ShortUsage: "enforce mcp [--allow-run] [--dir FOLDER]", FlagSet: fs,
		ShortHelp: "serve recall, the reports and saved output to an agent, over MCP",
		LongHelp: "A server on standard input and output, for a client to start. Its tools only read: past sessions, the\n" +
			"reports, doctor, context packs, check and saved output.\n\nExample: claude mcp add enforce -- enforce mcp",
		Exec: withoutOperands(func(ctx context.Context) error {
			a.dir = disk.Clean(disk.Abs(a.dir, *dir))
			if !disk.IsDir(disk.OS{}, a.dir) {
				return fmt.Errorf("there is no folder %s", a.dir)
			}
			self, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find this executable: %w", err)
			}
			a.worktree = a.project().Worktree // before any calls run side by side
			config := mcp.Config{Version: version.Current(), Executable: self, Dir: a.dir, Secrets: a.freshSecrets}
			if *allowRun {
				config.Refusal = a.commandRefusals()
			}
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			return mcp.Serve(ctx, config, a.Stdin, a.Stdout)
		}),
	}
}

// freshSecrets reads the private files again, since a server outlasts changes to them.
func (a *app) freshSecrets() *privacy.Scrubber {
	a.scrubbers.Forget()
	return a.secrets()
}

// commandRefusals returns the server's [mcp.Config.Refusal].
func (a *app) commandRefusals() func(command string) privacy.Text {
	var oneAtATime sync.Mutex
	memory := judge.NewState() // so that a command that the task firewall has questioned passes when it is repeated
	return func(command string) privacy.Text {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		a.scrubbers.Forget()
		j := a.newJudge(memory)
		refusal := j.Command(command).Refusal()
		a.warnOfPolicyProblems(j.Project)
		return j.Secrets.Scrub(refusal)
	}
}
