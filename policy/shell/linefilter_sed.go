package shell

import (
	"regexp"
	"strings"
)

// sedCommand is an s, d or p, with or without a /pattern/ before it.
type sedCommand struct {
	address *regexp.Regexp // nil for every line
	negated bool
	verb    byte

	// These are for s.
	pattern        *regexp.Regexp
	replacement    string
	global, prints bool
}

// sedStep follows a script that substitutes, deletes and prints.
func sedStep(o options, script string) lineStep {
	if strings.Trim(script, "0123456789,+$!pdq; ") == "" { // it chooses lines by their numbers
		return prefixStep("")
	}
	return lineStep{cuts: true, compile: func() lineFunc {
		if !o.only("-e -n -E -r -u --expression --quiet --silent --regexp-extended") || !Known(script) {
			return nil
		}
		d := basic
		if o.has("-E -r --regexp-extended") {
			d = extended
		}
		var commands []sedCommand
		for rest := script; strings.Trim(rest, "; \n") != ""; {
			command, after, ok := parseSedCommand(strings.TrimLeft(rest, "; \n"), d)
			if !ok {
				return nil
			}
			commands = append(commands, command)
			rest = after
		}
		return func(l MarkedLine) []MarkedLine { return runSed(commands, o.has("-n --quiet --silent"), l) }
	}}
}

func parseSedCommand(s string, d regexDialect) (c sedCommand, rest string, ok bool) {
	if strings.HasPrefix(s, "/") {
		address, after, closed := cutDelimited(s[1:], '/')
		c.address = compilePattern(address, d, false)
		if !closed || c.address == nil || address == "" {
			return c, "", false
		}
		s, c.negated = strings.CutPrefix(strings.TrimLeft(after, " "), "!")
		s = strings.TrimLeft(s, " ")
	}
	switch {
	case strings.HasPrefix(s, "d"), strings.HasPrefix(s, "p"):
		c.verb = s[0]
		return c, s[1:], true
	case len(s) < 2 || s[0] != 's':
		return c, "", false
	}
	delimiter := s[1]
	pattern, rest, _ := cutDelimited(s[2:], delimiter)
	c.replacement, rest, ok = cutDelimited(rest, delimiter)
	flags := rest[:len(rest)-len(strings.TrimLeft(rest, "gpI"))]
	c.verb = 's'
	c.global = strings.Contains(flags, "g")
	c.prints = strings.Contains(flags, "p")
	c.pattern = compilePattern(pattern, d, strings.Contains(flags, "I"))
	// An empty pattern is the last one again. A line break or a change of case would mislead the commands that follow.
	understood := c.pattern != nil && pattern != "" && !regexp.MustCompile(`\\[A-Za-z\n]`).MatchString(c.replacement)
	return c, rest[len(flags):], ok && understood
}

// cutDelimited splits s at the first delimiter that has no backslash before it.
func cutDelimited(s string, delimiter byte) (before, after string, found bool) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case delimiter:
			return s[:i], s[i+1:], true
		case '\\':
			i++
		}
	}
	return s, "", false
}

func runSed(commands []sedCommand, quiet bool, l MarkedLine) (printed []MarkedLine) {
	for _, c := range commands {
		if c.address != nil && c.address.MatchString(l.Text) == c.negated {
			continue
		}
		switch c.verb {
		case 'd':
			return printed
		case 'p':
			printed = append(printed, l)
		default:
			var changed bool
			l, changed = c.substitute(l)
			printed = append(printed, keepIf(changed && c.prints, l)...)
		}
	}
	return append(printed, keepIf(!quiet, l)...)
}

func (c sedCommand) substitute(l MarkedLine) (out MarkedLine, changed bool) {
	limit := 1
	if c.global {
		limit = -1
	}
	done := 0
	for _, match := range c.pattern.FindAllStringSubmatchIndex(l.Text, limit) {
		if len(out.Text) > maxFilteredLine {
			return l, true
		}
		out = out.plus(l.slice(done, match[0])).plus(c.expand(l, match))
		done = match[1]
		changed = true
	}
	return out.plus(l.slice(done, len(l.Text))), changed
}

// expand returns the replacement with its & and \1 filled in.
func (c sedCommand) expand(l MarkedLine, match []int) (out MarkedLine) {
	for rest := c.replacement; rest != "" && len(out.Text) <= maxFilteredLine; rest = rest[1:] {
		escaped := rest[0] == '\\' && len(rest) > 1
		if escaped {
			rest = rest[1:]
		}
		group := int(rest[0]) - '0'
		switch {
		case !escaped && rest[0] == '&':
			out = out.plus(l.slice(match[0], match[1]))
		case !escaped || group < 0 || group > 9:
			out = out.plus(addedText(rest[:1]))
		case 2*group < len(match) && match[2*group] >= 0:
			out = out.plus(l.slice(match[2*group], match[2*group+1]))
		}
	}
	if len(out.Text) > maxFilteredLine { // what was left out may have been any of the line
		return out.plus(l)
	}
	return out
}
