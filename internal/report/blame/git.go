package blame

import (
	"context"
	"strconv"
	"strings"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report"
)

// Commit is the commit that last changed a file or a line.
type Commit struct {
	Hash    privacy.Text `json:"hash"`
	Time    time.Time    `json:"time"`
	Subject privacy.Text `json:"subject"`
}

// renameSearchTimeout bounds the search of a long history for a file's earlier names.
const renameSearchTimeout = 2 * time.Second

// commitAndFormerNames returns the commit of a file or of a line, if it has one, and the names that the file has had.
func commitAndFormerNames(ctx context.Context, secrets *privacy.Scrubber, root, file string, line int) (commit *Commit, names []string) {
	revision := []string{"--", file}
	if line > 0 {
		n := strconv.Itoa(line)
		blamed := report.Git(ctx, root, "blame", "--porcelain", "--no-textconv", "-w", "-M", "-C", "-L", n+","+n, "--", file)
		hash, _, _ := strings.Cut(blamed, " ")
		revision = nil
		if strings.Trim(hash, "0") != "" {
			revision = []string{hash, "--"}
		}
	}
	if revision != nil {
		logged := report.Git(ctx, root, append([]string{"log", "-1", "--format=%H %ct %s"}, revision...)...)
		if fields := strings.SplitN(logged, " ", 3); len(fields) == 3 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			commit = &Commit{secrets.Scrub(fields[0]), time.Unix(seconds, 0), secrets.Line(fields[2], 200)}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, renameSearchTimeout)
	defer cancel()
	renames := report.Git(ctx, root, "log", "--follow", "--diff-filter=R", "--name-status", "-z", "--format=", "--", file)
	// Each rename is three fields: its score, the old name and the new.
	fields := strings.Split(renames, "\x00")
	for i := 1; i+1 < len(fields); i += 3 {
		names = append(names, fields[i])
	}
	return commit, names
}
