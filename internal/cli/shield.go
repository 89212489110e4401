package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"
	"golang.org/x/term"

	"enforce/internal/disk"
	"enforce/internal/failure"
	"enforce/internal/privacy/privatelines"
	"enforce/internal/saved"
	"enforce/internal/summary"
	"enforce/policy/shell"
)

func (a *app) shield() *ffcli.Command {
	fs := flags()
	asJSON := jsonFlag(fs, new(bool))
	return &ffcli.Command{
		Name: "shield", ShortUsage: "enforce shield [--json] -- CMD [ARG...] | enforce shield VERB", FlagSet: fs,
		ShortHelp: "run a command and print a summary of its output; get at saved output",
		LongHelp: "Saves a command's output, redacted, and prints its errors, warnings and end. Standard input, signals\n" +
			"and the exit code are passed on. Never give an agent an allow rule for this: it would get past\n" +
			"your deny rules.\n\nExample: enforce shield -- make test",
		Subcommands: []*ffcli.Command{a.shieldLast(), a.shieldList(), a.shieldShow(), a.shieldSearch()},
		Exec: func(ctx context.Context, args []string) error {
			if len(args) == 0 || len(args) != a.afterDashes {
				return usageError("put -- before the command, or name a verb: last, list, show or search")
			}
			return a.runShielded(ctx, args, *asJSON)
		},
	}
}

func (a *app) runShielded(ctx context.Context, argv []string, asJSON bool) error {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	if _, err := exec.LookPath(argv[0]); err != nil {
		a.warn("%v", err)
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EISDIR) {
			return exitCode(126)
		}
		return exitCode(127)
	}
	project := a.project()
	quoted := make([]string, len(argv))
	for i, arg := range argv {
		quoted[i] = shell.QuoteWord(arg)
	}
	command := strings.Join(quoted, " ")
	script, _ := shell.Analyze(command, shell.Context{Dir: a.dir, Root: project.Root, Home: project.User.Home}) // past a limit it is unknown
	scrubber := a.secrets()
	filter := privatelines.ForScript(privatelines.Sources{Project: project, Files: disk.OS{}, PrivateFiles: scrubber.PrivateFiles}, script)
	output, file, err := saved.Create(project.Root, time.Now())
	if err != nil { // what cannot be kept is not cut
		a.warn("%v; all of it is printed", err)
		var printErr error
		code, err := a.execute(cmd, func(r io.Reader) { printErr = saved.Copy(a.Stdout, r, filter, scrubber, func(string) {}) })
		return cmp.Or[error](err, printErr, exitCode(code))
	}

	var log summary.Builder
	var short strings.Builder
	var saveErr error
	output.ExitCode, err = a.execute(cmd, func(r io.Reader) {
		saveErr = saved.Copy(file, r, filter, scrubber, func(line string) {
			log.Add(line)
			if log.Bytes <= summary.MaxSize {
				short.WriteString(line)
			}
		})
	})
	saveErr = errors.Join(saveErr, file.Close())
	if err != nil {
		return errors.Join(err, os.Remove(output.Path))
	}
	output.Command, output.Lines, output.Bytes = scrubber.Line(command, 200), log.Lines, log.Bytes
	output.Summary = scrubber.ScrubOutput(short.String())
	if log.Bytes > summary.MaxSize {
		role := failure.KindOfCommand(argv[0], argv[1:])
		isLog := role == failure.BuildOrTest || role == failure.LogViewer || log.IsLog()
		output.Summary = scrubber.ScrubOutput(log.Render(output.ExitCode, output.From(a.dir), isLog)) + "\n"
	}
	saveErr = errors.Join(saveErr, output.Describe())
	if saveErr != nil {
		a.warn("the saved output is incomplete: %v", saveErr)
	}
	if asJSON {
		err = a.json(output)
	} else {
		a.printf("%s", output.Summary)
	}
	if err != nil {
		return err
	}
	return exitCode(output.ExitCode)
}

// execute runs a command with both its streams going to consume, and returns its exit code as a shell would.
func (a *app) execute(cmd *exec.Cmd, consume func(io.Reader)) (int, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.Stdin, w, w
	signals := make(chan os.Signal, 4)
	for _, s := range passedSignals() {
		if !signal.Ignored(s) { // under nohup, the command must go on ignoring it too
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if err := errors.Join(cmd.Start(), w.Close()); err != nil {
		return 0, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its outcome is in ProcessState
		// Something that it left running may hold the pipe open for ever.
		_ = r.SetReadDeadline(time.Now().Add(2 * time.Second))
		close(ended)
	}()
	stdin, _ := a.Stdin.(*os.File)
	onTerminal := stdin != nil && term.IsTerminal(int(stdin.Fd()))
	go func() {
		for {
			select {
			case <-ended:
				return
			case s := <-signals:
				if s != os.Interrupt || !onTerminal { // the terminal has sent it Ctrl-C already
					_ = cmd.Process.Signal(s) // it may just have ended
				}
			}
		}
	}()
	consume(untilDeadline{r, a.Stderr})
	<-ended
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// untilDeadline takes a read deadline for the end of the input.
type untilDeadline struct {
	io.Reader
	stderr io.Writer
}

func (u untilDeadline) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		fmt.Fprintln(u.stderr, "enforce: the command left a process running; its output is no longer read, so it may fail when it next prints")
		err = io.EOF
	}
	return n, err
}
