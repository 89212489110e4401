package shell

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// findExpression is what find's tests and actions come to.
type findExpression struct {
	// names are the globs that a file must match one of.
	names []string
	// narrow means that the tests leave few files.
	narrow  bool
	prints  bool
	deletes bool
	execs   []findExec
}

// findExec is an -exec or one of its variants, and the command after it.
type findExec struct {
	action string
	words  []string
}

// isFollowed is false for -okdir, which asks before each run and is only listed.
func (e findExec) isFollowed() bool { return e.action != "-okdir" }

func (a *analysis) find(args []string) stream {
	for len(args) > 0 && text.Listed("-H -L -P -E -x -s", args[0]) {
		args = args[1:]
	}
	start := slices.IndexFunc(args, func(arg string) bool { return isFlag(arg) || arg == "(" || arg == "!" })
	if start < 0 {
		start = len(args)
	}
	folders := args[:start]
	expr := parseFind(args, start)
	if expr.deletes {
		a.edit(folders...)
	}
	found := a.walkFolders(Listing, folders, expr.names)
	if expr.narrow {
		found = found.withLinesSelected()
	}
	var out streamBuilder
	if expr.prints || !expr.deletes && !slices.ContainsFunc(expr.execs, findExec.isFollowed) {
		out.add(found)
	} else {
		out.add(found.withoutContent())
	}
	inFoundDir := a.inFoundDir
	for _, exec := range expr.execs {
		a.inFoundDir = inFoundDir || strings.HasSuffix(exec.action, "dir")
		if !exec.isFollowed() {
			a.listOnly(func(side *analysis) { side.run(side.replacePlaceholder(exec.words, "{}", unknown), stream{}) })
			continue
		}
		a.join(&out, a.run(a.replacePlaceholder(exec.words, "{}", a.wordFor(found, false)), stream{}))
	}
	a.inFoundDir = inFoundDir
	return out.stream()
}

// parseFind reads the expression that starts at args[start].
func parseFind(args []string, start int) findExpression {
	var (
		expr         findExpression
		hasOr        bool
		group        int // where the names in the open parenthesis begin
		groupNegated bool
	)
	for i := start; i < len(args); i++ {
		negated := text.Listed("! -not", args[max(i-1, 0)])
		value := args[min(i+1, len(args)-1)]
		switch args[i] {
		case "(":
			group, groupNegated = len(expr.names), negated
		case ")":
			if groupNegated || value == "-prune" {
				expr.names = expr.names[:min(group, len(expr.names))]
			}
		case "-o", "-or":
			hasOr = true
		case "-name", "-iname":
			if negated || slices.Contains(args[i:min(i+3, len(args))], "-prune") {
				continue
			}
			if !hasOr { // a second name only narrows the first
				expr.names = nil
			}
			expr.names = append(expr.names, value)
			expr.narrow = expr.narrow || !strings.HasPrefix(value, "*.") && value != "*"
		case "-path", "-ipath", "-regex", "-newer", "-mtime", "-mmin", "-size", "-empty", "-quit", "-prune":
			expr.narrow = expr.narrow || !negated
		case "-maxdepth":
			expr.narrow = expr.narrow || isShallow(value)
		case "-print", "-print0", "-ls", "-printf":
			expr.prints = true
		case "-delete":
			expr.deletes = true
		case "-exec", "-execdir", "-ok", "-okdir":
			end := execEnd(args, i)
			expr.execs = append(expr.execs, findExec{args[i], args[i+1 : end]})
			i = end
		}
	}
	return expr
}

// execEnd returns where the command of find's -exec at args[i] ends.
func execEnd(args []string, i int) int {
	end := i + 1
	for end < len(args) && args[end] != ";" && (args[end] != "+" || args[end-1] != "{}") {
		end++
	}
	return end
}
