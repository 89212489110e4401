package shell

import (
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// scope is what a subshell copies. Its lists are never changed in place.
type scope struct {
	dir      string // "" if unknown
	vars     *binding
	params   []string
	silenced bool // after "exec >file"
	nested   bool // in a subshell, whose cd the client does not follow
}

type binding struct {
	name  string
	value expand.Variable
	older *binding
}

func scalar(s string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: s}
}

func (a *analysis) bind(name, value string) {
	if len(value) > maxValue {
		value = unknown
	}
	a.vars = &binding{name, scalar(value), a.vars}
}

// Get implements [expand.Environ]. A variable that the command line did not set is unknown.
func (a *analysis) Get(name string) expand.Variable {
	if name == "IFS" {
		return expand.Variable{}
	}
	for b := a.vars; b != nil; b = b.older {
		if b.name == name {
			return b.value
		}
	}
	n, err := strconv.Atoi(name)
	switch {
	case name == "PWD" && a.dir != "":
		return scalar(a.dir)
	case name == "HOME" && a.ctx.Home != "":
		return scalar(a.ctx.Home)
	case (name == "@" || name == "*") && a.params != nil:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: a.params}
	case err == nil && 1 <= n && n <= len(a.params):
		return scalar(a.params[n-1])
	}
	return scalar(unknown)
}

// Each implements [expand.Environ].
func (*analysis) Each(func(string, expand.Variable) bool) {}

// expander returns a new configuration, because one cannot be used by a
// substitution while it expands the word around it.
func (a *analysis) expander(glob bool) *expand.Config {
	cfg := &expand.Config{
		Env: a,
		CmdSubst: func(w io.Writer, sub *syntax.CmdSubst) error {
			_, err := io.WriteString(w, a.word(a.substitute(sub.Stmts), false))
			return err
		},
		ProcSubst: func(sub *syntax.ProcSubst) (string, error) {
			return a.word(a.substitute(sub.Stmts), true), nil
		},
	}
	if glob && a.ctx.ReadDir != nil {
		cfg.ReadDir2 = func(dir string) ([]fs.DirEntry, error) {
			if !known(dir) || a.err != nil {
				return nil, nil
			}
			entries, _ := a.ctx.ReadDir(dir) // as in the shell, an unreadable folder has no matches
			a.spend(10 + len(entries))
			return entries, a.err
		}
	}
	return cfg
}

func (a *analysis) substitute(stmts []*syntax.Stmt) stream {
	if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 && stmts[0].Redirs[0].Op == syntax.RdrIn {
		return a.open([]string{a.literal(stmts[0].Redirs[0].Word)}, stream{}) // $(<file)
	}
	return a.subshell(func() stream { return a.list(stmts, stream{}) })
}

// plain returns a word that needs no expansion, which most do not.
func plain(w *syntax.Word) (string, bool) {
	if len(w.Parts) != 1 {
		return "", false
	}
	switch part := w.Parts[0].(type) {
	case *syntax.Lit:
		return part.Value, !strings.ContainsAny(part.Value, `\*?[{~`)
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		if len(part.Parts) == 1 {
			if lit, ok := part.Parts[0].(*syntax.Lit); ok {
				return lit.Value, !strings.Contains(lit.Value, `\`)
			}
		}
	}
	return "", false
}

// fields appends what the words expand to.
func (a *analysis) fields(to []string, words []*syntax.Word, glob bool) []string {
	for _, w := range words {
		if s, ok := plain(w); ok {
			to = append(to, s)
			continue
		}
		ok := attempt(func() error {
			for field, err := range expand.FieldsSeq(a.expander(glob), w) {
				if err != nil {
					return err
				}
				if to = append(to, field); len(to) > maxWords {
					a.fail(fmt.Sprintf("more than %d arguments", maxWords))
				}
				if !a.spend(1 + len(field)/256) {
					break
				}
			}
			return nil
		})
		if !ok {
			to = append(to, unknown)
		}
	}
	return to
}

// literal expands a word that is not split, such as an assignment's value.
func (a *analysis) literal(w *syntax.Word) string { return a.single(w, expand.Literal) }

func (a *analysis) single(w *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) string {
	if w == nil {
		return ""
	}
	s, ok := plain(w)
	if ok || a.err == nil && attempt(func() (err error) {
		s, err = how(a.expander(false), w)
		return err
	}) && a.spend(1+len(s)/256) {
		return s
	}
	return unknown
}

// attempt reports whether an expansion worked. The library panics on some
// valid patterns, and that must cost only the one word.
func attempt(expansion func() error) (ok bool) {
	defer func() { _ = recover() }()
	return expansion() == nil
}

func (a *analysis) assign(assigns []*syntax.Assign) {
	for _, as := range assigns {
		switch {
		case as.Name == nil || as.Naked:
		case as.Append || as.Index != nil:
			a.bind(as.Name.Value, unknown)
		case as.Array != nil:
			var list []string
			for _, elem := range as.Array.Elems {
				if elem.Value != nil {
					list = a.fields(list, []*syntax.Word{elem.Value}, true)
				}
			}
			a.vars = &binding{as.Name.Value, expand.Variable{Set: true, Kind: expand.Indexed, List: list}, a.vars}
		default:
			a.bind(as.Name.Value, a.literal(as.Value))
		}
	}
}
