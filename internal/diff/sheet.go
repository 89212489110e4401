package diff

import (
	"slices"
	"sort"
	"strings"

	"enforce/internal/tool"
)

// sheet is what the log has shown of a file during a series of edits.
type sheet struct {
	// runs are in order, with unknown lines between them. The first is at the top, and may be empty.
	runs []*run
	// placed means that its top is the file's, and whole that its one run has all of the file.
	placed, whole bool
}

// end counts the lines down to the last that is known.
func (s *sheet) end() int { return s.runs[len(s.runs)-1].end() }

// reaching returns the place of the first run that ends no sooner than after so many lines.
func (s *sheet) reaching(lines int) int {
	return sort.Search(len(s.runs), func(i int) bool { return s.runs[i].end() >= lines })
}

// fits reports whether the text that an edit looks for is in a whole sheet.
func (s *sheet) fits(e tool.Edit) bool {
	for range newNeedle(e.Old, false).in(s.runs[0].lines) {
		return true
	}
	return e.Whole || e.Old == ""
}

// fill makes these the lines after the first skip, unless others are known to be there.
func (s *sheet) fill(skip int, lines []string) bool {
	end := skip + len(lines)
	if !s.placed || s.whole && end > s.end() {
		return false
	}
	from := s.reaching(skip)
	to := from
	for ; to < len(s.runs) && s.runs[to].skip <= end; to++ {
		r := s.runs[to]
		for at := max(skip, r.skip); at < min(end, r.end()); at++ {
			if strings.TrimRight(r.lines[at-r.skip].text, "\r\n") != strings.TrimRight(lines[at-skip], "\r\n") {
				return false
			}
		}
	}
	merged := &run{skip: skip}
	rest := s.runs[from:to]
	if len(rest) > 0 && rest[0].skip <= skip {
		merged = rest[0]
		rest = rest[1:]
	}
	for _, r := range slices.Concat(rest, []*run{{skip: end}}) {
		for merged.end() < r.skip {
			merged.extend(&line{text: lines[merged.end()-skip]})
		}
		merged.extend(r.lines...)
		merged.removed = append(merged.removed, r.removed...)
	}
	s.runs = slices.Replace(s.runs, from, to, merged)
	return true
}

// replace makes an edit where its old text is among the known lines, and reports whether it is.
func (s *sheet) replace(e tool.Edit, wholeLines bool) (found bool) {
	if e.Old == "" {
		return false
	}
	wanted := newNeedle(e.Old, wholeLines)
	for _, r := range slices.Backward(s.runs) {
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

// splice is [run.splice] for a range of the file's lines, all of which are known.
func (s *sheet) splice(from, to int, with []string, own bool) {
	i := s.reaching(from)
	r := s.runs[i]
	r.splice(from-r.skip, to-r.skip, with, own)
	for _, below := range s.runs[i+1:] {
		below.skip += len(with) - (to - from)
	}
}

// rewrite replaces all the lines of a sheet that has one run.
func (s *sheet) rewrite(with []string, own bool) { s.splice(0, s.end(), with, own) }
