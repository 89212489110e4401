package shell

import (
	"regexp"
	"slices"
	"strings"
)

// LineFilter is the chain of commands, such as cut, sed and grep, that the lines of a [OutputPart] go through.
// It can be run on a line of the file, to learn which of its bytes would be shown. The nil filter shows all.
//
// Where a command is not understood the chain ends, so it may overstate what is shown and never understates it.
type LineFilter struct {
	before *LineFilter
	step   lineStep
}

// lineStep is one command of a chain.
type lineStep struct {
	// compile is put off until a private file is met. It returns nil for a command that is not understood.
	compile func() lineFunc
	// cuts means that the command may show a part of a line, and not only choose among lines.
	cuts bool
}

// lineFunc returns the lines that a command prints for one that it reads.
type lineFunc func(MarkedLine) []MarkedLine

// MarkedLine is some text, in which each byte carries a mark that stays with it as it is cut and moved.
type MarkedLine struct {
	Text string
	// Marks is as long as Text. What a command adds is marked [AddedMark].
	Marks string
}

// AddedMark is the mark of a byte that does not come from the file.
const AddedMark = " "

func addedText(text string) MarkedLine { return MarkedLine{text, strings.Repeat(AddedMark, len(text))} }

func (l MarkedLine) slice(from, to int) MarkedLine {
	return MarkedLine{l.Text[from:to], l.Marks[from:to]}
}

func (l MarkedLine) plus(next MarkedLine) MarkedLine {
	return MarkedLine{l.Text + next.Text, l.Marks + next.Marks}
}

// maxFilteredLine stops a chain of substitutions that makes a line ever longer.
const maxFilteredLine = 64 << 10

// Compile returns a function that gives what the filter prints for a line of the file.
func (f *LineFilter) Compile() func(MarkedLine) []MarkedLine { return f.compile(false) }

// CompileCuts is like [LineFilter.Compile], as if every line got past the commands that only choose among lines.
func (f *LineFilter) CompileCuts() func(MarkedLine) []MarkedLine { return f.compile(true) }

func (f *LineFilter) compile(onlyCuts bool) lineFunc {
	var steps []lineStep
	for ; f != nil; f = f.before {
		steps = append(steps, f.step)
	}
	var chain []lineFunc
	for _, step := range slices.Backward(steps) {
		run := step.compile()
		if run == nil {
			break
		}
		if step.cuts || !onlyCuts {
			chain = append(chain, run)
		}
	}
	return func(line MarkedLine) []MarkedLine { return runChain(chain, line) }
}

func runChain(chain []lineFunc, line MarkedLine) []MarkedLine {
	lines := []MarkedLine{line}
	for _, run := range chain {
		var next []MarkedLine
		size := 0
		for _, l := range lines {
			for _, printed := range run(l) {
				next = append(next, printed)
				size += len(printed.Text) + 1
			}
			if size > maxFilteredLine {
				return lines
			}
		}
		lines = next
	}
	return lines
}

// withFilterStep adds a command to the filter of each part.
func (s stream) withFilterStep(step lineStep) stream {
	return s.changeParts(func(p *OutputPart) { p.add(step) })
}

func (p *OutputPart) add(step lineStep) {
	// After a cut at some byte or column, a line may begin in the middle of a value.
	hasWholeLines := !p.beyondFilter && p.Bytes == 0 && p.Width == 0
	if hasWholeLines && (p.Kind == File || p.Kind == Search) {
		p.Filter = &LineFilter{p.Filter, step}
	}
}

// prefixStep puts a number or a file's name before each line.
func prefixStep(prefix string) lineStep {
	return lineStep{compile: func() lineFunc {
		return func(l MarkedLine) []MarkedLine { return []MarkedLine{addedText(prefix).plus(l)} }
	}}
}

// keepIf returns the line or nothing.
func keepIf(keep bool, l MarkedLine) []MarkedLine {
	if keep {
		return []MarkedLine{l}
	}
	return nil
}

// regexDialect is a syntax of regular expressions.
type regexDialect int

const (
	basic regexDialect = iota
	extended
	perl
	fixed
)

// compilePattern returns nil for a pattern that Go would not read as the command does.
func compilePattern(pattern string, d regexDialect, ignoreCase bool) *regexp.Regexp {
	const maxPattern = 500
	if !Known(pattern) || len(pattern) > maxPattern || strings.Contains(pattern, "\n") {
		return nil
	}
	ok := true
	switch d {
	case fixed:
		pattern = regexp.QuoteMeta(pattern)
	case perl:
		if name, looksAhead := strings.CutSuffix(pattern, "(?==)"); looksAhead { // Go has no lookahead, and the "=" is no secret
			pattern = name + "="
		}
	default:
		pattern, ok = fromPOSIX(pattern, d)
	}
	if ignoreCase {
		pattern = "(?i)" + pattern
	}
	re, err := regexp.Compile(pattern)
	if err != nil || !ok {
		return nil
	}
	if d != perl {
		re.Longest()
	}
	return re
}

// fromPOSIX translates a basic or extended pattern, with GNU's additions.
func fromPOSIX(pattern string, d regexDialect) (translated string, ok bool) {
	const swapped = "(){}|+?"            // in a basic pattern, these are special only after a backslash
	const escapes = `wWsSbB.*[]^$\/#="-` // and these mean the same to Go after one
	var out strings.Builder
	for rest := pattern; rest != ""; {
		length := 1
		c := rest[0]
		switch {
		case c == '[':
			length = bracketLength(rest)
			out.WriteString(strings.ReplaceAll(rest[:length], `\`, `\\`))
		case c == '\\' && (len(rest) == 1 || strings.IndexByte(swapped+escapes, rest[1]) < 0):
			return "", false
		case c == '\\' && d == basic && strings.IndexByte(swapped, rest[1]) >= 0:
			length = 2
			out.WriteByte(rest[1])
		case c == '\\':
			length = 2
			out.WriteString(rest[:2])
		case d == basic && strings.IndexByte(swapped, c) >= 0:
			out.WriteString(`\` + rest[:1])
		case strings.HasPrefix(rest, "*?") && d == extended, strings.HasPrefix(rest, "+?") && d == extended: // not lazy, as it is in Go
			return "", false
		default:
			out.WriteByte(c)
		}
		rest = rest[length:]
	}
	return out.String(), true
}

// bracketLength returns the length of the [...] with which s starts; all of s if it is not closed.
func bracketLength(s string) int {
	first := 1
	if strings.HasPrefix(s, "[^") {
		first = 2
	}
	for i := first; i < len(s); i++ {
		if class, _, closed := strings.Cut(s[i:], ":]"); closed && strings.HasPrefix(class, "[:") {
			i += len(class) + 1
		} else if s[i] == ']' && i > first {
			return i + 1
		}
	}
	return len(s)
}
