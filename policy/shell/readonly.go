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
	return newBareAnalysis().vetScript(command)
}

// newBareAnalysis returns an analysis that knows nothing of the disk and lists no commands.
func newBareAnalysis() *analysis { return &analysis{ctx: Context{Home: "~"}} }

// vetScript and the other functions that are named like it return the reason for [WhyNotReadOnly], or "".
func (a *analysis) vetScript(source string) (reason string) {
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
		if reason != "" {
			return false
		}
		reason = a.vetNode(node)
		if depth > maxDepth || !a.spend(1) {
			reason = "a command this involved"
		}
		depth++
		return true
	})
	return reason
}

func (a *analysis) vetNode(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Redirect:
		return a.vetRedirect(n)
	case *syntax.CallExpr:
		if reason := a.vetAssigns(n.Assigns, len(n.Args) > 0); reason != "" || len(n.Args) == 0 {
			return reason
		}
		// In a loop or a branch, a variable need not hold what it was last given.
		if name := newBareAnalysis().literal(n.Args[0]); !Known(name) {
			return "a program that is named by a variable"
		}
		return a.vetCommand(a.expandWords(nil, n.Args, false))
	case *syntax.DeclClause:
		return a.vetAssigns(n.Args, n.Variant.Value != "local")
	case *syntax.WordIter:
		a.bind(n.Name.Value, unknown)
		return vetVariable(n.Name.Value, unknown, false)
	case *syntax.FuncDecl:
		return "a shell function"
	case *syntax.CoprocClause:
		return "`coproc`"
	}
	return ""
}

func (a *analysis) vetRedirect(r *syntax.Redirect) string {
	switch r.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return ""
	default:
	}
	target := newBareAnalysis().literal(r.Word)
	_, isNumber := parseCount(target)
	isDescriptor := r.Op == syntax.DplOut && (isNumber || target == "-")
	if isDescriptor || isStreamOrNull(target) {
		return ""
	}
	if !Known(target) {
		target = "a file"
	}
	return "the redirection to " + target
}

func isStreamOrNull(file string) bool {
	return text.Listed("/dev/null /dev/stdout /dev/stderr /dev/fd/1 /dev/fd/2", file)
}

func (a *analysis) vetAssigns(assigns []*syntax.Assign, exported bool) string {
	for _, as := range assigns {
		if as.Name == nil {
			continue
		}
		if reason := vetVariable(as.Name.Value, a.literal(as.Value), exported); reason != "" {
			return reason
		}
	}
	a.assign(assigns)
	return ""
}

// vetVariable refuses a variable through which a program could be made to run another.
func vetVariable(name, value string, exported bool) string {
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

// vetCommand judges one simple command, and those that it would run.
func (a *analysis) vetCommand(words []string) string {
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
		return a.vetWrapper(name, args)
	case name == "rtk":
		words := parseLeadingOptions(args, "").operands
		if len(words) == 0 {
			return ""
		}
		return a.vetCommand(rtkCommand(words[0], words[1:]))
	case text.Listed(shells, name):
		o := parseLeadingOptions(args, shellValued)
		if o.has("-n") && !o.has("-i") {
			return ""
		}
		if o.has("-c") && len(o.operands) > 0 && !o.has("--rcfile --init-file") {
			return a.vetScript(o.operands[0])
		}
	case name == "xargs":
		o := parseLeadingOptions(args, xargsValued)
		if placeholder, _ := o.value("-I -J"); placeholder != "" {
			return a.vetCommand(a.replacePlaceholder(o.operands, placeholder, unknown))
		}
		if len(o.operands) == 0 {
			return ""
		}
		return a.vetCommand(slices.Concat(o.operands, []string{unknown, unknown}))
	case name == "find":
		return a.vetFind(args)
	case name == "fd" || name == "fdfind":
		if i := slices.IndexFunc(args, isFdExecFlag); i >= 0 && !slices.Contains(args, ";") {
			return a.vetCommand(slices.Concat(args[i+1:], []string{unknown, unknown}))
		}
		if !parseOptions(args, "-e -t -d -E").mayHave(fdExecFlags) {
			return ""
		}
	case name == "enforce" && shielded(args) != nil:
		return a.vetCommand(shielded(args))
	case isReadOnly(name, args):
		return ""
	}
	return quoteCommand(name, args)
}

// quoteCommand quotes enough of a command to show what is wrong with it.
func quoteCommand(name string, args []string) string {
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

func (a *analysis) vetWrapper(name string, args []string) string {
	o, assigns, words := unwrap(name, args)
	if name == "env" && o.mayHave("-S --split-string") || name == "time" && o.mayHave("-o --output") {
		return quoteCommand(name, args)
	}
	for _, assign := range assigns {
		variable, value, _ := strings.Cut(assign, "=")
		if reason := vetVariable(variable, value, true); reason != "" {
			return reason
		}
	}
	return a.vetCommand(words)
}

func (a *analysis) vetFind(args []string) string {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case text.Listed("-name -iname -path -ipath -regex -iregex -printf", arg):
			i++
		case text.Listed("-delete -fls -fprint -fprint0 -fprintf", arg):
			return "`find " + arg + "`"
		case text.Listed("-exec -execdir -ok -okdir", arg):
			end := execEnd(args, i)
			words := a.replacePlaceholder(args[i+1:end], "{}", unknown)
			if end < len(args) && args[end] == "+" {
				words = append(words, unknown)
			}
			if reason := a.vetCommand(words); reason != "" {
				return reason
			}
			i = end
		}
	}
	return ""
}
