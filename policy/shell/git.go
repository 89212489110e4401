package shell

import (
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
)

const (
	gitValued  = "-C -c --git-dir --work-tree"
	gitQueries = "status ls-files ls-tree rev-list describe shortlog merge-base check-ignore show-ref for-each-ref name-rev reflog"
	gitEdits   = "apply am checkout restore reset stash merge rebase pull cherry-pick revert switch clean mv rm"
	// gitSummaries are the flags that leave content out of a diff.
	gitSummaries = "--stat --numstat --shortstat --name-only --name-status --summary --quiet --no-patch -s --raw"
)

func (a *analysis) git(args []string) stream {
	global := parseLeadingOptions(args, gitValued)
	if len(global.operands) == 0 {
		return stream{text: unknown}
	}
	return a.subshell(func() stream {
		for _, dir := range global.values("-C") {
			a.moveTo(dir)
		}
		a.runBy.Dir = a.listedDir()
		return a.gitVerb(Command{"git", global.operands})
	})
}

// gitVerb follows a git command whose arguments start with its verb.
func (a *analysis) gitVerb(c Command) stream {
	verb, args := c.Args[0], c.Args[1:]
	o := parseOptions(args, "-n -L -S -G -b -B -m --author --grep --since --until")
	switch {
	case verb == "rev-parse":
		if _, inside := disk.Rel(a.ctx.Root, a.dir); inside && o.has("--show-toplevel") {
			return stream{text: a.ctx.Root + "\n"}
		}
		return programOutput(c)
	case text.Listed("show cat-file diff log", verb):
		return a.gitShow(verb, o)
	case verb == "blame" || verb == "annotate":
		if o.has("-L") {
			return a.open(o.operands, stream{}).excerpted()
		}
		return a.open(o.operands, stream{})
	case verb == "grep":
		return a.gitGrep(args)
	case text.Listed(gitQueries, verb),
		text.Listed("branch remote tag", verb) && len(o.operands) == 0,
		text.Listed("stash worktree", verb) && slices.Equal(o.operands, []string{"list"}):
		return programOutput(c)
	case text.Listed("checkout restore mv rm", verb): // a branch is taken for a file that is not there
		if i := slices.Index(args, "--"); i >= 0 {
			o.operands = args[i+1:]
		}
		switch {
		case o.has("--staged --cached"):
		case verb == "mv":
			a.editOnSuccess(o.operands...)
		case verb == "rm":
			a.removes(o.operands...)
		default:
			a.restores(o.operands...)
		}
	case text.Listed(gitEdits, verb):
		a.editOnSuccess()
	}
	return a.recordMutating(c)
}

// gitShow follows REV:PATH, which is a whole file, and a diff limited to named paths.
func (a *analysis) gitShow(verb string, o options) stream {
	var out streamBuilder
	out.add(programOutput(Command{"git", []string{verb}}))
	patch := verb == "diff" || verb == "show" || o.has("-p -u --patch")
	if o.has(gitSummaries) && !o.has("-p --patch") || verb == "cat-file" && o.has("-t -e") {
		return out.stream()
	}
	for _, operand := range o.operands {
		_, file, isBlob := strings.Cut(operand, ":")
		switch {
		case isBlob && (verb == "show" || verb == "cat-file") && !text.HasAnyPrefix(file, "!", "^", "("):
			out.add(a.open([]string{a.pathInRevision(file)}, stream{}).fromHistory())
		case patch && strings.Contains(operand, "*") && !isBlob: // a pathspec matches at any depth
			out.add(a.walkFolders(Search, nil, []string{operand}).withLinesSelected())
		case patch && !isBlob:
			out.add(a.open([]string{operand}, stream{}).excerpted())
		}
	}
	return out.stream()
}

// pathInRevision returns the file that the PATH of REV:PATH names, which is from the root unless it starts with a dot.
func (a *analysis) pathInRevision(file string) string {
	if text.HasAnyPrefix(file, "./", "../") {
		return file
	}
	if _, inside := disk.Rel(a.ctx.Root, a.dir); !inside {
		return unknown
	}
	return disk.Abs(a.ctx.Root, file)
}

func (s stream) fromHistory() stream {
	return s.changeParts(func(p *OutputPart) { p.FromHistory = true })
}
