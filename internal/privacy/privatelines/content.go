package privatelines

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// quoted returns the private file that has a line of output, going by its content, or "".
func (f *Filter) quoted(output string) string {
	if len(output) < minLine {
		return ""
	}
	for _, l := range f.lines[ending(output)] {
		if before, ok := strings.CutSuffix(output, l.text); ok && (len(f.dirs) > 0 || l.standsAfter(before)) {
			return l.file
		}
	}
	if rest := strings.TrimLeft(output, "0123456789"); len(rest) > minLine && rest[0] == ':' { // a line's number
		output = rest[1:]
	}
	if !f.parts {
		return ""
	}
	for _, i := range f.having(ending(output)) {
		l := f.all[i]
		// A bare name may be shown, since that is what "grep -o" is mostly asked for.
		isName := strings.HasPrefix(strings.TrimPrefix(l.text, "export "), strings.TrimSuffix(output, "=")+"=")
		if strings.Contains(l.text, output) && !isName {
			return l.file
		}
	}
	return ""
}

// standsAfter reports whether what is before the line in a diff is only a margin, such as a file's name, a number or
// a diff's sign. A sentence or a longer name that ends the same way is kept, with its value masked.
func (l knownLine) standsAfter(before string) bool {
	if l.indented {
		before = strings.TrimRight(before, " ")
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return !strings.Contains(before, " ") && !unicode.IsLetter(last) && !unicode.IsDigit(last) && last != '_' && last != '#'
}

// having returns the places of the lines that hold these bytes.
func (f *Filter) having(part [minLine]byte) []int {
	if f.within == nil {
		f.within = map[[minLine]byte][]int{}
		for i, l := range f.all {
			for end := minLine; end <= len(l.text); end++ {
				key := ending(l.text[:end])
				if places := f.within[key]; len(places) == 0 || places[len(places)-1] != i {
					f.within[key] = append(places, i)
				}
			}
		}
	}
	return f.within[part]
}
