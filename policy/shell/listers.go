package shell

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// lister covers ls, tree, du and fd. A listing of one or two levels is bounded, and so counts as a program's output.
func (a *analysis) lister(name string, args []string) stream {
	var o options
	var names []string
	recursive := true
	switch name {
	case "ls":
		o = parseOptions(args, "-I -w --ignore --hide")
		recursive = o.has("-R --recursive")
		if !recursive && len(o.operands) > 0 && !o.has("-l") {
			return stream{text: strings.Join(o.operands, "\n") + "\n"}
		}
	case "tree":
		o = parseOptions(args, "-L -I -P -o")
		names = o.values("-P")
	case "du":
		o = parseOptions(args, "-d -B -t --max-depth --exclude")
		recursive = !o.has("-s --summarize")
	default:
		o = parseOptions(args, "-e -t -d -E -x -X --extension --type --max-depth --exclude")
		pattern, _ := o.takeScript("")
		recursive = MatchesAll(pattern) && !o.has("-x -X")
		for _, extension := range o.values("-e --extension") {
			names = append(names, "*."+extension)
		}
		if o.has(fdExecFlags) {
			a.recordMutating(Command{name, args})
			a.listCommand(fdCommand(args))
		}
	}
	if depth, ok := o.value("-L -d --max-depth"); !recursive || ok && isShallow(depth) {
		return programOutput(Command{name, args})
	}
	return a.walkFolders(Listing, o.operands, names)
}

func isShallow(depth string) bool {
	n, ok := parseCount(depth)
	return ok && n <= 2
}

const fdExecFlags = "-x -X --exec --exec-batch"

func isFdExecFlag(arg string) bool { return text.Listed(fdExecFlags, arg) }

// fdCommand returns the command that follows fd's -x or -X.
func fdCommand(args []string) []string {
	start := slices.IndexFunc(args, isFdExecFlag)
	if start < 0 { // it is among other flags, as in -Hx
		return []string{unknown}
	}
	var words []string
	hasPlaceholder := false
	for _, word := range args[start+1:] {
		if word == ";" {
			break
		}
		if text.ContainsAny(word, "{}", "{/}", "{//}", "{.}", "{/.}") {
			word = strings.NewReplacer("{}", unknown, "{/}", unknown, "{//}", unknown, "{.}", unknown, "{/.}", unknown).Replace(word)
			hasPlaceholder = true
		}
		words = append(words, word)
	}
	if !hasPlaceholder {
		words = append(words, unknown)
	}
	return words
}
