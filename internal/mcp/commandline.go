package mcp

import (
	"slices"
	"strconv"
	"strings"
)

// commandLine is the arguments of a run of enforce. Its verb and the names of its flags are constants; what a client sends
// is only ever a value after "=" or an operand after "--", so it cannot become either.
type commandLine struct {
	words, operands []string
	// exitsOneOnNoMatch means that the verb exits 1 when it finds nothing, as grep does.
	exitsOneOnNoMatch bool
	// err is why the arguments make no command line.
	err error
}

func verb(words string) *commandLine { return &commandLine{words: strings.Fields(words)} }

func (l *commandLine) option(flag, value string) *commandLine {
	if value != "" {
		l.words = append(l.words, "--"+flag+"="+value)
	}
	return l
}

func (l *commandLine) number(flag string, n int) *commandLine {
	if n == 0 {
		return l
	}
	return l.option(flag, strconv.Itoa(n))
}

func (l *commandLine) switchIf(on bool, flag string) *commandLine {
	if !on {
		return l
	}
	return l.option(flag, "true")
}

func (l *commandLine) operand(value string) *commandLine {
	if value != "" {
		l.operands = append(l.operands, value)
	}
	return l
}

func (l *commandLine) args() []string { return slices.Concat(l.words, []string{"--"}, l.operands) }
