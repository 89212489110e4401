// Package shielded runs a command so that its output is saved and only summarised, and reads saved output back.
package shielded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"enforce/internal/disk"
	"enforce/internal/failure"
	"enforce/internal/privacy"
	"enforce/internal/privacy/privatelines"
	"enforce/internal/saved"
	"enforce/internal/summary"
	"enforce/policy"
	"enforce/policy/shell"
)

// The exit codes that a shell gives for a program that it cannot start.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// Command is a program to run, with its arguments.
type Command struct {
	Args []string
	// Dir is the working directory.
	Dir     string
	Project *policy.Project
	Secrets *privacy.Scrubber
	Stdin   io.Reader
	// Unsaved gets all of the output, scrubbed, if it cannot be saved.
	Unsaved io.Writer
	// Warn is told of what goes wrong without changing the result.
	Warn func(error)
}

// Result is how a command ended.
type Result struct {
	// ExitCode is as a shell would give it.
	ExitCode int
	// Saved is nil if the command did not start, or its output could not be saved.
	Saved *saved.Output
}

// Run runs the command to its end, and passes signals on to it.
func (c Command) Run(ctx context.Context) (Result, error) {
	if _, err := exec.LookPath(c.Args[0]); err != nil {
		c.Warn(err)
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EISDIR) {
			return Result{ExitCode: exitNotExecutable}, nil
		}
		return Result{ExitCode: exitNotFound}, nil
	}
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	filter := c.privateLineFilter()
	output, file, err := saved.Create(c.Project.Root, time.Now())
	if err != nil { // what cannot be kept is not cut
		c.Warn(fmt.Errorf("%w; all of it is printed", err))
		var printErr error
		code, err := c.execute(cmd, func(r io.Reader) { printErr = saved.Copy(c.Unsaved, r, filter, c.Secrets, func(string) {}) })
		return Result{ExitCode: code}, cmp.Or(err, printErr)
	}

	var log summary.Builder
	var whole strings.Builder // for as long as the output is short enough to be its own summary
	var saveErr error
	output.ExitCode, err = c.execute(cmd, func(r io.Reader) {
		saveErr = saved.Copy(file, r, filter, c.Secrets, func(line string) {
			log.Add(line)
			if log.Bytes <= summary.MaxSize {
				whole.WriteString(line)
			}
		})
	})
	saveErr = errors.Join(saveErr, file.Close())
	if err != nil {
		return Result{}, errors.Join(err, os.Remove(output.Path))
	}
	output.Command = c.Secrets.Line(c.line(), 200)
	output.Lines, output.Bytes = log.Lines, log.Bytes
	output.Summary = c.Secrets.ScrubOutput(whole.String())
	if log.Bytes > summary.MaxSize {
		kind := failure.KindOfCommand(c.Args[0], c.Args[1:])
		isLog := kind == failure.BuildOrTest || kind == failure.LogViewer || log.IsLog()
		output.Summary = c.Secrets.ScrubOutput(log.Render(output.ExitCode, output.PathFrom(c.Dir), isLog)) + "\n"
	}
	if err := errors.Join(saveErr, output.WriteMetadata()); err != nil {
		c.Warn(fmt.Errorf("the saved output is incomplete: %w", err))
	}
	return Result{ExitCode: output.ExitCode, Saved: &output}, nil
}

// line returns the command as it would be typed.
func (c Command) line() string {
	quoted := make([]string, len(c.Args))
	for i, arg := range c.Args {
		quoted[i] = shell.QuoteWord(arg)
	}
	return strings.Join(quoted, " ")
}

func (c Command) privateLineFilter() *privatelines.Filter {
	where := shell.Context{Dir: c.Dir, Root: c.Project.Root, Home: c.Project.User.Home}
	script, _ := shell.Analyze(c.line(), where) // past a limit it is unknown
	return privatelines.ForScript(privatelines.Sources{Project: c.Project, Files: disk.OS{}, PrivateFiles: c.Secrets.PrivateFiles}, script)
}
