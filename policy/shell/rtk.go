package shell

import (
	"strings"

	"enforce/internal/text"
)

// rtkCommand returns the ordinary command that does what one of rtk's verbs does. rtk runs a command and shortens its output.
// It returns nil for the verbs that read a file in a way of their own.
func rtkCommand(verb string, args []string) []string {
	switch verb {
	case "proxy":
		return parseLeadingOptions(args, "").operands
	case "run", "err", "test", "summary":
		o := parseLeadingOptions(args, "-c --command")
		if command, ok := o.value("-c --command"); ok {
			return shellWords(command)
		}
		if len(o.operands) == 1 && strings.Contains(o.operands[0], " ") {
			return shellWords(o.operands[0])
		}
		return o.operands
	case "read", "smart", "json", "log", "pipe":
		return nil
	case "env":
		return []string{"printenv"}
	}
	return append([]string{verb}, args...)
}

func (a *analysis) rtk(args []string, in stream) stream {
	words := parseLeadingOptions(args, "").operands
	if len(words) == 0 {
		return in.withoutContent()
	}
	verb, args := words[0], words[1:]
	switch verb {
	case "read":
		return a.rtkRead(args, in)
	case "json":
		o := parseOptions(args, "-d --depth")
		out := a.open(o.operands, in)
		if o.has("--keys-only") {
			out = out.keysOnly(&JSONKeys{Nested: true})
		}
		return out.excerpted()
	case "log":
		return a.open(parseOptions(args, "").operands, in).excerpted()
	case "pipe":
		return in.excerpted()
	case "smart": // two lines that say what kind of file it is
		return in.withoutContent()
	case "grep", "rg":
		return a.rtkSearch(args, in)
	}
	out := a.run(rtkCommand(verb, args), in)
	if text.Listed("err test summary find", verb) {
		return out.excerpted()
	}
	return out
}

func (a *analysis) rtkRead(args []string, in stream) stream {
	o := parseOptions(args, "-l -m --level --max-lines --tail-lines")
	out := a.open(o.operands, in)
	if o.has("-n --line-numbers") {
		out = out.withFilterStep(prefixStep("1 "))
	}
	amount, _ := o.value("-m --max-lines --tail-lines")
	count, limited := parseCount(amount)
	switch {
	case limited && o.has("--tail-lines"):
		return out.last(max(count, 1))
	case limited:
		return out.lines(0, max(count, 1))
	}
	return out
}

// rtkSearch covers a search that shows at most 200 matches, cut short and grouped under their files' names.
func (a *analysis) rtkSearch(args []string, in stream) stream {
	o := parseOptions(args, grepValued+" -g -t --glob --type --max --max-len --file-type")
	return a.search("rg", o, in).changeParts(func(p *OutputPart) {
		p.NoFileNames = p.Kind == Search
	}).excerpted()
}
