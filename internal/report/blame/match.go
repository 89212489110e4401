package blame

import (
	"slices"

	"enforce/internal/diff"
	"enforce/internal/disk"
)

const (
	// neighbourLines is how many lines on each side of one help to tell it from equal lines.
	neighbourLines = 2
	// maxEqualLines is how many equal lines are each compared with a written one.
	maxEqualLines = 1000
	// A fragment, and a line from another file, must have this many bytes for a match not to be chance.
	minFragment = 6
	minMoved    = 16
)

// lineIndex is today's content of a file, in which written lines are found by their text, wherever they now stand.
type lineIndex struct {
	// These have an entry for each line that is not blank.
	lines   []string
	hashes  []lineHash
	numbers []int
	places  map[lineHash][]int
}

func newLineIndex(lines []string) *lineIndex {
	x := &lineIndex{places: map[lineHash][]int{}}
	for n, line := range lines {
		if s := diff.AppendCompact(nil, line); len(s) > 0 {
			hash := hashLine(s)
			x.places[hash] = append(x.places[hash], len(x.hashes))
			x.lines = append(x.lines, string(s))
			x.hashes = append(x.hashes, hash)
			x.numbers = append(x.numbers, n+1)
		}
	}
	return x
}

// near returns the place of a line, or for a blank one that of the next; -1 in a blank file.
func (x *lineIndex) near(number int) int {
	at, _ := slices.BinarySearch(x.numbers, number)
	return min(at, len(x.numbers)-1)
}

// matchingNeighbours counts the neighbours of written[i] that the line at a place has too.
func (x *lineIndex) matchingNeighbours(written []lineHash, i, at int) (n int) {
	matches := func(offset int) bool {
		exists := min(i, at)+offset >= 0 && i+offset < len(written) && at+offset < len(x.hashes)
		return exists && written[i+offset]&^addedLine == x.hashes[at+offset]
	}
	for _, direction := range [...]int{-1, 1} {
		for distance := 1; distance <= neighbourLines && matches(direction*distance); distance++ {
			n++
		}
	}
	return n
}

// attribute returns for each line the write that wrote it, or nil. Of several
// that wrote such a line, that is the one whose neighbours agree most, and then the latest.
func (x *lineIndex) attribute(writes []sessionWrite) []*sessionWrite {
	owners := make([]*sessionWrite, len(x.hashes))
	scores := make([]int, len(x.hashes))
	holders := x.fragmentLines(writes)
	for n := range writes {
		w := &writes[n]
		claim := func(at, score int) {
			if owners[at] == nil || !w.Rewrite && (score >= scores[at] || len(x.places[x.hashes[at]]) == 1) {
				owners[at] = w
				scores[at] = score
			}
		}
		// A line that was taken out, and stands today among other neighbours, is someone else's.
		for _, hash := range w.Removed {
			for _, at := range x.places[hash][:min(len(x.places[hash]), maxEqualLines)] {
				if scores[at] == 0 {
					owners[at] = nil
				}
			}
		}
		for i, hash := range w.Lines {
			places := x.places[hash&^addedLine]
			if hash&addedLine == 0 || len(places) > maxEqualLines {
				continue
			}
			best := min(len(places)-1, 1) // a line that occurs twice needs a matching neighbour
			for _, at := range places {
				best = max(best, x.matchingNeighbours(w.Lines, i, at))
			}
			for _, at := range places {
				if x.matchingNeighbours(w.Lines, i, at) == best {
					claim(at, best)
				}
			}
		}
		for _, s := range w.Fragments {
			if at, ok := holders[s]; ok && at >= 0 {
				claim(at, 0)
			}
		}
	}
	return owners
}

// fragmentLines returns, for each written fragment, the index of the only line that contains it, or a negative number.
func (x *lineIndex) fragmentLines(writes []sessionWrite) map[lineFragment]int {
	const none, several = -1, -2
	places := map[lineFragment]int{}
	sizes := map[int]bool{}
	for _, w := range writes {
		for _, s := range w.Fragments {
			if s.Size >= minFragment && len(x.places[s.Hash]) == 0 {
				places[s] = none
				sizes[s.Size] = true
			}
		}
	}
	for at, line := range x.lines {
		b := []byte(line[:min(len(line), 1000)])
		for size := range sizes {
			for i := 0; i+size <= len(b); i++ {
				s := lineFragment{hashLine(b[i : i+size]), size}
				if found, wanted := places[s]; wanted && found == none {
					places[s] = at
				} else if wanted && found != at {
					places[s] = several
				}
			}
		}
	}
	return places
}

// movedFrom looks for the line at a place among what was written to other files and is no longer in them.
func (x *lineIndex) movedFrom(at int, all []sessionWrite, file string) *sessionWrite {
	if len(x.lines[at]) < minMoved {
		return nil
	}
	gone := map[string]bool{file: false}
	for n := range slices.Backward(all) {
		w := &all[n]
		i := slices.Index(w.Lines, x.hashes[at]|addedLine)
		if i < 0 || x.matchingNeighbours(w.Lines, i, at) == 0 && len(x.lines[at]) < 2*minMoved && len(w.Lines) > 2 {
			continue
		}
		if _, asked := gone[w.path]; !asked {
			content, _ := disk.ReadText(disk.OS{}, w.path, maxBlamed)
			gone[w.path] = !slices.Contains(diff.CompactLines(content), x.lines[at])
		}
		if gone[w.path] {
			return w
		}
	}
	return nil
}
