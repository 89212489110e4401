package installer

import (
	"maps"
	"slices"
	"strings"
)

// upgrade returns a policy file with this build's defaults in place of an earlier edition's, and whether it had those.
func (e releasedDefaults) upgrade(text string) (string, bool) {
	file := splitAtMarks(text)
	base, ok := e.outdated(file)
	if !ok {
		return text, false
	}
	u := &defaultsMerge{
		file: file, old: base.block, current: splitAtMarks(e[len(e)-1]),
		isDefault: defaultLines(file.block, base.block), placed: map[int]bool{},
	}
	newline := lineEnd(text)
	return strings.Join(u.lines(), newline) + newline, true
}

// defaultsMerge is a merge of the user's edits of one edition into another.
type defaultsMerge struct {
	file, current sectionedRules
	// old has the block as it was written, and isDefault the places in the file's block of what is left of it.
	old       []string
	isDefault map[int]bool
	// placed has the places of the user's lines that the new file already holds.
	placed map[int]bool
}

// userEntry is a rule of the user's below its comments, or comments alone.
type userEntry struct {
	lines []string
	// place is that of its last line in the file's block, and slot the number of new defaults that will precede it.
	place, slot int
}

func (e userEntry) rule() string { return e.lines[len(e.lines)-1] }

func (u *defaultsMerge) lines() []string {
	head, tail := u.frame()
	removed := u.removedRules()
	defaults := u.newDefaults(removed)
	u.keepUnreplaced(defaults)
	entries := u.entries(defaults)
	u.assignSlots(entries, defaults)
	block, own := u.interleave(defaults, entries)

	upToEnd := slices.Concat(head, block, tail[:1])
	appended := tail[1:]
	exceptions := u.exceptionsFor(removed, slices.Concat(upToEnd, own, appended))
	return slices.Concat(upToEnd, paragraph(exceptions), paragraph(own), appended)
}

// paragraph puts an empty line before any lines.
func paragraph(lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return append([]string{""}, lines...)
}

// frame returns what goes before and after the block. A file with no marks gets them, and keeps
// the comments above its first default and all that follows its last where they are.
func (u *defaultsMerge) frame() (head, tail []string) {
	if u.file.head != nil {
		return u.file.head, u.file.tail
	}
	places := slices.Sorted(maps.Keys(u.isDefault))
	first := places[0]
	last := places[len(places)-1]
	if slices.ContainsFunc(u.file.block[:first], isRule) {
		first = 0
	}
	for place := range u.file.block {
		if place < first || place > last {
			u.placed[place] = true
		}
	}
	return slices.Concat(u.file.block[:first], u.current.head), slices.Concat(u.current.tail, u.file.block[last+1:])
}

// removedRules returns the old defaults that the user deleted, changed, moved or commented out.
func (u *defaultsMerge) removedRules() []string {
	kept := map[string]bool{}
	for place := range u.isDefault {
		kept[trimRule(u.file.block[place])] = true
	}
	return slices.DeleteFunc(slices.Clone(u.old), func(line string) bool { return kept[line] || !isRule(line) })
}

// newDefaults returns the new block without the removed rules. One that was commented out is there as that comment.
func (u *defaultsMerge) newDefaults(removed []string) []string {
	var defaults []string
	for _, line := range u.current.block {
		if !slices.Contains(removed, line) {
			defaults = append(defaults, line)
			continue
		}
		place := slices.IndexFunc(u.file.block, func(own string) bool { return !isRule(own) && strings.Trim(own, "# ") == line })
		if place >= 0 && !u.placed[place] {
			u.placed[place] = true
			defaults = append(defaults, u.file.block[place])
		}
	}
	return defaults
}

// keepUnreplaced makes a retired default the user's own, with its exceptions, if the user removed the rule that now does its work.
func (u *defaultsMerge) keepUnreplaced(defaults []string) {
	keep := false
	for place, line := range u.file.block {
		isRetired := u.isDefault[place] && isRule(line) && !slices.Contains(u.current.block, trimRule(line))
		switch {
		case !isRetired:
			keep = false
		case !isException(line):
			keep = coversSample(u.current.block, line, true) && !coversSample(defaults, line, true)
		}
		if keep {
			delete(u.isDefault, place)
		}
	}
}

// entries returns the user's lines that have no place yet. A slot past the last default is after the block.
func (u *defaultsMerge) entries(defaults []string) []userEntry {
	var entries []userEntry
	open := false
	for place, line := range u.file.block {
		if u.isDefault[place] || u.placed[place] || trimRule(line) == "" {
			open = false
			continue
		}
		if !open {
			entries = append(entries, userEntry{slot: len(defaults)})
		}
		last := &entries[len(entries)-1]
		last.lines = append(last.lines, line)
		last.place = place
		open = !isRule(line)
	}
	return entries
}

// assignSlots keeps each of the user's rules ahead of the later lines that overrode it, since the last match wins.
func (u *defaultsMerge) assignSlots(entries []userEntry, defaults []string) {
	var inBlock []userEntry
	for i, e := range slices.Backward(entries) {
		// In the block it would be taken for the default of the same text.
		if slices.Contains(u.current.block, trimRule(e.rule())) {
			continue
		}
		for place := range u.isDefault {
			line := trimRule(u.file.block[place])
			slot := slices.Index(defaults, line)
			if place > e.place && slot >= 0 && contradicts(e.rule(), line) {
				e.slot = min(e.slot, slot)
			}
		}
		for _, later := range inBlock {
			if later.slot < e.slot && contradicts(e.rule(), later.rule()) {
				e.slot = later.slot
			}
		}
		entries[i] = e
		if e.slot < len(defaults) {
			inBlock = append(inBlock, e)
		}
	}
}

// interleave returns the new block, and the user's lines that go after it.
// It leaves out a new exception that would lift a rule of the user's.
func (u *defaultsMerge) interleave(defaults []string, entries []userEntry) (block, after []string) {
	bySlot := map[int][]string{}
	for _, e := range entries {
		bySlot[e.slot] = append(bySlot[e.slot], e.lines...)
	}
	var own []string
	for slot, line := range defaults {
		own = append(own, bySlot[slot]...)
		block = append(block, bySlot[slot]...)
		isNewException := isException(line) && !slices.Contains(u.old, line)
		if !isNewException || !slices.ContainsFunc(own, func(rule string) bool { return contradicts(rule, line) }) {
			block = append(block, line)
		}
	}
	return block, bySlot[len(defaults)]
}

// exceptionsFor keeps a removed rule from coming back in another form, as terraform.tfvars would under *.tfvars.
func (u *defaultsMerge) exceptionsFor(removed, upgraded []string) []string {
	before := slices.Concat(u.file.head, u.file.block, u.file.tail)
	wasMarked := u.file.head != nil
	var exceptions []string
	for _, rule := range removed {
		if !isException(rule) && !coversSample(before, rule, wasMarked) && coversSample(upgraded, rule, true) {
			exceptions = append(exceptions, "!"+rule)
		}
	}
	if exceptions == nil {
		return nil
	}
	return append([]string{"# You had removed these from the defaults."}, exceptions...)
}
