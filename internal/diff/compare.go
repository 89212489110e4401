package diff

import "github.com/aymanbagabas/go-udiff/lcs"

// compare returns the ranges in which two lists of lines differ. The library's
// search gives up after a hundred differences, which a session's work often has.
// So the lines that only one side has are left out, and each range that it reports as replaced is compared again.
func compare(before, after []string) []lcs.Diff {
	same := 0
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before = before[1:]
		after = after[1:]
		same++
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before = before[:len(before)-1]
		after = after[:len(after)-1]
	}
	var diffs []lcs.Diff
	i, j := 0, 0 // the first lines that are not accounted for
	match := func(x, y int) {
		if x > i || y > j {
			diffs = append(diffs, lcs.Diff{Start: same + i, End: same + x, ReplStart: same + j, ReplEnd: same + y})
		}
		i = x + 1
		j = y + 1
	}
	a, atA := shared(before, after)
	b, atB := shared(after, a)
	var search func(x, endX, y, endY, depth int)
	search = func(x, endX, y, endY, depth int) {
		fromX, fromY := x, y
		for _, d := range append(lcs.DiffLines(a[x:endX], b[y:endY]), lcs.Diff{Start: endX - x, End: endX - x}) {
			for ; x < fromX+d.Start; x, y = x+1, y+1 {
				match(atA[x], atB[y])
			}
			removed := d.End - d.Start
			added := d.ReplEnd - d.ReplStart
			if min(removed, added) > 0 && removed < endX-fromX && depth < 200 {
				search(x, fromX+d.End, y, fromY+d.ReplEnd, depth+1)
			}
			x = fromX + d.End
			y = fromY + d.ReplEnd
		}
	}
	if len(a) > 0 {
		search(0, len(a), 0, len(b), 0)
	}
	match(len(before), len(after))
	return diffs
}

// shared returns the lines that are also among the others, and where they stand.
func shared(lines, others []string) (both []string, at []int) {
	if len(lines) == 0 || len(others) == 0 {
		return nil, nil
	}
	set := make(map[string]bool, len(others))
	for _, line := range others {
		set[line] = true
	}
	for i, line := range lines {
		if set[line] {
			both = append(both, line)
			at = append(at, i)
		}
	}
	return both, at
}

// Added reports, for each line after a change, whether the change wrote it.
func Added(before, after []string) []bool {
	added := make([]bool, len(after))
	for _, d := range compare(before, after) {
		for i := d.ReplStart; i < d.ReplEnd; i++ {
			added[i] = true
		}
	}
	return added
}
