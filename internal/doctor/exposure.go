package doctor

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"enforce/internal/text"
)

const (
	maxName  = 200
	maxPaths = 20
)

// groups puts together the items that are one finding: noise of one sort, or a folder's data or private files. The largest of each comes first.
func groups(items []*item) [][]*item {
	var all [][]*item
	places := map[[2]string]int{}
	for _, it := range items {
		if it.excepted {
			continue
		}
		key := [2]string{it.what}
		if it.kind != Noise {
			key[1] = path.Dir(it.path)
		}
		if _, ok := places[key]; !ok {
			places[key], all = len(all), append(all, nil)
		}
		all[places[key]] = append(all[places[key]], it)
	}
	for _, group := range all {
		slices.SortStableFunc(group, func(a, b *item) int { return cmp.Compare(b.bytes, a.bytes) })
	}
	return all
}

// exposures has a finding for each group of files that no rule covers.
func (e examiner) exposures(items []*item) []Finding {
	var found []Finding
	for _, group := range groups(items) {
		f, bytes := Finding{Kind: group[0].kind, Fixable: true, Next: fixCommand}, 0
		for i, it := range group {
			bytes += it.bytes
			if i < maxPaths {
				f.Paths = append(f.Paths, e.name(it.path)+it.ending())
			}
		}
		f.Tokens = text.TokensIn(bytes)
		f.Summary = fmt.Sprintf("no rule covers %s (%s, %s)", andMore(f.Paths, len(group)), group[0].what, text.Size(bytes))
		f.Points = sizePoints(f.Tokens)
		if f.Kind == Private {
			f.Points = privatePoints
		}
		found = append(found, f)
	}
	return found
}

// name is how a file or a server is called in a finding.
func (e examiner) name(raw string) string { return e.Secrets.Line(raw, maxName).String() }

func (it *item) ending() string {
	if it.folder {
		return "/"
	}
	return ""
}

// andMore names the first of so many.
func andMore(names []string, count int) string {
	switch count {
	case 1:
		return names[0]
	case 2:
		return names[0] + " and " + names[1]
	}
	return fmt.Sprintf("%s and %d more", names[0], count-1)
}
