package diff

import (
	"iter"
	"slices"
	"strings"
)

// needle is a text that is looked for by its longest line.
type needle struct {
	text, longest string
	// lines counts those that it touches, and above those before the longest.
	lines, above int
	sketch       sketch
	// wholeLines means that it must begin a line.
	wholeLines bool
}

func newNeedle(text string, wholeLines bool) *needle {
	lines := strings.SplitAfter(text, "\n")
	longest := slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })
	return &needle{text, longest, len(lines), slices.Index(lines, longest), sketchOf(longest), wholeLines}
}

// in yields, from the top, each range of the lines that holds the text.
func (n *needle) in(lines []*line) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from, l := range lines[min(n.above, len(lines)):] {
			if l.sketch.empty() {
				l.sketch = sketchOf(l.text)
			}
			if !l.sketch.covers(&n.sketch) || !strings.Contains(l.text, n.longest) {
				continue
			}
			to := min(from+n.lines, len(lines))
			at := strings.Index(join(lines[from:to]), n.text)
			if (at == 0 || at > 0 && !n.wholeLines && at < len(lines[from].text)) && !yield(from, to) {
				return
			}
		}
	}
}

// sketch has a bit for each three bytes in a row of a text. It rules out
// most lines that lack a part without reading them.
type sketch [4]uint64

func sketchOf(text string) (s sketch) {
	for i := 2; i < len(text); i++ {
		bit := (uint32(text[i-2])<<16 | uint32(text[i-1])<<8 | uint32(text[i])) * 0x9e3779b1 >> 24
		s[bit/64] |= 1 << (bit % 64)
	}
	return s
}

func (s *sketch) empty() bool { return s[0]|s[1]|s[2]|s[3] == 0 }

func (s *sketch) covers(part *sketch) bool {
	return part[0]&^s[0]|part[1]&^s[1]|part[2]&^s[2]|part[3]&^s[3] == 0
}
