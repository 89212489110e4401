package policy

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// glob is one gitignore pattern in doublestar's syntax.
type glob struct {
	pattern  string
	anchored bool // matched against the whole path, not the last name
	dirOnly  bool
}

// compileGlob translates a rule, without its "!", where gitignore and doublestar
// differ: braces are literal, classes may be named, and "dir/**" leaves out dir.
func compileGlob(rule string) (glob, error) {
	var g glob
	rule, g.dirOnly = strings.CutSuffix(rule, "/")
	g.anchored = strings.Contains(rule, "/")
	rule = strings.TrimPrefix(rule, "/")
	if rule == "" {
		return g, errors.New("the pattern is empty")
	}
	var b strings.Builder
	b.Grow(len(rule) + 2)
	for i := 0; i < len(rule); i++ {
		switch c := rule[i]; c {
		case '\\':
			i++
			if i == len(rule) {
				return g, errors.New(`it ends in a backslash; folders are separated by "/"`)
			}
			if rule[i] != '/' {
				b.WriteByte(c)
			}
			b.WriteByte(rule[i])
		case '{', '}':
			b.WriteByte('\\')
			b.WriteByte(c)
		case '*':
			start := i
			for i+1 < len(rule) && rule[i+1] == '*' {
				i++
			}
			whole := g.anchored && i > start && (start == 0 || rule[start-1] == '/') // "**" at the start of a name
			switch {
			case whole && i+1 == len(rule):
				b.WriteString("**/?*")
			case whole && rule[i+1] == '/':
				b.WriteString("**")
			default:
				b.WriteByte('*')
			}
		case '[':
			n, err := compileClass(&b, rule[i:])
			if err != nil {
				return g, err
			}
			i += n - 1
		default:
			b.WriteByte(c)
		}
	}
	g.pattern = b.String()
	return g, nil
}

// compileClass writes the bracket expression that starts s and returns its length.
func compileClass(b *strings.Builder, s string) (int, error) {
	b.WriteByte('[')
	i := 1
	if i < len(s) && (s[i] == '!' || s[i] == '^') {
		b.WriteString("!/") // in git, no class matches a slash
		i++
	}
	first := i
	canStartRange := false // the last member was a single character
	for ; i < len(s); i++ {
		c := s[i]
		if c == ']' && i > first {
			b.WriteByte(']')
			return i + 1, nil
		}
		if name, _, ok := strings.Cut(s[i:], ":]"); ok && strings.HasPrefix(name, "[:") {
			members := namedClass(name[2:])
			if members == "" {
				return 0, fmt.Errorf("there is no class %s:]", name)
			}
			b.WriteString(members)
			i += len(name) + 1
			canStartRange = false
			continue
		}
		if c == '-' && canStartRange && i+1 < len(s) && s[i+1] != ']' {
			b.WriteByte('-')
			i++
			canStartRange = false
		} else {
			canStartRange = true
		}
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		if strings.IndexByte(`\]-!^`, s[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return 0, errors.New(`a "[" is never closed`)
}

func namedClass(name string) string {
	switch name {
	case "alpha":
		return "a-zA-Z"
	case "digit":
		return "0-9"
	case "alnum":
		return "a-zA-Z0-9"
	case "lower":
		return "a-z"
	case "upper":
		return "A-Z"
	case "xdigit":
		return "0-9a-fA-F"
	case "blank":
		return " \t"
	case "space":
		return " \t-\r"
	case "cntrl":
		return "\x01-\x1f\x7f"
	case "graph":
		return `\!-.0-~`
	case "print":
		return " -.0-~"
	case "punct":
		return "\\!-.:-@[-`{-~"
	}
	return ""
}

// matches tests one path, with no regard to the folders above it.
func (g glob) matches(path string, isDir bool) bool {
	if g.dirOnly && !isDir {
		return false
	}
	if !g.anchored {
		path = path[strings.LastIndexByte(path, '/')+1:]
	}
	return doublestar.MatchUnvalidated(g.pattern, path)
}

// literals yields the plain runs in a rule or a compiled pattern. A path that lacks one cannot match.
// Only a compiled class is sure to end at its first bare "]", so in a rule they stop at the first class.
func literals(pattern string, compiled bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		inClass := false
		for i := 0; i < len(pattern); i++ {
			c := pattern[i]
			if !isGlobSyntax(c) {
				continue
			}
			if !inClass && !yield(pattern[start:i]) {
				return
			}
			if c == '[' && !compiled {
				return
			}
			if c == '\\' {
				i++
			}
			start = i + 1
			inClass = c == '[' || inClass && c != ']'
		}
		yield(pattern[min(start, len(pattern)):])
	}
}

func isGlobSyntax(c byte) bool {
	return c == '*' || c == '?' || c == '/' || c == '[' || c == ']' || c == '\\'
}

// Escape returns a rule fragment that matches path literally.
func Escape(path string) string {
	var b strings.Builder
	for i := range len(path) {
		if c := path[i]; strings.IndexByte(`\*?[`, c) >= 0 || c == ' ' && i == len(path)-1 {
			b.WriteByte('\\')
		}
		b.WriteByte(path[i])
	}
	return b.String()
}
