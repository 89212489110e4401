package shell

import (
	"strings"

	"enforce/internal/text"
)

// copier covers the programs that print all of their input, unless told how much.
func (a *analysis) copier(name string, args []string, in stream) stream {
	var valued, byteLimit string
	switch name {
	case "tr":
		if len(args) == 2 && args[0] == "-d" && args[1] == `\r` {
			return in.reformatted()
		}
		return in.reformattedBeyondFilter()
	case "xxd":
		valued, byteLimit = "-l -s -c -g", "-l"
	case "od":
		valued, byteLimit = "-N -j -t -A", "-N"
	case "hexdump", "hd":
		valued, byteLimit = "-n -s -e", "-n"
	case "bat", "batcat":
		valued = "-r -l --line-range --language --style"
	case "pygmentize":
		valued = "-l -f -O -P -F -o"
	case "glow", "rich", "highlight":
		valued = "-s -w -S -O --style --width --lexer --theme --syntax --out-format"
	case "sort":
		valued = "-k -t -o -S -T --output"
	case "iconv":
		valued = "-f -t -o"
	case "base64", "base32":
		valued = "-w -b -o"
	case "nl":
		valued = "-b -n -s -v -w"
	case "shuf", "strings", "fold", "fmt":
		valued = "-n -w"
	case "paste", "column":
		valued = "-d -c"
	}
	o := parseOptions(args, valued)
	out := a.open(o.operands, in)
	switch {
	case text.Listed("sort uniq", name) && !o.has("-c --count"):
		out = out.reformatted()
	case text.Listed(converters, name):
		out = out.reformattedBeyondFilter()
	case name == "nl" && len(o.flags) == 0, name == "cat" && len(o.flags) > 0 && o.only("-n -b"):
		out = out.withFilterStep(prefixStep("1\t")).changeParts(func(p *OutputPart) { p.NoFileNames = p.Kind == Search })
	case name != "cat" || len(o.flags) > 0: // each line gets a margin, or the like
		out = out.beyondFilter().changeParts(func(p *OutputPart) { p.NoFileNames = p.Kind == Search })
	}
	if file, ok := o.value("-o --output"); ok && file != "" {
		return a.write(file, out, true)
	}
	if value, ok := o.value(byteLimit); ok {
		n, _ := parseCount(value)
		return out.bytes(max(n, 1))
	}
	if name == "shuf" && o.has("-n") || strings.HasPrefix(name, "bat") && o.has("-r --line-range") {
		return out.excerpted()
	}
	return out
}

func (a *analysis) headOrTail(name string, args []string, in stream) stream {
	o := parseOptions(args, "-n -c -s --lines --bytes --pid")
	if name == "tail" && len(o.operands) > 0 && strings.HasPrefix(o.operands[0], "+") {
		o.flags = append(o.flags, flag{"-n", o.operands[0]})
		o.operands = o.operands[1:]
	}
	out := a.open(o.operands, in)
	amount, inBytes := o.value("-c --bytes")
	if !inBytes {
		var given bool
		amount, given = o.value("-n --lines -#")
		if !given {
			amount = "10"
		}
	}
	n, ok := parseCount(strings.TrimLeft(amount, "+-"))
	switch {
	case !ok: // a variable, and so presumably a bound
		return out.excerpted()
	case name == "head" && amount[0] == '-':
		return out
	case name == "tail" && amount[0] == '+' && inBytes:
		return out.beyondFilter()
	case name == "tail" && amount[0] == '+':
		return out.lines(max(n-1, 0), 0)
	case n == 0 && !o.has("-f -F --follow"):
		return out.withoutContent()
	case inBytes:
		return out.bytes(max(n, 1))
	case name == "head":
		return out.lines(0, n)
	}
	return out.last(max(n, 1))
}

func (a *analysis) cut(args []string, in stream) stream {
	o := parseOptions(args, "-c -b -d -f --characters --bytes --delimiter --fields")
	out := a.open(o.operands, in)
	columns, _ := o.value("-c -b --characters --bytes")
	from, to, _ := strings.Cut(columns, "-")
	first, _ := parseCount(from)
	if last, ok := parseCount(to); ok && last >= first {
		return out.changeParts(func(p *OutputPart) { p.Width = smallerLimit(p.Width, last-first+1) })
	}
	return out.withFilterStep(cutStep(o)).reformatted()
}

func (a *analysis) awk(args []string, in stream) stream {
	o := parseOptions(args, "-F -v -f -i")
	program, _ := o.takeScript("-f")
	var files []string
	for _, operand := range o.operands {
		if !strings.Contains(operand, "=") {
			files = append(files, operand)
		}
	}
	if o.has("-i") {
		a.edit(files...)
		return stream{}
	}
	if text.ContainsAny(program, "system(", `> "`, `>"`) {
		a.recordMutating(Command{"awk", args})
	}
	out := a.open(files, in)
	if len(files) == len(o.operands) { // or else a variable is set, which may be the separator
		out = out.withFilterStep(awkStep(o, program))
	}
	program = strings.Join(strings.Fields(program), "")
	switch {
	case text.Listed("1 {print} {print$0} {print;}", program):
		return out
	case text.HasAnyPrefix(program, "END{", "BEGIN{") && strings.Count(program, "{") == 1 && !strings.Contains(program, "$"):
		return out.withoutContent()
	case strings.HasPrefix(program, "{print") && !text.ContainsAny(program, "exit", ">"):
		return out.reformattedBeyondFilter()
	}
	if skip, count, ok := awkRange(strings.TrimSuffix(program, "{print}")); ok {
		return out.lines(skip, count)
	}
	return out.excerpted()
}

// awkRange reads a program that only compares NR with numbers; count 0 runs to the end.
func awkRange(program string) (skip, count int, ok bool) {
	last := 0
	for condition := range strings.SplitSeq(program, "&&") {
		comparison := strings.TrimRight(condition, "0123456789")
		n, isNumber := parseCount(condition[len(comparison):])
		switch {
		case !isNumber:
			return 0, 0, false
		case comparison == "NR>":
			skip = n
		case comparison == "NR>=":
			skip = max(n-1, 0)
		case comparison == "NR==":
			skip, last = max(n-1, 0), n
		case comparison == "NR<=":
			last = max(n, 1)
		case comparison == "NR<":
			last = max(n-1, 1)
		default:
			return 0, 0, false
		}
	}
	if last > 0 {
		count = max(last-skip, 1)
	}
	return skip, count, true
}

func (a *analysis) jq(name string, args []string, in stream) stream {
	var single []string // without the flags that take two values, and yq's verb
	for i := 0; i < len(args); i++ {
		if text.Listed("--arg --argjson --slurpfile --rawfile", args[i]) {
			i += 2
		} else if i > 0 || name != "yq" || !text.Listed("e eval ea eval-all", args[0]) {
			single = append(single, args[i])
		}
	}
	o := parseOptions(single, "-f -L -o -p -I --from-file --indent --output-format --input-format")
	filter := "."
	if name != "yq" || len(o.operands) != 1 || !text.HasAnySuffix(o.operands[0], ".yaml", ".yml") {
		filter, _ = o.takeScript("-f --from-file")
	}
	if o.has("-i --inplace") {
		a.edit(o.operands...)
		return stream{}
	}
	out := a.open(o.operands, in).keysOnly(jqKeys(o, filter)).reformattedBeyondFilter()
	filter = strings.TrimSpace(filter)
	switch {
	case o.has("-n --null-input") || text.Listed("empty length type", filter):
		return out.withoutContent()
	case filter == "." || filter == "":
		return out
	}
	return out.withLinesSelected()
}

func (a *analysis) diff(args []string, in stream) stream {
	o := parseOptions(args, "-U -C -x -X -I -W -L --exclude --label")
	if o.has("-q --brief") {
		return in.withoutContent()
	}
	return a.open(o.operands, in).excerpted()
}

func (a *analysis) dd(args []string, in stream) stream {
	out := in
	target := ""
	for _, arg := range args {
		if file, ok := strings.CutPrefix(arg, "if="); ok {
			out = a.open([]string{file}, in)
		} else if file, ok := strings.CutPrefix(arg, "of="); ok {
			target = file
		}
	}
	if target != "" {
		return a.write(target, out, true)
	}
	if strings.Contains(strings.Join(args, " "), "count=") {
		return out.excerpted()
	}
	return out
}
