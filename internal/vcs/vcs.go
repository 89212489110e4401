// Package vcs asks git about a repository, without changing it or running the programs that it configures.
package vcs

import (
	"context"
	"os/exec"
	"strings"
)

// Command prepares a run of git in a folder.
func Command(ctx context.Context, root string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "log.showSignature=false"}, args...)...)
	cmd.Dir = root
	return cmd
}

// Git returns what a command printed, which is nothing without git or outside a repository.
func Git(ctx context.Context, root, input string, args ...string) string {
	cmd := Command(ctx, root, args...)
	cmd.Stdin = strings.NewReader(input)
	out, _ := cmd.Output()
	return string(out)
}

// Names splits the output of a command that was given -z.
func Names(out string) []string { return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }) }
