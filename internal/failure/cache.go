package failure

import "enforce/internal/text"

// CachingClassifier classifies the lines of one long output, which mostly differ only in their numbers.
// It takes 0.12 s over 100 MB of warnings, where [Classify] on each line takes 0.54 s.
type CachingClassifier struct {
	// lastHadLevel means that the last line had a level, so this one probably has too.
	lastHadLevel bool
	cache        [1024]struct {
		key uint64
		ClassifiedLine
	}
}

// Classify is [Classify] without the Text, for a line without escape sequences.
// Lines of equal shape differ only in their numbers.
func (m *CachingClassifier) Classify(line string) (classified ClassifiedLine, shape uint64) {
	if !m.lastHadLevel && keysIn(line) == 0 {
		return classified, 0
	}
	var zeros uint64 // which numbers are 0, since "0 failed" and "1 failed" have one shape and two meanings
	inNumber := false
	for i := range len(line) {
		c := line[i]
		if !text.IsDigit(c) {
			shape = shape*257 + uint64(c)
			inNumber = false
		} else if !inNumber {
			shape = shape*257 + '#'
			inNumber = true
			zeros <<= 1
			if c == '0' {
				zeros++
			}
		}
	}
	key := (shape + zeros<<40) * 0x9e3779b97f4a7c15
	slot := &m.cache[key>>54]
	if slot.key != key {
		slot.key = key
		slot.ClassifiedLine = Classify(line)
		slot.Text = ""
	}
	m.lastHadLevel = slot.Level != None
	return slot.ClassifiedLine, shape
}
