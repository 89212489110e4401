package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// scope is what a subshell copies.
type scope struct {
	dir    string // "" if unknown
	pushed *pushedDir
	// last is the latest assignment, and lastCertain the latest that surely ran.
	last, lastCertain *variableBinding
	params            []string
	silenced          bool // after "exec >file"

	// runBy and place are those of the next [Invocation].
	runBy *Invocation
	place PipelinePlace
	// earlierStages is the part of the current pipeline that is about to be walked, if it has several stages.
	earlierStages *syntax.BinaryCmd
	// inFoundDir means that find runs the commands in folders of its choosing.
	inFoundDir bool
}

// pushedDir is where popd returns to.
type pushedDir struct {
	dir   string
	below *pushedDir
}

// variableBinding is one assignment. An array has more than one value.
type variableBinding struct {
	name   string
	values []string
	// older and olderCertain are what the scope's last and lastCertain were before it.
	older, olderCertain *variableBinding
	// hidden is what the name stood for until now.
	hidden *variableBinding
}

func (a *analysis) bind(name string, values ...string) {
	if a.variables == nil {
		a.variables = map[string]*variableBinding{}
	}
	b := &variableBinding{name: name, values: values, older: a.last, olderCertain: a.lastCertain, hidden: a.variables[name]}
	a.last, a.lastCertain = b, b
	a.variables[name] = b
}

// subshell walks code whose changes to the scope end with it.
func (a *analysis) subshell(f func() stream) stream {
	outer := a.scope
	out := f()
	for b := a.last; b != outer.last; b = b.older {
		a.variables[b.name] = b.hidden
	}
	a.scope = outer
	return out
}

// conditionally walks code that might not run. What it sets is unknown afterwards.
func (a *analysis) conditionally(f func() stream) stream {
	before := a.scope
	out := f()
	for ; a.lastCertain != before.lastCertain; a.lastCertain = a.lastCertain.olderCertain {
		a.lastCertain.values = []string{unknown}
	}
	if a.dir != before.dir {
		a.dir = ""
	}
	if a.pushed != before.pushed {
		a.pushed = nil
	}
	if out.text != "" {
		out.text = unknown
	}
	return out
}

// lookup returns a variable's values. One that the command line did not set is unknown.
func (a *analysis) lookup(name string) []string {
	if b := a.variables[name]; b != nil {
		return b.values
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
			a.listSubstitutions(as)
		case as.Append || as.Index != nil:
			a.listSubstitutions(as)
			a.bind(as.Name.Value, unknown)
		case as.Array != nil:
			var values []string
			for _, elem := range as.Array.Elems {
				if elem.Index != nil {
					a.listSubstitutions(elem.Index)
				}
				if elem.Value != nil {
					values = a.expandWords(values, []*syntax.Word{elem.Value}, true)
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
