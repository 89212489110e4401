// Package vcs asks git about a repository, without changing it or running the programs that it configures.
package vcs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Command prepares a run of git in a folder.
func Command(ctx context.Context, root string, args ...string) *exec.Cmd {
	safeOptions := []string{
		"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "log.showSignature=false",
	}
	cmd := exec.CommandContext(ctx, "git", append(safeOptions, args...)...)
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

// Tracked asks git for the files under root.
func Tracked(ctx context.Context, root string) ([]string, error) {
	out, err := Command(ctx, root, "ls-files", "-z", "--recurse-submodules").Output()
	if err != nil {
		return nil, fmt.Errorf("list the tracked files: %w", err)
	}
	return Names(string(out)), nil
}

// Folders lists those in which version control keeps its own files.
const Folders = ".git .hg .svn .jj"

// Ignored returns the paths, given from root, that git's rules ignore. They need not exist; one that ends in a slash is a folder.
// With "--no-index" among the options, a file that is tracked can be ignored too.
func Ignored(ctx context.Context, root string, paths []string, options ...string) map[string]bool {
	var asked strings.Builder
	for _, name := range paths {
		// Git gives up on them all at one that is outside the repository or behind a link.
		if filepath.IsLocal(name) && !behindLink(root, name) {
			asked.WriteString("./" + name + "\x00") // so that no name is taken for pathspec magic
		}
	}
	if asked.Len() == 0 {
		return nil
	}
	ignored := map[string]bool{}
	for _, name := range Names(Git(ctx, root, asked.String(), append([]string{"check-ignore", "--stdin", "-z"}, options...)...)) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored
}

func behindLink(root, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, err := os.Readlink(filepath.Join(root, dir)); err == nil {
			return true
		}
	}
	return false
}
