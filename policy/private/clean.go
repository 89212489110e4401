package private

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Removed stands for a line from a private file, so that the other lines keep their numbers.
const Removed = "[a line from a private file]"

// Clean returns text without the private files' lines and values.
func (f *Filter) Clean(s string) string {
	if f.Idle() {
		return s
	}
	var out strings.Builder
	done, at := 0, 0
	for line := range strings.Lines(s) {
		if f.Holds(line) {
			out.WriteString(s[done:at])
			out.WriteString(Removed)
			done = at + len(strings.TrimSuffix(line, "\n"))
		}
		at += len(line)
	}
	if done == 0 {
		return f.Mask(s)
	}
	return f.Mask(out.String() + s[done:])
}

// Stamp changes when the lines that the filter knows do.
func (f *Filter) Stamp() (sum uint64) {
	for _, l := range f.all {
		sum += xxhash.Sum64String(l.text)
	}
	return sum
}
