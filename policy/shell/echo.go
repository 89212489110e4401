package shell

import (
	"strings"

	"enforce/internal/text"
)

func (a *analysis) echo(name string, args []string) stream {
	if name == "printf" {
		if len(args) > 0 && args[0] == "--" {
			args = args[1:]
		}
		if len(args) == 0 || args[0] == "-v" {
			return stream{}
		}
		return a.print(printf(args[0], args[1:]))
	}
	flags := ""
	for ; len(args) > 0 && text.Listed("-n -e -E -ne -en", args[0]); args = args[1:] {
		flags += args[0]
	}
	said := strings.Join(args, " ")
	if strings.Contains(flags, "e") {
		said = unescaped(said)
	}
	if !strings.Contains(flags, "n") {
		said += "\n"
	}
	return a.print(said)
}

// printf fills in the format, again and again while there are arguments. It leaves out any padding.
func printf(format string, args []string) string {
	var out strings.Builder
	format = unescaped(format)
	for out.Len() <= MaxLength {
		left := len(args)
		for rest := format; rest != ""; {
			literal, verb, _ := strings.Cut(rest, "%")
			out.WriteString(literal)
			rest = strings.TrimLeft(verb, "-+ #.0123456789")
			if rest == "" {
				break
			}
			if rest[0] == '%' {
				out.WriteByte('%')
			} else if len(args) > 0 {
				out.WriteString(args[0])
				args = args[1:]
			}
			rest = rest[1:]
		}
		if len(args) == 0 || len(args) == left {
			return out.String()
		}
	}
	return unknown
}

func unescaped(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\r`, "\r").Replace(s)
}
