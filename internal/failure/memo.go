package failure

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Memo classifies the lines of one long output, which mostly differ only in their numbers.
type Memo struct {
	buf   []byte
	marks [1024]struct {
		key uint64
		Mark
	}
}

// Classify is [Classify] without the Body, for a line without escape sequences.
// Lines of equal shape differ only in their numbers.
func (m *Memo) Classify(line string) (mark Mark, shape uint64) {
	if keysIn(line) == 0 && !strings.Contains(line, ".go:") && !strings.Contains(line, ".py") {
		return mark, 0
	}
	line = withoutTimestamp(line)
	m.buf = m.buf[:0]
	var zeros uint64 // which numbers are 0, since "0 failed" and "1 failed" have one shape and two meanings
	for i := range len(line) {
		if c := line[i]; !isDigit(c) {
			m.buf = append(m.buf, c)
		} else if i == 0 || !isDigit(line[i-1]) {
			if m.buf, zeros = append(m.buf, '#'), zeros<<1; c == '0' {
				zeros++
			}
		}
	}
	shape = xxhash.Sum64(m.buf)
	key := shape + zeros
	slot := &m.marks[key%uint64(len(m.marks))]
	if slot.key != key {
		slot.key, slot.Mark = key, Classify(line)
		slot.Body = ""
	}
	return slot.Mark, shape
}
