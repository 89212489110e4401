package cli

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"enforce/internal/report/recall"
)

func flags() *flag.FlagSet {
	fs := flag.NewFlagSet("", flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	return fs
}

// flagsFirst moves flags ahead of the operands, where the flag package looks for them.
func flagsFirst(fs *flag.FlagSet, args []string) []string {
	var options, operands []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			return slices.Concat(options, []string{"--"}, operands, args[i+1:])
		case len(arg) < 2 || arg[0] != '-' || arg[1] == ' ':
			operands = append(operands, arg)
		default:
			if apart := splitJoinedFlag(fs, arg); apart != nil {
				args = slices.Concat(args[:i], apart, args[i+1:])
				i--
				continue
			}
			options = append(options, arg)
			if valueFlag(fs, arg) != nil {
				i++
				if i == len(args) {
					return options
				}
				options = append(options, args[i])
			}
		}
	}
	return slices.Concat(options, []string{"--"}, operands)
}

// splitJoinedFlag takes a flag of one letter off what is joined to it, as in -iF and -C2. It returns nil for any other argument.
func splitJoinedFlag(fs *flag.FlagSet, arg string) []string {
	name, _, _ := strings.Cut(arg[1:], "=")
	first := fs.Lookup(arg[1:2])
	switch {
	case first == nil || fs.Lookup(name) != nil:
		return nil
	case !isSwitch(first):
		return []string{arg[:2], arg[2:]}
	case fs.Lookup(name[1:]) != nil || splitJoinedFlag(fs, "-"+arg[2:]) != nil:
		return []string{arg[:2], "-" + arg[2:]}
	}
	return nil
}

// valueFlag returns the flag that arg names, if the next argument is its value, or else nil.
func valueFlag(fs *flag.FlagSet, arg string) *flag.Flag {
	if f := fs.Lookup(strings.TrimLeft(arg, "-")); f != nil && !isSwitch(f) {
		return f
	}
	return nil
}

// dashedName returns the name of a flag with its one or two dashes.
func dashedName(f *flag.Flag) string { return strings.Repeat("-", min(len(f.Name), 2)) + f.Name }

func isSwitch(f *flag.Flag) bool {
	value, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && value.IsBoolFlag()
}

func jsonFlag(fs *flag.FlagSet, on *bool) *bool {
	fs.BoolVar(on, "json", false, "print JSON")
	return on
}

func dryRunFlag(fs *flag.FlagSet, on *bool) *bool {
	fs.BoolVar(on, "dry-run", false, "print the diff and change nothing")
	return on
}

func toolsFlag(fs *flag.FlagSet, want *recall.ConversationOptions) {
	fs.BoolVar(&want.Tools, "tools", false, "print each call and its result in full")
}

// sinceFlag registers --since. usual is its default, or "" for all time.
func sinceFlag(fs *flag.FlagSet, from *sinceValue, byDefault string) {
	usage := "only the last `SPAN`, such as 7d, or from a date"
	if byDefault != "" {
		_ = from.Set(byDefault) // the callers' spans are valid
		usage += " (default " + byDefault + ")"
	}
	fs.Var(from, "since", usage)
}

// countFlag registers a whole number that has a least value.
func countFlag(fs *flag.FlagSet, n *int, name string, byDefault, least int, usage string) {
	*n = byDefault
	fs.Func(name, usage, func(value string) (err error) {
		*n, err = strconv.Atoi(value)
		if err != nil || *n < least {
			return fmt.Errorf("want a whole number, %d or more", least)
		}
		return nil
	})
}
