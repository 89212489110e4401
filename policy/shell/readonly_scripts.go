package shell

import (
	"strings"

	"enforce/internal/text"
)

// sedOnlyPrints reports whether sed neither edits in place nor has a script that writes or runs anything.
func sedOnlyPrints(args []string) bool {
	o := parseOptions(args, "-e -l --expression")
	script, _ := o.takeScript("-e --expression")
	if !o.only("-n -e -E -r -s -u -z -l --expression --quiet --silent --regexp-extended --separate --null-data --posix") {
		return false
	}
	// A variable may stand for an address, as in "${n}p", but not for a command.
	addressed := false
	for s := script; s != ""; {
		c, rest := s[0], s[1:]
		switch {
		case strings.HasPrefix(s, unknown):
			rest = s[len(unknown):]
			addressed = true
		case strings.HasPrefix(s, refOpen):
			_, rest, _ = strings.Cut(s, refClose)
			addressed = true
		case strings.IndexByte("0123456789$,+~! \tIM", c) >= 0:
		case c == ';' || c == '\n':
			if addressed {
				return false
			}
		case c == '/':
			rest = afterDelimiter(rest, c, true)
		case c == '\\' && rest != "":
			rest = afterDelimiter(rest[1:], rest[0], true)
		case (c == 's' || c == 'y') && rest != "":
			rest = afterDelimiter(afterDelimiter(rest[1:], rest[0], c == 's'), rest[0], false)
			rest = strings.TrimLeft(rest, "gpiImM0123456789")
			addressed = false
		case strings.IndexByte("aicrR#", c) >= 0:
			_, rest, _ = strings.Cut(rest, "\n")
			addressed = false
		case strings.IndexByte(":btT", c) >= 0:
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != ';' && r != '\n' })
			addressed = false
		case strings.IndexByte("{}pPdDnNgGhHxlqQzF=", c) >= 0:
			addressed = false
		default:
			return false
		}
		s = rest
	}
	return !addressed
}

// afterDelimiter returns what follows the end of a string or pattern. If it has none,
// that is a byte which no scanner here accepts.
func afterDelimiter(s string, delimiter byte, isPattern bool) string {
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == delimiter:
			return s[i+1:]
		case s[i] == '\\':
			i++
		case s[i] == '[' && isPattern && i+2 < len(s):
			if end := strings.IndexByte(s[i+2:], ']'); end >= 0 {
				i += 2 + end
			}
		}
	}
	return "\x00"
}

// awkOnlyPrints reports whether awk's program has no redirection, pipe or call of system.
func awkOnlyPrints(args []string) bool {
	o := parseLeadingOptions(args, "-F -v")
	program, _ := o.takeScript("")
	if !o.only("-F -v") || text.HasAnyPrefix(program, unknown, refOpen) || len(parseOptions(o.operands, "").flags) > 0 {
		return false
	}
	var (
		printing bool        // within a print statement
		depth    int         // of parentheses, since it began
		last     = byte(';') // the last byte that was not a space
	)
	for s := program; s != ""; {
		c, rest := s[0], s[1:]
		switch {
		case c == '"', c == '/' && strings.IndexByte("(,~!{};&|=\n", last) >= 0:
			rest = afterDelimiter(rest, c, c == '/')
		case c == '#':
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != '\n' })
		case strings.HasPrefix(s, "||"), strings.HasPrefix(s, "\\\n"):
			rest = rest[1:]
		case c == '|', c == '@', c == 0, startsSystemCall(s), c == '>' && printing && depth <= 0:
			return false
		case strings.HasPrefix(s, "print"):
			printing = true
			depth = 0
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ';', c == '}', c == '\n' && last != ',':
			printing = false
		}
		s = rest
		if c != ' ' && c != '\t' {
			last = c
		}
	}
	return true
}

func startsSystemCall(program string) bool {
	rest, ok := strings.CutPrefix(program, "system")
	return ok && strings.HasPrefix(strings.TrimLeft(rest, " \t"), "(")
}
