package diff

import (
	"iter"
	"slices"
	"strings"
)

// searchText is a text that is looked for by its longest line.
type searchText struct {
	text, longest string
	// lines counts those that it touches, and above those before the longest.
	lines, above int

	// wholeLines means that it must begin a line.
	wholeLines bool
}

func newSearchText(text string, wholeLines bool) *searchText {
	lines := strings.SplitAfter(text, "\n")
	longest := slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })
	return &searchText{text: text, longest: longest, lines: len(lines), above: slices.Index(lines, longest), wholeLines: wholeLines}
}

// in yields, from the top, each range of the lines that holds the text.
func (n *searchText) in(lines []*line) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from, l := range lines[min(n.above, len(lines)):] {
			if !strings.Contains(l.text, n.longest) {
				continue
			}
			to := min(from+n.lines, len(lines))
			at := strings.Index(join(lines[from:to]), n.text)
			withinFirstLine := at > 0 && at < len(lines[from].text)
			if (at == 0 || withinFirstLine && !n.wholeLines) && !yield(from, to) {
				return
			}
		}
	}
}
