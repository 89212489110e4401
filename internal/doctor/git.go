package doctor

import (
	"context"
	"os/exec"
	"slices"
	"strings"
)

// notIgnored returns the files that git does not ignore, which outside a repository is all of them.
func notIgnored(ctx context.Context, root string, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "check-ignore", "--no-index", "--stdin", "-z")
	git.Dir, git.Stdin = root, strings.NewReader("./"+strings.Join(files, "\x00./")+"\x00") // so that no name is taken for pathspec magic
	out, _ := git.Output()                                                                  // it exits 1 when none is ignored
	ignored := map[string]bool{}
	for file := range strings.SplitSeq(string(out), "\x00") {
		ignored[strings.TrimPrefix(file, "./")] = true
	}
	return slices.DeleteFunc(files, func(file string) bool { return ignored[file] })
}
