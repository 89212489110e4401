package shell

import (
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// analysis is the state of one walk over a command line.
type analysis struct {
	Script
	scope
	ctx           Context
	substitutions []substitution
	// variables has the binding in force for each name.
	variables map[string]*variableBinding
	// globDirs has the folder in which a wildcard found each word.
	globDirs map[string]string
	// savedSearches has the searches whose results were written to each file.
	savedSearches map[string][]OutputPart
	// overwritten has the files that were written whole.
	overwritten map[string]bool
	functions   map[string]*syntax.Stmt
	// invocations is nil while commands are not to be listed.
	invocations *invocationList
	// listsOnly marks the copy that [analysis.listOnly] makes.
	listsOnly    bool
	steps, depth int
	err          error
}

func (a *analysis) fail(why string) {
	if a.err == nil {
		a.err = fmt.Errorf("%w: %s", ErrLimit, why)
	}
}

// spend counts work against the limit, and reports whether the walk may go on.
func (a *analysis) spend(steps int) bool {
	a.steps += steps
	if a.steps > maxSteps {
		a.fail("too many statements, words or files")
	}
	return a.err == nil
}

// nested runs f one level down, unless that is past the limit.
func (a *analysis) nested(f func() stream) stream {
	a.depth++
	if a.depth > maxDepth {
		a.fail("nested too deeply")
	}
	defer func() { a.depth-- }()
	if !a.spend(1) {
		return stream{}
	}
	return f()
}

func (a *analysis) list(stmts []*syntax.Stmt, in stream) stream {
	out := streamBuilder{parts: make([]OutputPart, 0, len(stmts))} // most give one
	for i, s := range stmts {
		before := len(a.Mutating)
		a.join(&out, a.stmt(s, in))
		statusIsLost := i < len(stmts)-1 || s.Background || s.Negated
		if statusIsLost && len(a.Mutating) > before {
			a.MayHideFailure = true
		}
	}
	return out.stream()
}

func (a *analysis) stmt(s *syntax.Stmt, in stream) stream {
	return a.nested(func() stream {
		for _, r := range s.Redirs {
			in = a.input(r, in)
		}
		silenced := a.silenced
		out := a.command(s.Cmd, in)
		redirected := false
		for _, r := range s.Redirs {
			out, redirected = a.output(r, out, redirected)
		}
		if redirected && isBareExec(s.Cmd) {
			a.silenced = true
		} else if silenced {
			out.parts = nil
		}
		return out
	})
}

// isBareExec reports an exec with no command, whose redirections hold for the rest of the script.
func isBareExec(cmd syntax.Command) bool {
	call, ok := cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}

// input applies a redirection to a command's input, and lists the substitutions in any kind of redirection.
func (a *analysis) input(r *syntax.Redirect, in stream) stream {
	if r.N == nil || r.N.Value == "0" {
		switch r.Op {
		case syntax.RdrIn:
			return a.open([]string{a.literal(r.Word)}, in)
		case syntax.Hdoc, syntax.DashHdoc:
			if r.Hdoc != nil && len(r.Hdoc.Parts) == 1 && r.Hdoc.Lit() != "" {
				return stream{text: r.Hdoc.Lit()}
			}
			return a.print(a.expandUnsplit(r.Hdoc, true))
		case syntax.WordHdoc:
			return a.print(a.literal(r.Word) + "\n")
		default:
		}
	}
	if r.Hdoc != nil || r.Word.Lit() == "" {
		a.listSubstitutions(r)
	}
	return in
}

// output applies a redirection to a command's output and reports whether any so far took it.
func (a *analysis) output(r *syntax.Redirect, out stream, redirected bool) (stream, bool) {
	stdout := r.N == nil || r.N.Value == "1"
	switch r.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		whole := r.Op != syntax.AppOut && r.Op != syntax.AppAll
		if stdout {
			return a.write(a.listedLiteral(r.Word), out, whole), true
		}
		a.write(a.listedLiteral(r.Word), stream{fromProgram: true}, whole)
	case syntax.DplOut:
		target := r.Word.Lit()
		switch {
		case !stdout || target == "1":
		case target == "2":
			return a.write("/dev/stderr", out, false), redirected
		default:
			return stream{}, true
		}
	default:
	}
	return out, redirected
}

func (a *analysis) command(cmd syntax.Command, in stream) stream {
	var out streamBuilder
	switch c := cmd.(type) {
	case *syntax.CallExpr:
		return a.call(c, in)
	case *syntax.BinaryCmd:
		if isPipe(c) {
			return a.pipe(c, in)
		}
		return a.chain(c, in)
	case *syntax.Block:
		return a.list(c.Stmts, in)
	case *syntax.Subshell:
		return a.subshell(func() stream { return a.list(c.Stmts, in) })
	case *syntax.IfClause:
		a.MayHideFailure = true
		for ; c != nil; c = c.Else {
			a.join(&out, a.list(c.Cond, in))
			a.join(&out, a.conditionally(func() stream { return a.list(c.Then, in) }))
		}
	case *syntax.CaseClause:
		a.listSubstitutions(c.Word)
		for _, item := range c.Items {
			for _, pattern := range item.Patterns {
				a.listSubstitutions(pattern)
			}
			a.join(&out, a.conditionally(func() stream { return a.list(item.Stmts, in) }))
		}
	case *syntax.WhileClause:
		return a.conditionally(func() stream { return a.while(c, in) })
	case *syntax.ForClause:
		a.MayHideFailure = true
		return a.forLoop(c, in)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return a.stmt(c.Stmt, in)
		}
	case *syntax.DeclClause:
		a.assign(c.Args)
		a.recordDeclaration(c)
		a.Mutating = append(a.Mutating, Command{Name: c.Variant.Value})
	case *syntax.FuncDecl:
		if a.functions == nil {
			a.functions = map[string]*syntax.Stmt{}
		}
		if c.Name != nil {
			a.functions[c.Name.Value] = c.Body
		}
	case *syntax.CoprocClause:
		a.Mutating = append(a.Mutating, Command{})
		a.listOnly(func(side *analysis) { side.stmt(c.Stmt, stream{}) })
		if c.Name != nil {
			a.listSubstitutions(c.Name)
		}
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		a.listSubstitutions(c)
	}
	return out.stream()
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

// pipe walks a pipeline's last stage, after the others. The parser nests those in its X.
func (a *analysis) pipe(c *syntax.BinaryCmd, in stream) stream {
	a.MayHideFailure = true
	last := a.place
	if c != a.earlierStages {
		last = a.startPipeline(c)
	}
	piped := a.subshell(func() stream {
		a.place = last
		a.place.Stage--
		a.earlierStages, _ = c.X.Cmd.(*syntax.BinaryCmd)
		return a.stmt(c.X, in)
	})
	return a.subshell(func() stream {
		a.place = last
		return a.stmt(c.Y, piped)
	})
}

// chainLinks returns the && and || of a chain, last first. The parser nests each in the X of the next.
func chainLinks(cmd syntax.Command) (all []*syntax.BinaryCmd) {
	for {
		link, ok := cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(link) {
			return all
		}
		all = append(all, link)
		cmd = link.X.Cmd
	}
}

func (a *analysis) chain(c *syntax.BinaryCmd, in stream) stream {
	var out streamBuilder
	all := chainLinks(c)
	a.join(&out, a.stmt(all[len(all)-1].X, in))
	for _, link := range slices.Backward(all) {
		if link.Op == syntax.AndStmt {
			a.join(&out, a.stmt(link.Y, in))
		} else {
			a.MayHideFailure = true
			a.join(&out, a.conditionally(func() stream { return a.stmt(link.Y, in) }))
		}
	}
	return out.stream()
}

// while follows "while read" over a file. A body of one simple command is taken
// to repeat every line, and any other to choose among them.
func (a *analysis) while(c *syntax.WhileClause, in stream) stream {
	first := len(a.substitutions)
	var out streamBuilder
	a.join(&out, a.list(c.Cond, in))
	if len(c.Do) == 1 {
		if _, simple := c.Do[0].Cmd.(*syntax.CallExpr); simple {
			for i := first; i < len(a.substitutions); i++ {
				if !a.substitutions[i].isName {
					a.substitutions[i].stream = in.changeParts(func(p *OutputPart) { p.NoFileNames = p.Kind == Search })
				}
			}
		}
	}
	a.join(&out, a.list(c.Do, stream{}))
	return out.stream()
}

func (a *analysis) forLoop(c *syntax.ForClause, in stream) stream {
	iter, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		a.listSubstitutions(c.Loop)
		return a.conditionally(func() stream { return a.list(c.Do, in) })
	}
	values := a.expandWords(nil, iter.Items, true)
	length := int(c.End().Offset() - c.Pos().Offset())
	if len(values) == 0 || a.spend(length/16) && treatsValuesDifferently(c) {
		values = []string{unknown}
	}
	var out streamBuilder
	for _, value := range values[:min(len(values), maxRounds)] {
		a.bind(iter.Name.Value, value)
		a.join(&out, a.list(c.Do, in))
	}
	if len(values) > maxRounds {
		a.listOnly(func(side *analysis) {
			side.bind(iter.Name.Value, unknown)
			side.list(c.Do, stream{})
		})
	}
	return out.stream()
}

// treatsValuesDifferently reports whether a loop treats its values differently, by a comparison or a pattern.
func treatsValuesDifferently(loop *syntax.ForClause) (found bool) {
	for _, s := range loop.Do {
		syntax.Walk(s, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.CaseClause, *syntax.BinaryTest:
				found = true
			case *syntax.Lit:
				found = found || n.Value == "=" || n.Value == "==" || n.Value == "!="
			}
			return !found
		})
	}
	return found
}

func (a *analysis) call(c *syntax.CallExpr, in stream) stream {
	if len(c.Args) == 0 {
		a.assign(c.Assigns)
		return stream{}
	}
	words := a.expandWords(make([]string, 0, len(c.Args)), c.Args[:1], false)
	if len(words) == 0 {
		words = []string{unknown}
	}
	body := a.functions[words[0]]
	words = a.expandWords(words, c.Args[1:], body != nil || needsGlobs(programName(words[0])))
	for _, assign := range c.Assigns {
		a.listSubstitutions(assign)
	}
	if words[0] == "read" && a.splitsAtEquals(c.Assigns) {
		a.record(Command{"read", words[1:]})
		a.readAssignment(words[1:], in)
		return stream{}
	}
	if body == nil {
		return a.run(words, in)
	}
	// A function may wrap the program of its own name, and must not recurse.
	params := a.params
	delete(a.functions, words[0])
	a.params = words[1:]
	defer func() {
		a.params = params
		a.functions[words[0]] = body
	}()
	return a.stmt(body, in)
}

// splitsAtEquals reports whether a command's only assignment is IFS==.
func (a *analysis) splitsAtEquals(assigns []*syntax.Assign) bool {
	return len(assigns) == 1 && assigns[0].Name.Value == "IFS" && a.listedLiteral(assigns[0].Value) == "="
}

// script walks a script that is given as text, as to eval.
func (a *analysis) script(script string, in stream) stream {
	file := a.parse(script)
	if file == nil {
		a.record(Command{Name: unknown})
		return a.recordMutating(Command{})
	}
	return a.list(file.Stmts, in)
}

// recordMutating records a command that may change something and whose output is unknown.
func (a *analysis) recordMutating(c Command) stream {
	a.Mutating = append(a.Mutating, c)
	return programOutput(c)
}

// programOutput returns the output of a command, of which nothing is known but who made it.
func programOutput(c Command) stream {
	return stream{parts: []OutputPart{{Kind: Program, Command: &c}}, text: unknown, fromProgram: true}
}
