package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"enforce/internal/text"
)

// WhyNotReadOnly returns the first part of a command line that is not known to be read-only, or "".
//
// [Analyze] reports what it understands and drops the rest. This is the reverse: it
// visits every node, whether or not it would run, and accepts only what it knows.
func WhyNotReadOnly(command string) string {
	if len(command) > MaxLength {
		return "a command this long"
	}
	return newDoubter().doubtScript(command)
}

// newDoubter returns an analysis that knows nothing of the disk and lists no commands.
func newDoubter() *analysis { return &analysis{ctx: Context{Home: "~"}} }

// doubtScript and the other functions that are named like it return the reason for [WhyNotReadOnly], or "".
func (a *analysis) doubtScript(source string) (doubt string) {
	file := a.parse(source)
	if file == nil {
		return "a command that does not parse"
	}
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		if doubt != "" {
			return false
		}
		doubt = a.doubtNode(node)
		if depth > maxDepth || !a.spend(1) {
			doubt = "a command this involved"
		}
		depth++
		return true
	})
	return doubt
}

func (a *analysis) doubtNode(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Redirect:
		return a.doubtRedirect(n)
	case *syntax.CallExpr:
		if doubt := a.doubtAssigns(n.Assigns, len(n.Args) > 0); doubt != "" || len(n.Args) == 0 {
			return doubt
		}
		// In a loop or a branch, a variable need not hold what it was last given.
		if name := newDoubter().literal(n.Args[0]); !Known(name) {
			return "a program that is named by a variable"
		}
		return a.doubtWords(a.fields(nil, n.Args, false))
	case *syntax.DeclClause:
		return a.doubtAssigns(n.Args, n.Variant.Value != "local")
	case *syntax.WordIter:
		a.bind(n.Name.Value, unknown)
		return doubtVariable(n.Name.Value, unknown, false)
	case *syntax.FuncDecl:
		return "a shell function"
	case *syntax.CoprocClause:
		return "`coproc`"
	}
	return ""
}

func (a *analysis) doubtRedirect(r *syntax.Redirect) string {
	switch r.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return ""
	default:
	}
	target := newDoubter().literal(r.Word)
	_, isNumber := number(target)
	isDescriptor := r.Op == syntax.DplOut && (isNumber || target == "-")
	if isDescriptor || isSink(target) {
		return ""
	}
	if !Known(target) {
		target = "a file"
	}
	return "the redirection to " + target
}

func isSink(file string) bool {
	return text.Listed("/dev/null /dev/stdout /dev/stderr /dev/fd/1 /dev/fd/2", file)
}

func (a *analysis) doubtAssigns(assigns []*syntax.Assign, exported bool) string {
	for _, as := range assigns {
		if as.Name == nil {
			continue
		}
		if doubt := doubtVariable(as.Name.Value, a.literal(as.Value), exported); doubt != "" {
			return doubt
		}
	}
	a.assign(assigns)
	return ""
}

// doubtVariable refuses a variable through which a program could be made to run another.
func doubtVariable(name, value string, exported bool) string {
	switch {
	case strings.HasSuffix(name, "PAGER") && (value == "" || value == "cat"),
		strings.HasPrefix(name, "LC_"),
		text.Listed("LANG TZ TERM COLUMNS IFS CI NO_COLOR FORCE_COLOR CLICOLOR", name),
		text.Listed("GIT_OPTIONAL_LOCKS GH_REPO GOOS GOARCH GOWORK GOCACHE CGO_ENABLED", name):
		return ""
	case exported, text.Listed("PATH ENV SHELL GOFLAGS PS4 PROMPT_COMMAND", name),
		text.HasAnyPrefix(name, "LD_", "DYLD_", "GIT_", "BASH_", "LESS", "RIPGREP_"), text.HasAnySuffix(name, "PAGER", "EDITOR"):
		return "setting " + name
	}
	return ""
}

// doubtWords judges one simple command, and those that it would run.
func (a *analysis) doubtWords(words []string) string {
	if len(words) == 0 {
		return ""
	}
	name, args := programName(words[0]), words[1:]
	switch {
	case !Known(name):
		return "a program that is named by a variable"
	case !a.spend(10 + len(words)):
		return "a command this involved"
	case asksForHelp(name, args):
		return ""
	case text.Listed("env nice time timeout gtimeout stdbuf command builtin exec busybox setsid unbuffer", name):
		return a.doubtWrapper(name, args)
	case name == "rtk":
		words := leading(args, "").operands
		if len(words) == 0 {
			return ""
		}
		return a.doubtWords(rtkCommand(words[0], words[1:]))
	case text.Listed(shells, name):
		o := leading(args, shellValued)
		if o.has("-n") && !o.has("-i") {
			return ""
		}
		if o.has("-c") && len(o.operands) > 0 && !o.has("--rcfile --init-file") {
			return a.doubtScript(o.operands[0])
		}
	case name == "xargs":
		o := leading(args, xargsValued)
		if placeholder, _ := o.value("-I -J"); placeholder != "" {
			return a.doubtWords(a.fill(o.operands, placeholder, unknown))
		}
		if len(o.operands) == 0 {
			return ""
		}
		return a.doubtWords(slices.Concat(o.operands, []string{unknown, unknown}))
	case name == "find":
		return a.doubtFind(args)
	case name == "fd" || name == "fdfind":
		if i := slices.IndexFunc(args, isFdExecFlag); i >= 0 && !slices.Contains(args, ";") {
			return a.doubtWords(slices.Concat(args[i+1:], []string{unknown, unknown}))
		}
		if !split(args, "-e -t -d -E").mayHave(fdExecFlags) {
			return ""
		}
	case name == "enforce" && shielded(args) != nil:
		return a.doubtWords(shielded(args))
	case onlyLooks(name, args):
		return ""
	}
	return mention(name, args)
}

// mention quotes enough of a command to show what is wrong with it.
func mention(name string, args []string) string {
	line := name
	for _, arg := range args[:min(len(args), 8)] {
		if strings.Contains(arg, " ") { // so that a secret of several words is redacted whole
			arg = "'" + arg + "'"
		}
		line += " " + arg
	}
	return "`" + strings.Map(func(r rune) rune {
		if !Known(string(r)) {
			return '…'
		}
		return r
	}, line) + "`"
}

func (a *analysis) doubtWrapper(name string, args []string) string {
	o, assigns, words := unwrap(name, args)
	if name == "env" && o.mayHave("-S --split-string") || name == "time" && o.mayHave("-o --output") {
		return mention(name, args)
	}
	for _, assign := range assigns {
		variable, value, _ := strings.Cut(assign, "=")
		if doubt := doubtVariable(variable, value, true); doubt != "" {
			return doubt
		}
	}
	return a.doubtWords(words)
}

func (a *analysis) doubtFind(args []string) string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case text.Listed("-name -iname -path -ipath -regex -iregex -printf", arg):
			i++
		case text.Listed("-delete -fls -fprint -fprint0 -fprintf", arg):
			return "`find " + arg + "`"
		case text.Listed("-exec -execdir -ok -okdir", arg):
			end := execEnd(args, i)
			words := a.fill(args[i+1:end], "{}", unknown)
			if end < len(args) && args[end] == "+" {
				words = append(words, unknown)
			}
			if doubt := a.doubtWords(words); doubt != "" {
				return doubt
			}
			i = end
		}
	}
	return ""
}
