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

// groupUncovered puts together the paths that are one finding: noise of one sort, or a folder's data or private files.
// The largest of each comes first.
func groupUncovered(uncovered []*uncoveredPath) [][]*uncoveredPath {
	var all [][]*uncoveredPath
	places := map[[2]string]int{}
	for _, u := range uncovered {
		if u.excepted {
			continue
		}
		key := [2]string{u.description}
		if u.kind != Noise {
			key[1] = path.Dir(u.path)
		}
		if _, ok := places[key]; !ok {
			places[key] = len(all)
			all = append(all, nil)
		}
		all[places[key]] = append(all[places[key]], u)
	}
	for _, group := range all {
		slices.SortStableFunc(group, func(a, b *uncoveredPath) int { return cmp.Compare(b.bytes, a.bytes) })
	}
	return all
}

// uncoveredFindings has a finding for each group of files that no rule covers.
func (e projectChecker) uncoveredFindings(uncovered []*uncoveredPath) []Finding {
	var found []Finding
	for _, group := range groupUncovered(uncovered) {
		f := Finding{Kind: group[0].kind, Fixable: true, Next: fixCommand}
		bytes := 0
		for i, u := range group {
			bytes += u.bytes
			if i < maxPaths {
				f.Paths = append(f.Paths, e.displayName(u.path)+u.trailingSlash())
			}
		}
		f.Tokens = text.TokensIn(bytes)
		f.Summary = fmt.Sprintf("no rule covers %s (%s, %s)", andMore(f.Paths, len(group)), group[0].description, text.Size(bytes))
		f.Points = sizePoints(f.Tokens)
		if f.Kind == Private {
			f.Points = privatePoints
		}
		found = append(found, f)
	}
	return found
}

// displayName scrubs and shortens the name of a file or a server.
func (e projectChecker) displayName(raw string) string { return e.Secrets.Line(raw, maxName).String() }

func (u *uncoveredPath) trailingSlash() string {
	if u.folder {
		return "/"
	}
	return ""
}

// andMore names the first of count things, and the second too if there are only two.
func andMore(names []string, count int) string {
	switch count {
	case 1:
		return names[0]
	case 2:
		return names[0] + " and " + names[1]
	}
	return fmt.Sprintf("%s and %d more", names[0], count-1)
}
