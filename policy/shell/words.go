package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Words are expanded here, and not by the parser's sister package expand,
// because that imports os/user: with cgo on, as under a plain "go install", a
// hook would be linked dynamically and start far more slowly.

// expandedWord is one argument while it is expanded, as text and as a glob with its quoted parts escaped.
type expandedWord struct {
	text, pattern []byte
	isGlob, begun bool
}

// wordExpander collects the arguments that one word expands to.
type wordExpander struct {
	done []expandedWord
	expandedWord
	// unsplit means that the word is not split, as in an assignment.
	unsplit bool
}

func (f *wordExpander) add(s string, quoted bool) {
	f.text = append(f.text, s...)
	f.begun = f.begun || quoted || s != ""
	if f.unsplit {
		return
	}
	special := `{}\`
	if quoted {
		special = `{}\*?[`
	} else if strings.ContainsAny(s, "*?[") {
		f.isGlob = true
	}
	for i := strings.IndexAny(s, special); i >= 0; i = strings.IndexAny(s, special) {
		f.pattern = append(f.pattern, s[:i]...)
		f.pattern = append(f.pattern, '\\', s[i])
		s = s[i+1:]
	}
	f.pattern = append(f.pattern, s...)
}

func (f *wordExpander) end() {
	if f.begun {
		f.done = append(f.done, f.expandedWord)
		f.expandedWord = expandedWord{}
	}
}

// addValue adds the value of a variable or substitution, which is split unless quoted.
func (f *wordExpander) addValue(s string, quoted bool) {
	if quoted || f.unsplit {
		f.add(s, true)
		return
	}
	for i := strings.IndexAny(s, " \t\n"); i >= 0; i = strings.IndexAny(s, " \t\n") {
		f.add(s[:i], false)
		f.end()
		s = s[i+1:]
	}
	f.add(s, false)
}

// addSource adds source text, in which a backslash quotes the next character.
func (f *wordExpander) addSource(s string, quoted bool) {
	for {
		before, after, ok := strings.Cut(s, `\`)
		if !ok || after == "" {
			break
		}
		f.add(before, quoted)
		if quoted && strings.IndexByte("$`\"\\\n", after[0]) < 0 {
			f.add(`\`, true)
		}
		s = after[1:]
		if after[0] != '\n' {
			f.add(after[:1], true)
		}
	}
	f.add(s, quoted)
}

func (a *analysis) expandParts(f *wordExpander, parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		if !a.spend(1) {
			return
		}
		switch p := part.(type) {
		case *syntax.Lit:
			s := p.Value
			if i == 0 && !quoted && (s == "~" || strings.HasPrefix(s, "~/")) {
				f.add(a.value("HOME"), true)
				s = s[1:]
			}
			a.spend(len(s) / 64)
			f.addSource(s, quoted)
		case *syntax.SglQuoted:
			if p.Dollar && strings.Contains(p.Value, `\`) {
				f.add(unknown, true)
			} else {
				f.add(p.Value, true)
			}
		case *syntax.DblQuoted:
			a.expandParts(f, p.Parts, true)
			if len(p.Parts) == 0 {
				f.add("", true)
			}
		case *syntax.ParamExp:
			if p.Exp != nil || p.Repl != nil || p.Slice != nil || p.Index != nil {
				a.listSubstitutions(p)
			}
			for n, value := range a.parameter(p) {
				if n > 0 {
					f.addValue(" ", false)
				}
				a.spend(1 + len(value)/64)
				f.addValue(value, quoted)
			}
		case *syntax.CmdSubst:
			value := strings.TrimRight(a.wordFor(a.substitute(p.Stmts), false), "\n")
			a.spend(len(value) / 64)
			f.addValue(value, quoted)
		case *syntax.ProcSubst:
			f.add(a.wordFor(a.substitute(p.Stmts), true), true)
		case *syntax.ArithmExp:
			a.listSubstitutions(p)
			f.add(unknown, true)
		default:
			f.add(unknown, true)
		}
	}
}

// parameter expands $name, ${name}, ${name[@]} and ${name:-default}. Any other form is unknown.
func (a *analysis) parameter(p *syntax.ParamExp) []string {
	all := false
	if index, ok := p.Index.(*syntax.Word); ok {
		all = index.Lit() == "@" || index.Lit() == "*"
	}
	isElement := p.Index != nil && !all
	if p.Param == nil || p.Excl || p.Length || isElement {
		return []string{unknown}
	}
	name := p.Param.Value
	value := a.value(name)
	switch {
	case p.Exp != nil && (p.Exp.Op == syntax.DefaultUnsetOrNull || p.Exp.Op == syntax.DefaultUnset):
		if value == "" || value == unknown {
			return []string{a.listedLiteral(p.Exp.Word)}
		}
	case p.Exp != nil || p.Slice != nil || p.Repl != nil:
		// A part of a file's content is still that content, but ${name:+set} is none of it.
		isAlternate := p.Exp != nil && (p.Exp.Op == syntax.AlternateUnsetOrNull || p.Exp.Op == syntax.AlternateUnset)
		if isAlternate || !strings.Contains(value, refOpen) {
			return []string{unknown}
		}
	case all || name == "@" || name == "*":
		return a.lookup(name)
	}
	return []string{a.value(name)}
}

func (a *analysis) substitute(stmts []*syntax.Stmt) stream {
	if a.listsOnly && a.invocations == nil { // it is listed already, and walking it twice at each level would be quadratic
		return stream{text: unknown}
	}
	a.MayHideFailure = true
	return a.nested(func() stream {
		if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 && stmts[0].Redirs[0].Op == syntax.RdrIn {
			return a.open([]string{a.literal(stmts[0].Redirs[0].Word)}, stream{}) // $(<file)
		}
		return a.subshell(func() stream {
			a.place = PipelinePlace{}
			return a.list(stmts, stream{})
		})
	})
}

// literal expands a word that is not split, such as an assignment's value.
func (a *analysis) literal(w *syntax.Word) string { return a.expandUnsplit(w, false) }

// expandUnsplit expands a word into one string. quoted is for a here-document.
func (a *analysis) expandUnsplit(w *syntax.Word, quoted bool) string {
	f := wordExpander{unsplit: true}
	if w != nil {
		a.expandParts(&f, w.Parts, quoted)
	}
	return string(f.text)
}

// expandWords appends the arguments that the words expand to.
func (a *analysis) expandWords(to []string, words []*syntax.Word, glob bool) []string {
	a.spend(len(words) / 16)
	for _, w := range words {
		if plain := w.Lit(); len(w.Parts) == 1 && plain != "" && !strings.ContainsAny(plain, `\*?[{~`) { // as most are
			to = append(to, plain)
			continue
		}
		a.braces(nil, withBraces(w), func(parts []syntax.WordPart) {
			var f wordExpander
			a.expandParts(&f, parts, false)
			f.end()
			for _, arg := range f.done {
				n := len(to)
				if glob && arg.isGlob && a.ctx.ReadDir != nil && Known(string(arg.text)) {
					to = append(to, a.glob(string(arg.pattern))...)
					a.noteGlob(string(arg.text), to[n:])
				}
				if len(to) == n {
					to = append(to, string(arg.text))
				}
			}
			a.spend(len(f.done))
			if len(to) > maxWords {
				a.fail(fmt.Sprintf("more than %d arguments", maxWords))
			}
		})
	}
	return to
}

func withBraces(w *syntax.Word) []syntax.WordPart {
	braces := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			braces += strings.Count(lit.Value, "{")
		}
	}
	if braces == 0 || braces > 100 {
		return w.Parts
	}
	split := *w // SplitBraces replaces the parts, and a loop comes back to this word
	syntax.SplitBraces(&split)
	return split.Parts
}

// braces yields done followed by each choice among the {a,b} in rest. A sequence is left as unknown.
func (a *analysis) braces(done, rest []syntax.WordPart, yield func([]syntax.WordPart)) {
	for i, part := range rest {
		if choices, ok := part.(*syntax.BraceExp); ok && !choices.Sequence {
			for _, choice := range choices.Elems {
				if a.spend(1 + len(rest)/16) {
					a.braces(slices.Concat(done, rest[:i]), slices.Concat(choice.Parts, rest[i+1:]), yield)
				}
			}
			return
		}
	}
	if len(done) > 0 {
		rest = slices.Concat(done, rest)
	}
	yield(rest)
}
