package report

import (
	"context"

	"enforce/internal/vcs"
)

// Git returns what a command printed, which is nothing without git or outside a repository.
func Git(ctx context.Context, root string, args ...string) string {
	return GitWithInput(ctx, root, "", args...)
}

// GitWithInput is [Git] for a command that reads standard input.
func GitWithInput(ctx context.Context, root, input string, args ...string) string {
	return vcs.Git(ctx, root, input, append([]string{"--literal-pathspecs"}, args...)...)
}
