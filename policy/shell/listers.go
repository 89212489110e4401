package shell

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// lister covers ls, tree, du and fd. A listing of one or two levels is a bounded look.
func (a *analysis) lister(name string, args []string) stream {
	var o options
	var names []string
	recursive := true
	switch name {
	case "ls":
		o = split(args, "-I -w --ignore --hide")
		recursive = o.has("-R --recursive")
		if !recursive && len(o.operands) > 0 && !o.has("-l") {
			return stream{text: strings.Join(o.operands, "\n") + "\n"}
		}
	case "tree":
		o = split(args, "-L -I -P -o")
		names = o.values("-P")
	case "du":
		o = split(args, "-d -B -t --max-depth --exclude")
		recursive = !o.has("-s --summarize")
	default:
		o = split(args, "-e -t -d -E -x -X --extension --type --max-depth --exclude")
		if pattern, _ := o.program(""); !MatchesAll(pattern) || o.has("-x -X") {
			recursive = false
		}
		for _, extension := range o.values("-e --extension") {
			names = append(names, "*."+extension)
		}
		if o.has("-x -X --exec --exec-batch") {
			a.act(Command{name, args})
		}
	}
	if depth, ok := o.value("-L -d --max-depth"); !recursive || ok && shallow(depth) {
		return printed(Command{name, args})
	}
	return a.walk(Listing, o.operands, names)
}

func shallow(depth string) bool {
	n, ok := number(depth)
	return ok && n <= 2
}

func (a *analysis) find(args []string) stream {
	for len(args) > 0 && text.Listed("-H -L -P -E -x -s", args[0]) {
		args = args[1:]
	}
	n := slices.IndexFunc(args, func(arg string) bool { return isFlag(arg) || arg == "(" || arg == "!" })
	if n < 0 {
		n = len(args)
	}
	var (
		names          []string
		commands       [][]string
		narrow, prints bool
		acts, either   bool
		group          int // where the names in the open parenthesis begin
		groupNegated   bool
	)
	for i := n; i < len(args); i++ {
		negated := args[i-min(i, 1)] == "!" || args[i-min(i, 1)] == "-not"
		value := args[min(i+1, len(args)-1)]
		switch args[i] {
		case "(":
			group, groupNegated = len(names), negated
		case ")":
			if groupNegated || value == "-prune" {
				names = names[:min(group, len(names))]
			}
		case "-o", "-or":
			either = true
		case "-name", "-iname":
			if pruned := slices.Contains(args[i:min(i+3, len(args))], "-prune"); !negated && !pruned {
				if !either { // a second name only narrows the first
					names = names[:0]
				}
				names = append(names, value)
				narrow = narrow || !strings.HasPrefix(value, "*.") && value != "*"
			}
		case "-path", "-ipath", "-regex", "-newer", "-mtime", "-mmin", "-size", "-empty", "-quit", "-prune":
			narrow = narrow || !negated
		case "-maxdepth":
			narrow = narrow || shallow(value)
		case "-print", "-print0", "-ls", "-printf":
			prints = true
		case "-delete":
			acts = true
			a.edit(args[:n]...)
		case "-exec", "-execdir", "-ok":
			end := execEnd(args, i)
			commands, acts, i = append(commands, args[i+1:end]), true, end
		}
	}
	found := a.walk(Listing, args[:n], names)
	if narrow {
		found = found.picked()
	}
	var out sequence
	if prints || !acts {
		out.add(found)
	} else {
		out.add(found.opaque())
	}
	for _, command := range commands {
		a.join(&out, a.run(a.fill(command, "{}", a.word(found, false)), stream{}))
	}
	return out.stream()
}

// execEnd returns where the command of find's -exec at args[i] ends.
func execEnd(args []string, i int) int {
	end := i + 1
	for end < len(args) && args[end] != ";" && (args[end] != "+" || args[end-1] != "{}") {
		end++
	}
	return end
}
