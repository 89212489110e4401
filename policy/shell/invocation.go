package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Invocation is one run of a program or a builtin, with where and how it is run.
// Its name and arguments are expanded as far as they are [Known].
type Invocation struct {
	Command
	// Dir is the folder that it works in, after any cd, "env -C" or git's own -C; "" if unknown.
	Dir string
	// Wrapper is the program that runs it, such as sudo, xargs, find or sh; nil if the command line itself does.
	Wrapper *Invocation
	PipelinePlace
}

// PipelinePlace is a command's place in the innermost pipeline around it. It is zero outside any.
type PipelinePlace struct {
	// Pipeline is equal for the commands of one pipeline.
	Pipeline int
	// Stage counts from 1 to Stages. The commands of a group, and those that a wrapper runs, share a stage.
	Stage, Stages int
}

// Wrappers returns the names of the programs through which the command is run, outermost first.
func (c *Invocation) Wrappers() []string {
	var names []string
	for wrapper := c.Wrapper; wrapper != nil; wrapper = wrapper.Wrapper {
		names = append(names, wrapper.Name)
	}
	slices.Reverse(names)
	return names
}

// unknownInvocation stands for commands that cannot be listed.
func unknownInvocation() *Invocation { return &Invocation{Command: Command{Name: unknown}} }

// invocationList collects [Script.Commands].
type invocationList struct {
	all       []*Invocation
	pipelines int
	// steps is the work of [analysis.listOnly], which has a limit of its own so that it never makes an analysis fail.
	steps int
	// incomplete means that it reached a limit.
	incomplete bool
}

func (l *invocationList) result() []*Invocation {
	if l.incomplete {
		return append(l.all, unknownInvocation())
	}
	return l.all
}

// record notes that a command is run in the current scope.
func (a *analysis) record(c Command) *Invocation {
	run := &Invocation{Command: c, Dir: a.listedDir(), Wrapper: a.runBy, PipelinePlace: a.place}
	if a.invocations != nil {
		a.invocations.all = append(a.invocations.all, run)
	}
	return run
}

func (a *analysis) listedDir() string {
	if a.inFoundDir {
		return ""
	}
	return a.dir
}

// recordDeclaration notes an export, local or the like, once its assignments are made.
func (a *analysis) recordDeclaration(c *syntax.DeclClause) {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		switch {
		case arg.Name != nil && arg.Naked:
			args[i] = arg.Name.Value
		case arg.Name != nil:
			args[i] = arg.Name.Value + "=" + a.value(arg.Name.Value)
		case arg.Value != nil && arg.Value.Lit() != "":
			args[i] = arg.Value.Lit()
		default:
			args[i] = unknown
		}
	}
	a.record(Command{c.Variant.Value, args})
}

// startPipeline returns the place of the last stage of a new pipeline.
func (a *analysis) startPipeline(c *syntax.BinaryCmd) PipelinePlace {
	if a.invocations == nil {
		return PipelinePlace{}
	}
	stages := 1
	for c != nil && isPipe(c) && stages <= maxDepth {
		stages++
		c, _ = c.X.Cmd.(*syntax.BinaryCmd)
	}
	a.invocations.pipelines++
	return PipelinePlace{Pipeline: a.invocations.pipelines, Stage: stages, Stages: stages}
}

// listOnly walks code whose output and writes the analysis does not follow, for the sake of its commands.
// The walk is given a copy of the analysis that reads no folder, so nothing else of it is kept.
func (a *analysis) listOnly(walk func(side *analysis)) {
	list := a.invocations
	if list == nil || list.incomplete {
		return
	}
	side := a
	if !a.listsOnly {
		side = &analysis{
			scope:       a.scope,
			ctx:         Context{Root: a.ctx.Root, Home: a.ctx.Home},
			variables:   a.variables,
			functions:   maps.Clone(a.functions),
			invocations: list,
			listsOnly:   true,
			steps:       list.steps + len(a.functions),
			depth:       a.depth,
		}
	}
	side.subshell(func() stream {
		walk(side)
		return stream{}
	})
	list.steps = side.steps
	list.incomplete = !side.spend(0)
}

// listCommand lists a command that a program runs, without following it.
func (a *analysis) listCommand(words []string) {
	a.listOnly(func(side *analysis) { side.run(words, stream{}) })
}

// listSubstitutions lists the commands of each $(...) and <(...) in a node that is not expanded.
func (a *analysis) listSubstitutions(node syntax.Node) {
	a.listOnly(func(side *analysis) {
		syntax.Walk(node, func(node syntax.Node) bool {
			switch n := node.(type) {
			case nil: // the end of a node
			case *syntax.CmdSubst:
				side.substitute(n.Stmts)
			case *syntax.ProcSubst:
				side.substitute(n.Stmts)
			default:
				return side.spend(1)
			}
			return false
		})
	})
}

// listedLiteral is [analysis.literal] for a word whose substitutions are listed already.
func (a *analysis) listedLiteral(w *syntax.Word) string {
	list := a.invocations
	a.invocations = nil
	defer func() { a.invocations = list }()
	return a.literal(w)
}
