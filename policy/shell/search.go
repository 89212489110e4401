package shell

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/text"
)

const (
	grepValued = "-e -f -m -A -B -C -d -D --regexp --file --max-count --after-context --before-context --context " +
		"--include --exclude --exclude-dir --exclude-from"
	rgValued = grepValued + " -g -t -T -r -j -M -E --glob --iglob --type --type-not --type-add --replace --max-columns " +
		"--max-depth --max-filesize --threads --color --sort --ignore-file --ignore-dir --ignore"
)

// MatchesAll reports whether a search for the pattern is a whole read by another name.
func MatchesAll(pattern string) bool {
	return pattern == "" || text.Listed(". ^ $ .* ^.* .*$ ^.*$ .+", pattern)
}

func (a *analysis) grep(name string, args []string, in stream) stream {
	isGrep := strings.HasSuffix(name, "grep")
	valued := rgValued
	if isGrep {
		valued = grepValued
	}
	o := split(args, valued)
	names := slices.DeleteFunc(o.values("--include -g --glob --iglob"), func(glob string) bool { return strings.HasPrefix(glob, "!") })
	if o.has("--files") {
		return a.walk(Listing, o.operands, names)
	}
	pattern, ok := o.program("-e --regexp -f --file")
	if !ok || o.has("-q --quiet --silent") {
		return in.opaque()
	}
	if given := len(o.operands); given > 0 {
		if o.operands = withoutExcluded(o.operands, o); len(o.operands) == 0 {
			return in.opaque()
		}
	}
	onlyNames := o.has("-l -c --files-with-matches --files-without-match --count --count-matches") || isGrep && o.has("-L")
	piped := len(o.operands) == 0 && (in.text != "" || len(in.looks) > 0)
	directories, _ := o.value("-d --directories")
	recursive := isGrep && (o.has("-r -R --recursive --dereference-recursive") || directories == "recurse" || name == "rgrep") || !isGrep && !piped

	var out stream
	switch {
	case recursive && onlyNames:
		return a.walk(Listing, o.operands, names).each(func(l *Look) { l.Matching = true })
	case onlyNames:
		return in.opaque()
	case recursive:
		out = a.walk(Search, o.operands, names)
	default:
		out = a.open(o.operands, in)
	}
	columns, _ := o.value("-M --max-columns")
	width, limited := number(columns)
	whole := MatchesAll(pattern) && !o.has("-F --fixed-strings -v -m --max-count") || pattern == "^$" && o.has("-v")
	around, _ := o.value("-A -B -C --after-context --before-context --context")
	context, _ := number(around)
	parts := o.has("-o --only-matching")
	nameless := o.has("-h --no-filename --heading -p -R -Z --null -0") || !isGrep && o.has("-I -L --follow")
	return out.each(func(l *Look) {
		// Walking a folder is not narrowed by the search that does it, only by a later one.
		if !whole && (l.Kind == File || piped) {
			l.Picked = true
		}
		if l.Kind == File && context > 1000 { // which is a read from the match on
			l.Picked, l.Reshaped, l.Count = false, true, context
		}
		if l.Kind == Listing && piped {
			l.Name = "" // which of the names are left is not known
		}
		l.Reshaped, l.Bare = l.Reshaped || parts, l.Bare || l.Kind == Search && nameless
		if limited {
			l.Width = tighter(l.Width, width)
		}
	})
}

// withoutExcluded drops the operands that a search's own flags leave out.
func withoutExcluded(operands []string, o options) []string {
	excluded := o.values("--exclude --exclude-dir --ignore --ignore-dir")
	for _, glob := range o.values("-g --glob") {
		if rest, ok := strings.CutPrefix(glob, "!"); ok {
			excluded = append(excluded, path.Base(strings.TrimSuffix(rest, "/**")))
		}
	}
	return slices.DeleteFunc(operands, func(operand string) bool {
		return slices.ContainsFunc(excluded[:min(len(excluded), 50)], func(glob string) bool {
			ok, _ := path.Match(glob, path.Base(operand))
			return ok
		})
	})
}

// lister covers ls, tree, du and fd. A listing of one or two levels is a bounded look.
func (a *analysis) lister(name string, args []string) stream {
	var o options
	var names []string
	recursive := true
	switch name {
	case "ls":
		o = split(args, "-I -w --ignore --hide")
		if recursive = o.has("-R --recursive"); !recursive && len(o.operands) > 0 && !o.has("-l") {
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
