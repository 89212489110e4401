package mcp

import (
	"slices"
	"strconv"
	"strings"
)

// line is a command line. Its verb and the names of its flags are constants; what a client sends
// is only ever a value after "=" or an operand after "--", so it cannot become either.
type line struct {
	words, operands []string
	// searches means that the verb exits 1 when it finds nothing, as grep does.
	searches bool
	// refused is why the arguments make no command line.
	refused error
}

func verb(words string) *line { return &line{words: strings.Fields(words)} }

func (l *line) text(flag, value string) *line {
	if value != "" {
		l.words = append(l.words, "--"+flag+"="+value)
	}
	return l
}

func (l *line) number(flag string, n int) *line {
	if n == 0 {
		return l
	}
	return l.text(flag, strconv.Itoa(n))
}

func (l *line) when(on bool, flag string) *line {
	if !on {
		return l
	}
	return l.text(flag, "true")
}

func (l *line) operand(value string) *line {
	if value != "" {
		l.operands = append(l.operands, value)
	}
	return l
}

func (l *line) args() []string { return slices.Concat(l.words, []string{"--"}, l.operands) }
