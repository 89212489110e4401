package shell

import (
	"slices"
	"strconv"
	"strings"

	"enforce/internal/text"
)

// options is a command's arguments, split the way getopt does it.
type options struct {
	flags    []flag
	operands []string
}

// flag is "-n" or "--lines" with its value. The "-20" of head has the name "-#".
type flag struct{ name, value string }

// parseOptions reads flags from anywhere among the arguments. valued lists those that take a value.
func parseOptions(args []string, valued string) options {
	var o options
	for len(args) > 0 {
		if args[0] == "--" {
			o.operands = append(o.operands, args[1:]...)
			break
		}
		if isFlag(args[0]) {
			args = o.take(args, valued)
		} else {
			o.operands = append(o.operands, args[0])
			args = args[1:]
		}
	}
	return o
}

// parseLeadingOptions reads flags up to the first operand, as a program that runs another does.
func parseLeadingOptions(args []string, valued string) options {
	var o options
	for len(args) > 0 && isFlag(args[0]) {
		if args[0] == "--" {
			args = args[1:]
			break
		}
		args = o.take(args, valued)
	}
	o.operands = args
	return o
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// take reads the flags in args[0] and returns the arguments that are left.
func (o *options) take(args []string, valued string) []string {
	arg, rest := args[0], args[1:]
	next := func() (value string) {
		if len(rest) > 0 {
			value, rest = rest[0], rest[1:]
		}
		return value
	}
	if arg[1] == '-' {
		name, value, attached := strings.Cut(arg, "=")
		if !attached && text.Listed(valued, name) {
			value = next()
		}
		o.flags = append(o.flags, flag{name, value})
		return rest
	}
	if '0' <= arg[1] && arg[1] <= '9' && arg != "-0" {
		o.flags = append(o.flags, flag{"-#", strings.TrimRight(arg[1:], "fl")})
		return rest
	}
	for i := 1; i < min(len(arg), 32); i++ {
		f := flag{name: "-" + arg[i:i+1]}
		if text.Listed(valued, f.name) {
			f.value = arg[i+1:]
			if f.value == "" {
				f.value = next()
			}
			i = len(arg)
		}
		o.flags = append(o.flags, f)
	}
	return rest
}

func (o options) has(names string) bool {
	_, ok := o.value(names)
	return ok
}

// mayHave is [options.has] for a program that also takes the start of a long flag for the whole.
func (o options) mayHave(names string) bool {
	abbreviates := func(f flag) bool { return len(f.name) > 2 && strings.Contains(" "+names, " "+f.name) }
	return o.has(names) || slices.ContainsFunc(o.flags, abbreviates)
}

// only reports whether every flag is among the names.
func (o options) only(names string) bool {
	return !slices.ContainsFunc(o.flags, func(f flag) bool { return !text.Listed(names, f.name) })
}

// all reports whether every value given for the names passes the test.
func (o options) all(names string, test func(string) bool) bool {
	return !slices.ContainsFunc(o.values(names), func(value string) bool { return !test(value) })
}

// value returns the last value given for any of the names.
func (o options) value(names string) (string, bool) {
	for _, f := range slices.Backward(o.flags) {
		if text.Listed(names, f.name) {
			return f.value, true
		}
	}
	return "", false
}

func (o options) values(names string) []string {
	var values []string
	for _, f := range o.flags {
		if text.Listed(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// takeScript returns the script given by one of the flags, or else takes the first operand for it.
func (o *options) takeScript(names string) (script string, ok bool) {
	if values := o.values(names); len(values) > 0 {
		return strings.Join(values, "\n"), true
	}
	if len(o.operands) == 0 {
		return "", false
	}
	script, o.operands = o.operands[0], o.operands[1:]
	return script, true
}

// parseCount reads a count such as 20 or 4K.
func parseCount(s string) (int, bool) {
	unit := 1
	if digits := strings.TrimRight(s, "kKmMGiB"); len(digits) < len(s) {
		unit = 1 << 20
		if strings.EqualFold(s[len(digits):len(digits)+1], "k") {
			unit = 1 << 10
		}
		s = digits
	}
	n, err := strconv.ParseUint(s, 10, 40)
	return int(n) * unit, err == nil
}
