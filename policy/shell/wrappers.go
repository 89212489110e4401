package shell

import (
	"slices"
	"strings"
)

const (
	shellValued = "-o -O --rcfile"
	xargsValued = "-I -J -n -P -L -d -s -E -a --max-args --max-procs --delimiter --arg-file"
)

// unwrap splits a wrapper's arguments into its flags, the variables that it sets and the command that it runs.
func unwrap(name string, args []string) (o options, assigns, words []string) {
	var valued string
	switch name {
	case "env":
		valued = "-u -C -S --unset --chdir"
	case "sudo", "doas":
		valued = "-u -g -h -p -C -D -r -t -U --user --group --chdir"
	case "timeout", "gtimeout":
		valued = "-s -k --signal --kill-after"
	case "nice", "ionice", "stdbuf", "time", "exec":
		valued = "-n -c -i -o -e -f -a"
	}
	o = parseLeadingOptions(args, valued)
	words = o.operands
	switch {
	case name == "command" && o.has("-v -V"):
		words = nil
	case strings.HasSuffix(name, "timeout") && len(words) > 0:
		words = words[1:]
	}
	for len(words) > 0 && strings.IndexByte(words[0], '=') > 0 {
		assigns = append(assigns, words[0])
		words = words[1:]
	}
	return o, assigns, words
}

// wrapper looks through a program that runs its arguments.
func (a *analysis) wrapper(name string, args []string, in stream) stream {
	o, _, words := unwrap(name, args)
	if line, ok := o.value("-S"); ok && name == "env" {
		a.listOnly(func(side *analysis) { side.script(line, stream{}) })
	}
	if len(words) == 0 {
		return in.withoutContent()
	}
	if dir, ok := o.value("-C -D --chdir"); ok {
		return a.subshell(func() stream {
			a.moveTo(dir)
			return a.run(words, in)
		})
	}
	return a.run(words, in)
}

// shell follows "sh -c SCRIPT" and a script given on standard input.
func (a *analysis) shell(name string, args []string, in stream) stream {
	o := parseLeadingOptions(args, shellValued)
	return a.subshell(func() stream {
		switch {
		case o.has("-n"):
			return stream{}
		case o.has("-c") && len(o.operands) > 0:
			a.params = o.operands[min(2, len(o.operands)):]
			a.pushed = nil
			return a.script(o.operands[0], in)
		case len(o.operands) == 0 && in.text != "":
			return a.script(in.text, stream{})
		}
		return a.recordMutating(Command{name, args})
	})
}

func (a *analysis) xargs(args []string, in stream) stream {
	o := parseLeadingOptions(args, xargsValued)
	if file, ok := o.value("-a --arg-file"); ok {
		in = a.open([]string{file}, in)
	}
	given := strings.Fields(a.wordFor(in, false))
	words := o.operands
	if len(words) == 0 {
		words = []string{"echo"}
	}
	if len(given) == 0 || len(given) > maxWords {
		given = []string{unknown}
	}
	placeholder, ok := o.value("-I -J")
	if !ok || placeholder == "" {
		return a.run(slices.Concat(words, given), stream{})
	}
	var out streamBuilder
	for _, value := range given[:min(len(given), maxRounds)] {
		a.join(&out, a.run(a.replacePlaceholder(words, placeholder, value), stream{}))
	}
	if len(given) > maxRounds {
		a.listOnly(func(side *analysis) { side.run(side.replacePlaceholder(words, placeholder, unknown), stream{}) })
	}
	return out.stream()
}

// replacePlaceholder returns the words with value for each placeholder.
func (a *analysis) replacePlaceholder(words []string, placeholder, value string) []string {
	filled := make([]string, len(words))
	for i, word := range words {
		if a.spend(1 + (len(word)+strings.Count(word, placeholder)*len(value))/256) {
			filled[i] = strings.ReplaceAll(word, placeholder, value)
		}
	}
	return filled
}
