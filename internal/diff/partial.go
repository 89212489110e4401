package diff

import (
	"slices"
	"sort"
	"strings"

	"enforce/internal/tool"
)

// partialFile is what the log has shown of a file during a series of edits.
type partialFile struct {
	// ranges are in order, with unknown lines between them. The first is at the top, and may be empty.
	ranges []*knownRange
	// placed means that its top is the file's, and whole that its one range has all of the file.
	placed, whole bool
}

// end counts the lines down to the last that is known.
func (s *partialFile) end() int { return s.ranges[len(s.ranges)-1].end() }

// firstRangeReaching returns the place of the first range that ends no sooner than after so many lines.
func (s *partialFile) firstRangeReaching(lines int) int {
	return sort.Search(len(s.ranges), func(i int) bool { return s.ranges[i].end() >= lines })
}

// fits reports whether the text that an edit looks for is in a file that is known whole.
func (s *partialFile) fits(e tool.Edit) bool {
	for range newSearchText(e.Old, false).in(s.ranges[0].lines) {
		return true
	}
	return e.Whole || e.Old == ""
}

// fill makes these the lines after the first skip, unless others are known to be there.
func (s *partialFile) fill(skip int, lines []string) bool {
	end := skip + len(lines)
	if !s.placed || s.whole && end > s.end() {
		return false
	}
	from := s.firstRangeReaching(skip)
	to := from
	for ; to < len(s.ranges) && s.ranges[to].skip <= end; to++ {
		r := s.ranges[to]
		for at := max(skip, r.skip); at < min(end, r.end()); at++ {
			if strings.TrimRight(r.lines[at-r.skip].text, "\r\n") != strings.TrimRight(lines[at-skip], "\r\n") {
				return false
			}
		}
	}
	merged := &knownRange{skip: skip}
	rest := s.ranges[from:to]
	if len(rest) > 0 && rest[0].skip <= skip {
		merged = rest[0]
		rest = rest[1:]
	}
	for _, r := range slices.Concat(rest, []*knownRange{{skip: end}}) {
		for merged.end() < r.skip {
			merged.extend(&line{text: lines[merged.end()-skip]})
		}
		merged.extend(r.lines...)
		merged.removed = append(merged.removed, r.removed...)
	}
	s.ranges = slices.Replace(s.ranges, from, to, merged)
	return true
}

// replace makes an edit where its old text is among the known lines, and reports whether it is.
func (s *partialFile) replace(e tool.Edit, wholeLines bool) (found bool) {
	if e.Old == "" {
		return false
	}
	wanted := newSearchText(e.Old, wholeLines)
	for _, r := range slices.Backward(s.ranges) {
		from := len(r.lines)
		to := 0
		times := 1
		for first, last := range wanted.in(r.lines) {
			from = min(from, first)
			to = last
			if !e.All {
				break
			}
			times = -1
		}
		if to == 0 {
			continue
		}
		s.splice(r.skip+from, r.skip+to, split(strings.Replace(join(r.lines[from:to]), e.Old, e.New, times)), true)
		found = true
		if !e.All {
			break
		}
	}
	return found
}

// splice is [knownRange.splice] for a range of the file's lines, all of which are known.
func (s *partialFile) splice(from, to int, with []string, own bool) {
	i := s.firstRangeReaching(from)
	r := s.ranges[i]
	r.splice(from-r.skip, to-r.skip, with, own)
	for _, below := range s.ranges[i+1:] {
		below.skip += len(with) - (to - from)
	}
}

// rewrite replaces all the lines of a file that has one range.
func (s *partialFile) rewrite(with []string, own bool) { s.splice(0, s.end(), with, own) }
