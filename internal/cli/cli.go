// Package cli is the enforce command, one file to a verb.
//
// Results go to stdout, errors to stderr. The exit code is 0 for success, 1 for
// a failure and 2 for a command line that makes no sense.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/session"
	"enforce/internal/setup"
	"enforce/policy"
)

// System is what the command gets from the operating system.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	// Environ is the environment, as [os.Environ] gives it.
	Environ []string
}

// app is one run of the command.
type app struct {
	System
	dir string // the working directory
	// tree is its checkout. It is looked up on first use.
	worktree policy.Worktree
	// afterDashes counts the arguments that follow "--".
	afterDashes int
	// writeErr is why printf could not write a result, if it could not.
	writeErr error
	// scrubbers are read-only, unless a report that may write has begun.
	scrubbers *session.Scrubbers
	// verbatim means that the result has only our own words and [privacy.Text], and so is not scrubbed as it is printed.
	verbatim bool
	// dryRun means that the verb was given --dry-run.
	dryRun bool
}

// usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func isUsageError(err error) bool {
	return errors.As(err, new(usageError)) || errors.As(err, new(setup.AgentFlagError))
}

// exitCode ends the command with a code, and prints nothing more.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit ", int(c)) }

// Run carries out a command line and returns the exit code.
func Run(ctx context.Context, args []string, system System) int {
	a := &app{System: system, scrubbers: &session.Scrubbers{Getenv: system.Getenv, Environ: system.Environ, ReadOnly: true}}
	name, err := a.dispatch(ctx, a.root(), args)
	if err == nil || errors.Is(err, exitCode(0)) {
		err = a.writeErr
	}
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	a.warn("%v", err)
	if isUsageError(err) {
		fmt.Fprintf(a.Stderr, "See `%s --help`.\n", name)
		return 2
	}
	return 1
}

// dispatch runs the verb that args name, and returns its full name.
func (a *app) dispatch(ctx context.Context, cmd *ffcli.Command, args []string) (string, error) {
	wantsHelp := len(args) > 1 && args[0] == "help" && !strings.HasPrefix(args[1], "-")
	if wantsHelp {
		args = args[1:]
	}
	if slices.Equal(args, []string{"--version"}) {
		args = []string{"version"}
	}
	cmd, name, args := findCommand(cmd, args)
	if cmd.Exec == nil && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return name, usageError(fmt.Sprintf("there is no verb %q", args[0]))
	}
	if wantsHelp {
		return name, a.help(cmd)
	}
	if i := slices.Index(args, "--"); i >= 0 {
		a.afterDashes = len(args) - i - 1
	}
	// The flag package would print its own usage, to the wrong stream.
	// Nor may an operand be taken for a subcommand, as in "shield -- list".
	leaf := &ffcli.Command{FlagSet: cmd.FlagSet, Exec: cmd.Exec, UsageFunc: func(*ffcli.Command) string { return "" }}
	err := leaf.Parse(flagsFirst(cmd.FlagSet, args))
	if errors.Is(err, flag.ErrHelp) || cmd.Exec == nil && len(args) == 0 {
		return name, a.help(cmd)
	}
	if err != nil {
		return name, describeFlagError(err)
	}
	dir, err := os.Getwd()
	if err != nil {
		return name, fmt.Errorf("find the working directory: %w", err)
	}
	a.dir = disk.Clean(dir)
	if f := cmd.FlagSet.Lookup("dry-run"); f != nil {
		a.dryRun = f.Value.String() == "true"
	}
	return name, leaf.Run(ctx)
}

// describeFlagError rewords an error of the flag package, with flags written as the help writes them.
func describeFlagError(err error) usageError {
	message := strings.TrimPrefix(err.Error(), "error parsing commandline arguments: ")
	message = regexp.MustCompile(`( flag|defined:|argument:|" for) -([a-z][a-z-]+)`).ReplaceAllString(message, "$1 --$2")
	if strings.HasPrefix(message, "bad flag syntax") {
		message += "; put -- before text that starts with a dash"
	}
	return usageError(message)
}

// findCommand returns the verb that the first of args name, its full name, and the rest of args.
func findCommand(cmd *ffcli.Command, args []string) (*ffcli.Command, string, []string) {
	name := cmd.Name
	for len(args) > 0 {
		i := slices.IndexFunc(cmd.Subcommands, func(sub *ffcli.Command) bool { return sub.Name == args[0] })
		if i < 0 {
			break
		}
		cmd = cmd.Subcommands[i]
		name += " " + cmd.Name
		args = args[1:]
	}
	return cmd, name, args
}

// untilInterrupted is for a verb that runs until the user ends it, which is then no failure.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

func (a *app) project() *policy.Project { return policy.Open(disk.OS{}, a.dir, a.Getenv) }

// secrets returns the scrubber of the project where the user is.
func (a *app) secrets() *privacy.Scrubber {
	if a.dir == "" { // the command line has not been read, and nothing else has
		return privacy.WithoutProject()
	}
	if a.worktree.Root == "" {
		a.worktree = a.project().Worktree
	}
	return a.scrubbers.Of(a.worktree)
}

// execFunc carries out a verb, given its operands.
type execFunc = func(context.Context, []string) error

// withoutOperands makes the execFunc of a verb that takes no operands.
func withoutOperands(run func(context.Context) error) execFunc {
	return func(ctx context.Context, args []string) error {
		if err := noOperands(args); err != nil {
			return err
		}
		return run(ctx)
	}
}

func noOperands(args []string) error {
	if len(args) > 0 {
		return usageError(fmt.Sprintf("unexpected argument %q", args[0]))
	}
	return nil
}
