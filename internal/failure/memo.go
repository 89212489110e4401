package failure

// CachingClassifier classifies the lines of one long output, which mostly differ only in their numbers.
type CachingClassifier struct {
	// flood means that the last line had something to say, so this one probably has too.
	flood bool
	marks [1024]struct {
		key uint64
		ClassifiedLine
	}
}

// Classify is [Classify] without the Body, for a line without escape sequences.
// Lines of equal shape differ only in their numbers.
func (m *CachingClassifier) Classify(line string) (mark ClassifiedLine, shape uint64) {
	if !m.flood && keysIn(line) == 0 {
		return mark, 0
	}
	var zeros uint64 // which numbers are 0, since "0 failed" and "1 failed" have one shape and two meanings
	inNumber := false
	for i := range len(line) {
		c := line[i]
		if !isDigit(c) {
			shape, inNumber = shape*257+uint64(c), false
		} else if !inNumber {
			shape, zeros, inNumber = shape*257+'#', zeros<<1, true
			if c == '0' {
				zeros++
			}
		}
	}
	key := (shape + zeros<<40) * 0x9e3779b97f4a7c15
	slot := &m.marks[key>>54]
	if slot.key != key {
		slot.key, slot.ClassifiedLine = key, Classify(line)
		slot.Text = ""
	}
	m.flood = slot.Level != None
	return slot.ClassifiedLine, shape
}
