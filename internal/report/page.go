package report

import (
	"slices"

	"enforce/internal/disk"
)

const (
	// reach is how many lines on each side of one help to tell it from its likes.
	reach = 2
	// maxLikes is how many equal lines are each compared with a written one.
	maxLikes = 1000
	// A scrap or a line in another file must have this many bytes to be told from chance.
	minScrap, minMoved = 6, 16
)

// page is today's content of a file, in which written lines are found by what they say, wherever they now stand.
type page struct {
	// These have an entry for each line that is not blank.
	lines   []string
	marks   []mark
	numbers []int
	places  map[mark][]int
}

func newPage(lines []string) *page {
	p := &page{places: map[mark][]int{}}
	for n, line := range lines {
		if s := squeeze(nil, line); len(s) > 0 {
			m := markOf(s)
			p.places[m] = append(p.places[m], len(p.marks))
			p.lines, p.marks, p.numbers = append(p.lines, string(s)), append(p.marks, m), append(p.numbers, n+1)
		}
	}
	return p
}

// near returns the place of a line, or for a blank one that of the next; -1 in a blank file.
func (p *page) near(number int) int {
	at, _ := slices.BinarySearch(p.numbers, number)
	return min(at, len(p.numbers)-1)
}

// agreement counts the neighbours of written[i] that the line at a place has too.
func (p *page) agreement(written []mark, i, at int) (n int) {
	for _, step := range [...]int{-1, 1} {
		for d := step; -reach <= d && d <= reach && 0 <= min(i, at)+d && i+d < len(written) && at+d < len(p.marks) && written[i+d]&^addedLine == p.marks[at+d]; d += step {
			n++
		}
	}
	return n
}

// attribute returns for each line the deed that wrote it, or nil. Of several
// that wrote such a line, that is the one whose neighbours agree most, and then the latest.
func (p *page) attribute(deeds []deed) []*deed {
	owners, scores := make([]*deed, len(p.marks)), make([]int, len(p.marks))
	holders := p.holders(deeds)
	for n := range deeds {
		d := &deeds[n]
		claim := func(at, score int) {
			if owners[at] == nil || !d.Rewrite && (score >= scores[at] || len(p.places[p.marks[at]]) == 1) {
				owners[at], scores[at] = d, score
			}
		}
		// A line that was taken out, and stands today among other neighbours, is someone else's.
		for _, m := range d.Removed {
			for _, at := range p.places[m][:min(len(p.places[m]), maxLikes)] {
				if scores[at] == 0 {
					owners[at] = nil
				}
			}
		}
		for i, m := range d.Lines {
			places := p.places[m&^addedLine]
			if m&addedLine == 0 || len(places) > maxLikes {
				continue
			}
			best := min(len(places)-1, 1) // one that has likes needs a neighbour
			for _, at := range places {
				best = max(best, p.agreement(d.Lines, i, at))
			}
			for _, at := range places {
				if p.agreement(d.Lines, i, at) == best {
					claim(at, best)
				}
			}
		}
		for _, s := range d.Scraps {
			if at, ok := holders[s]; ok && at >= 0 {
				claim(at, 0)
			}
		}
	}
	return owners
}

// holders returns for the deeds' scraps the place of the only line that has one within it, or a negative number.
func (p *page) holders(deeds []deed) map[scrap]int {
	const none, several = -1, -2
	places, sizes := map[scrap]int{}, map[int]bool{}
	for _, d := range deeds {
		for _, s := range d.Scraps {
			if s.Size >= minScrap && len(p.places[s.Mark]) == 0 {
				places[s], sizes[s.Size] = none, true
			}
		}
	}
	for at, line := range p.lines {
		b := []byte(line[:min(len(line), 1000)])
		for size := range sizes {
			for i := 0; i+size <= len(b); i++ {
				s := scrap{markOf(b[i : i+size]), size}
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
func (p *page) movedFrom(at int, all []deed, file string) *deed {
	if len(p.lines[at]) < minMoved {
		return nil
	}
	gone := map[string]bool{file: false}
	for n := range slices.Backward(all) {
		d := &all[n]
		i := slices.Index(d.Lines, p.marks[at]|addedLine)
		if i < 0 || p.agreement(d.Lines, i, at) == 0 && len(p.lines[at]) < 2*minMoved && len(d.Lines) > 2 {
			continue
		}
		if _, asked := gone[d.path]; !asked {
			content, _ := disk.ReadText(disk.OS{}, d.path, maxBlamed)
			gone[d.path] = !slices.Contains(squeezed(content), p.lines[at])
		}
		if gone[d.path] {
			return d
		}
	}
	return nil
}
