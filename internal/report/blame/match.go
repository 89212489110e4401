package blame

import (
	"slices"

	"enforce/internal/diff"
	"enforce/internal/disk"
)

const (
	// neighbourLines is how many lines on each side of one help to tell it from its likes.
	neighbourLines = 2
	// maxEqualLines is how many equal lines are each compared with a written one.
	maxEqualLines = 1000
	// A scrap or a line in another file must have this many bytes to be told from chance.
	minFragment, minMoved = 6, 16
)

// lineIndex is today's content of a file, in which written lines are found by what they say, wherever they now stand.
type lineIndex struct {
	// These have an entry for each line that is not blank.
	lines   []string
	hashes  []lineHash
	numbers []int
	places  map[lineHash][]int
}

func newLineIndex(lines []string) *lineIndex {
	p := &lineIndex{places: map[lineHash][]int{}}
	for n, line := range lines {
		if s := diff.AppendCompact(nil, line); len(s) > 0 {
			m := hashLine(s)
			p.places[m] = append(p.places[m], len(p.hashes))
			p.lines = append(p.lines, string(s))
			p.hashes = append(p.hashes, m)
			p.numbers = append(p.numbers, n+1)
		}
	}
	return p
}

// near returns the place of a line, or for a blank one that of the next; -1 in a blank file.
func (p *lineIndex) near(number int) int {
	at, _ := slices.BinarySearch(p.numbers, number)
	return min(at, len(p.numbers)-1)
}

// matchingNeighbours counts the neighbours of written[i] that the line at a place has too.
func (p *lineIndex) matchingNeighbours(written []lineHash, i, at int) (n int) {
	for _, step := range [...]int{-1, 1} {
		for d := step; -neighbourLines <= d && d <= neighbourLines && 0 <= min(i, at)+d && i+d < len(written) && at+d < len(p.hashes) && written[i+d]&^addedLine == p.hashes[at+d]; d += step {
			n++
		}
	}
	return n
}

// attribute returns for each line the deed that wrote it, or nil. Of several
// that wrote such a line, that is the one whose neighbours agree most, and then the latest.
func (p *lineIndex) attribute(deeds []sessionWrite) []*sessionWrite {
	owners := make([]*sessionWrite, len(p.hashes))
	scores := make([]int, len(p.hashes))
	holders := p.fragmentLines(deeds)
	for n := range deeds {
		d := &deeds[n]
		claim := func(at, score int) {
			if owners[at] == nil || !d.Rewrite && (score >= scores[at] || len(p.places[p.hashes[at]]) == 1) {
				owners[at] = d
				scores[at] = score
			}
		}
		// A line that was taken out, and stands today among other neighbours, is someone else's.
		for _, m := range d.Removed {
			for _, at := range p.places[m][:min(len(p.places[m]), maxEqualLines)] {
				if scores[at] == 0 {
					owners[at] = nil
				}
			}
		}
		for i, m := range d.Lines {
			places := p.places[m&^addedLine]
			if m&addedLine == 0 || len(places) > maxEqualLines {
				continue
			}
			best := min(len(places)-1, 1) // one that has likes needs a neighbour
			for _, at := range places {
				best = max(best, p.matchingNeighbours(d.Lines, i, at))
			}
			for _, at := range places {
				if p.matchingNeighbours(d.Lines, i, at) == best {
					claim(at, best)
				}
			}
		}
		for _, s := range d.Fragments {
			if at, ok := holders[s]; ok && at >= 0 {
				claim(at, 0)
			}
		}
	}
	return owners
}

// fragmentLines returns for the deeds' scraps the place of the only line that has one within it, or a negative number.
func (p *lineIndex) fragmentLines(deeds []sessionWrite) map[lineFragment]int {
	const none, several = -1, -2
	places := map[lineFragment]int{}
	sizes := map[int]bool{}
	for _, d := range deeds {
		for _, s := range d.Fragments {
			if s.Size >= minFragment && len(p.places[s.Hash]) == 0 {
				places[s] = none
				sizes[s.Size] = true
			}
		}
	}
	for at, line := range p.lines {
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
func (p *lineIndex) movedFrom(at int, all []sessionWrite, file string) *sessionWrite {
	if len(p.lines[at]) < minMoved {
		return nil
	}
	gone := map[string]bool{file: false}
	for n := range slices.Backward(all) {
		d := &all[n]
		i := slices.Index(d.Lines, p.hashes[at]|addedLine)
		if i < 0 || p.matchingNeighbours(d.Lines, i, at) == 0 && len(p.lines[at]) < 2*minMoved && len(d.Lines) > 2 {
			continue
		}
		if _, asked := gone[d.path]; !asked {
			content, _ := disk.ReadText(disk.OS{}, d.path, maxBlamed)
			gone[d.path] = !slices.Contains(diff.CompactLines(content), p.lines[at])
		}
		if gone[d.path] {
			return d
		}
	}
	return nil
}
