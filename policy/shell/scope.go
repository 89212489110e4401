package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// scope is what a subshell copies. Its lists are never changed in place.
type scope struct {
	dir      string // "" if unknown
	vars     *binding
	params   []string
	silenced bool // after "exec >file"
}

// binding is a variable. An array has more than one value.
type binding struct {
	name   string
	values []string
	older  *binding
}

func (a *analysis) bind(name string, values ...string) { a.vars = &binding{name, values, a.vars} }

// lookup returns a variable's values. One that the command line did not set is unknown.
func (a *analysis) lookup(name string) []string {
	for b, n := a.vars, 1; b != nil && (n%64 != 0 || a.spend(1)); b, n = b.older, n+1 {
		if b.name == name {
			return b.values
		}
	}
	n, err := strconv.Atoi(name)
	switch {
	case name == "PWD" && a.dir != "":
		return []string{a.dir}
	case name == "HOME" && a.ctx.Home != "":
		return []string{a.ctx.Home}
	case (name == "@" || name == "*") && a.params != nil:
		return a.params
	case err == nil && 1 <= n && n <= len(a.params):
		return a.params[n-1 : n]
	}
	return []string{unknown}
}

func (a *analysis) value(name string) string {
	if values := a.lookup(name); len(values) > 0 {
		return values[0]
	}
	return ""
}

func (a *analysis) assign(assigns []*syntax.Assign) {
	for _, as := range assigns {
		switch {
		case as.Name == nil || as.Naked:
		case as.Append || as.Index != nil:
			a.bind(as.Name.Value, unknown)
		case as.Array != nil:
			var values []string
			for _, elem := range as.Array.Elems {
				if elem.Value != nil {
					values = a.fields(values, []*syntax.Word{elem.Value}, true)
				}
			}
			a.bind(as.Name.Value, values...)
		default:
			value := a.literal(as.Value)
			if len(value) > maxValue {
				value = unknown
			}
			a.bind(as.Name.Value, value)
		}
	}
}
