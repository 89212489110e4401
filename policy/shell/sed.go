package shell

import (
	"strings"

	"enforce/internal/text"
)

func (a *analysis) sed(args []string, in stream) stream {
	// The suffix of -i is attached, or on macOS a separate and usually empty word.
	var plain []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "-i" && i+1 < len(args) && args[i+1] == "" {
			i++
		} else if strings.HasPrefix(arg, "-i") {
			arg = "-i"
		}
		plain = append(plain, arg)
	}
	o := parseOptions(plain, "-e -f -l --expression --file")
	script, _ := o.takeScript("-e --expression -f --file")
	if o.has("-i --in-place") {
		a.edit(o.operands...)
		return stream{}
	}
	out := a.open(o.operands, in).withFilterStep(sedStep(o, script))
	if o.has("-f --file") || !Known(script) {
		return out.excerpted()
	}
	commands := strings.FieldsFunc(strings.ReplaceAll(script, " ", ""), func(r rune) bool { return r == ';' || r == '\n' })
	if !a.spend(len(commands) * len(out.parts)) {
		return stream{}
	}
	if o.has("-n --quiet --silent") {
		return sedPrinted(commands, out)
	}
	return sedKept(commands, out)
}

// sedPrinted returns what "sed -n" shows: the ranges that it prints.
func sedPrinted(commands []string, in stream) stream {
	var out streamBuilder
	out.add(in.withoutContent())
	for _, command := range commands {
		address, isPrint := strings.CutSuffix(command, "p")
		skip, count, numeric := sedRange(address)
		switch {
		case isPrint && address == "$":
			out.add(in.last(1))
		case isPrint && numeric:
			out.add(in.lines(skip, count))
		case command == "$=" || command == "}" || strings.HasSuffix(command, "q"):
		case text.ContainsAny(command, "s/", "s|", "s#"):
			return in.reformatted().withLinesSelected()
		default:
			return in.withLinesSelected()
		}
	}
	return out.stream()
}

// sedKept returns what sed shows by default: every line that it neither deletes nor quits before.
func sedKept(commands []string, out stream) stream {
	for _, command := range commands {
		address := strings.TrimRight(command, "!dq")
		action := command[len(address):]
		skip, count, numeric := sedRange(address)
		switch {
		case strings.HasPrefix(command, "s"):
			out = out.reformatted()
		case numeric && action == "q":
			out = out.lines(0, skip+1)
		case numeric && action == "!d":
			out = out.lines(skip, count)
		case numeric && action == "d" && count == 0:
			out = out.lines(0, max(skip, 1))
		case numeric && action == "d" && skip == 0:
			out = out.lines(count, 0)
		case !numeric && action != "" && address != "/^$/":
			out = out.withLinesSelected()
		}
	}
	return out
}

// sedRange reads "N", "N,M", "N,+M", "N,$" or no address; count 0 runs to the end.
func sedRange(address string) (skip, count int, ok bool) {
	if address == "" {
		return 0, 0, true
	}
	from, to, isRange := strings.Cut(address, ",")
	first, ok := parseCount(from)
	skip = max(first-1, 0)
	last, isNumber := parseCount(strings.TrimPrefix(to, "+"))
	switch {
	case !isRange:
		return skip, 1, ok
	case to == "$":
		return skip, 0, ok
	case strings.HasPrefix(to, "+"):
		return skip, last + 1, ok && isNumber
	default:
		return skip, max(last-skip, 1), ok && isNumber
	}
}
