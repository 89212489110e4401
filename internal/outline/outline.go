// Package outline lists the main lines of a text file with their numbers:
// declarations, headings and top-level keys. It goes by the look of each line.
package outline

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"enforce/internal/text"
)

// entry is one line of an outline. Those of greater depth are dropped first.
type entry struct {
	line, depth int
	text        string
}

// Of returns the outline of what follows the first skip lines, in at most room bytes.
func Of(name, content string, skip, room int) string {
	match := matcherFor(strings.ToLower(path.Ext(name)))
	var entries []entry
	n := 0
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		n++
		// Lines before the cut are looked at too, to know the indentation or an open code block.
		if label, depth, ok := match(strings.TrimRight(line[:min(len(line), 300)], " \t\r\n")); ok && n > skip {
			entries = append(entries, entry{n, depth, label})
		}
	}
	return fit(entries, room)
}

// fit renders the entries in room bytes. It drops, in this order, parameter lists, the deepest entries, and entries spread evenly.
func fit(entries []entry, room int) string {
	const width, leastLine = 100, len("1 a\n")
	total := len(entries)
	if total == 0 {
		return ""
	}
	if total*leastLine < room {
		if out := render(entries, width, total); len(out) <= room {
			return out
		}
	}
	for i := range entries {
		entries[i].text = nameOnly(entries[i].text)
	}
	// As many as fit: the shallower levels whole, and of the next an even spread.
	slices.SortStableFunc(entries, func(a, b entry) int { return a.depth - b.depth })
	bytes := 0
	for _, e := range entries {
		bytes += len(strconv.Itoa(e.line)) + min(len(e.text), width/2) + 2
	}
	for keep := min(total, total*room/bytes*5/4); keep > 0; keep = keep * 19 / 20 {
		depth := entries[keep-1].depth
		from := slices.IndexFunc(entries, func(e entry) bool { return e.depth == depth })
		to := keep
		for to < total && entries[to].depth == depth {
			to++
		}
		chosen := slices.Clone(entries[:from])
		n := keep - from
		for i := range n {
			chosen = append(chosen, entries[from+i*(to-from-1)/max(n-1, 1)])
		}
		slices.SortFunc(chosen, func(a, b entry) int { return a.line - b.line })
		if out := render(chosen, width/2, total); len(out) <= room {
			return out
		}
	}
	return ""
}

func render(entries []entry, width, total int) string {
	var b strings.Builder
	for _, e := range entries {
		b.WriteString(strconv.Itoa(e.line) + " " + text.Clip(text.Plain(e.text), width) + "\n")
	}
	if len(entries) < total {
		b.WriteString("(" + strconv.Itoa(total-len(entries)) + " more are not listed)")
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// nameOnly drops modifiers and parameters, but not a Go method's receiver or a test's title.
func nameOnly(declaration string) string {
	declaration = withoutModifiers(declaration)
	from := 0
	if strings.HasPrefix(declaration, "func (") {
		from = len("func (")
	}
	if i := strings.IndexAny(declaration[from:], "(="); i > 0 && declaration[0] != '#' && !isTestBlock(declaration) {
		return strings.TrimSpace(declaration[:from+i])
	}
	return declaration
}
