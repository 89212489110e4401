package installer

import (
	_ "embed" // the defaults of earlier releases
	"slices"
	"strconv"
	"strings"

	"enforce/policy"
)

// The lines around a file's default rules, and the one among them that numbers the list.
const (
	defaultsBegin = "#: defaults begin"
	defaultsEnd   = "#: defaults end"
	editionMark   = "#: edition "
)

//go:embed editions/private-1.ignore
var privateEdition1 string

// releasedDefaults has a policy file as each release wrote it, oldest first and this build's last.
// Only by these can an old default be told from a line of the user's. So before a released list
// changes, its file is copied to editions/ and added here, and the number in the new one goes up.
type releasedDefaults []string

func privateEditions() releasedDefaults {
	return releasedDefaults{privateEdition1, policy.DefaultPrivate()}
}

// sectionedRules is a policy file's lines, without their ends. With no marks, all of them are its block.
type sectionedRules struct {
	// head ends with the first mark, and tail starts with the second.
	head, block, tail []string
}

func splitAtMarks(text string) sectionedRules {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	begin := slices.IndexFunc(lines, func(line string) bool { return trimRule(line) == defaultsBegin })
	end := slices.IndexFunc(lines, func(line string) bool { return trimRule(line) == defaultsEnd })
	if begin < 0 || end < begin {
		return sectionedRules{block: lines}
	}
	return sectionedRules{lines[:begin+1], lines[begin+1 : end], lines[end:]}
}

// trimRule drops the spaces at a line's end, as reading a rule does.
func trimRule(line string) string { return strings.TrimRight(line, " ") }

func isRule(line string) bool { return trimRule(line) != "" && line[0] != '#' }

// outdated returns the earlier edition that a file was made from. It reports false for a file of this
// build's edition or a later one, for one that the user wrote, and for one whose marks were changed.
func (e releasedDefaults) outdated(f sectionedRules) (base sectionedRules, ok bool) {
	if f.head == nil {
		base = splitAtMarks(e[0])
		isMark := func(line string) bool {
			return strings.HasPrefix(line, "#: defaults ") || strings.HasPrefix(line, editionMark)
		}
		return base, !slices.ContainsFunc(f.block, isMark) && isCopy(f.block, base.block)
	}
	for _, line := range f.block {
		digits, isEdition := strings.CutPrefix(trimRule(line), editionMark)
		n, err := strconv.Atoi(digits)
		if isEdition && err == nil && 1 <= n && n < len(e) {
			return splitAtMarks(e[n-1]), true
		}
	}
	return base, false
}

// isCopy tells an edited copy of the defaults from a list of the user's own, which may have some of the same rules.
func isCopy(lines, defaults []string) bool {
	kept := len(defaultLines(lines, defaults))
	hasTitle := slices.Contains(lines, defaults[0])
	return kept >= len(defaults)/2 || hasTitle && kept >= len(defaults)/8
}

// defaultLines returns the places of the most lines that are defaults and in their order.
// So a default that the user repeated or moved counts as the user's own.
func defaultLines(lines, defaults []string) map[int]bool {
	type matchChain struct {
		place, length int
		previous      *matchChain
	}
	// longest[n] is the longest series so far that has only the first n defaults.
	longest := make([]*matchChain, len(defaults)+1)
	for n := range longest {
		longest[n] = &matchChain{}
	}
	for place, line := range lines {
		rank := slices.Index(defaults, trimRule(line))
		if rank < 0 || trimRule(line) == "" {
			continue
		}
		extended := &matchChain{place, longest[rank].length + 1, longest[rank]}
		for n := rank + 1; n < len(longest) && longest[n].length < extended.length; n++ {
			longest[n] = extended
		}
	}
	places := map[int]bool{}
	for s := longest[len(defaults)]; s.length > 0; s = s.previous {
		places[s.place] = true
	}
	return places
}
