package instructions

import (
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// trail is a hash of a series of texts; 0 for none.
type trail uint64

func (t trail) then(text string) trail {
	hash := xxhash.NewWithSeed(uint64(t))
	_, _ = hash.WriteString(text) // it cannot fail
	return trail(hash.Sum64())
}

// background is what comes before a rule in its section.
type background struct {
	all trail
	// labels has the paragraphs, blocks and items that act as headings, with all that came before them.
	labels trail
	// statements has the items since then that are no standing orders. things also has the orders that name something.
	statements, things trail
}

func (b background) after(r *Rule) background {
	b.all = b.all.then(r.Text)
	switch {
	case !r.item || !r.plain || r.isLabel():
		return background{all: b.all, labels: b.all}
	case !r.isStandingOrder():
		b.statements, b.things = b.statements.then(r.Text), b.things.then(r.Text)
	case r.namesThing():
		b.things = b.things.then(r.Text)
	}
	return b
}

func backgroundsOf(rules []*Rule) map[*Rule]background {
	backgrounds := map[*Rule]background{}
	for i, r := range rules {
		if i == 0 || rules[i-1].Source != r.Source || rules[i-1].section != r.section {
			continue
		}
		previous := rules[i-1]
		backgrounds[r] = backgrounds[previous]
		if previous.Text != r.Text || previous.setting != r.setting {
			backgrounds[r] = backgrounds[previous].after(previous)
		}
	}
	return backgrounds
}

// sameMeaning reports whether a rule is sure to tell its readers nothing that the first, with the same words, does not.
func sameMeaning(first, r *Rule, backgrounds map[*Rule]background) bool {
	if first.setting != r.setting || !slices.Equal(first.links, r.links) || r.says(pointer()) || !standsIn(first.Source, r) {
		return false
	}
	a, b := backgrounds[first], backgrounds[r]
	switch {
	case !r.isStandingOrder() && a.all == 0: // so what it leans on may lie in another section
		isSameSection := first.Source == r.Source && first.section == r.section
		return b.all == 0 && (isSameSection || first.Source != r.Source && !r.refersBack())
	case !r.isStandingOrder():
		return a.all == b.all
	case a.labels != b.labels:
		return false
	// An order that follows the mention of something may be for that alone. One that follows none holds for all of its list.
	case r.quotesObject():
		return a.statements == 0 || a.statements == b.statements
	}
	return a.things == 0 || a.things == b.things
}

// standsIn reports whether a copy in the file would reach all of a rule's readers, on the same occasions and about the same things.
func standsIn(f *File, r *Rule) bool {
	if f == r.Source {
		return true
	}
	namesPath := r.links != nil || strings.Contains(r.Text, "./")
	if f.subject() != r.Source.subject() || namesPath && path.Dir(f.Path) != path.Dir(r.Source.Path) || strings.Contains(" "+r.Text, " @") {
		return false
	}
	for _, reader := range r.Source.Readers {
		if !slices.ContainsFunc(f.Readers, func(o Reader) bool { return o.Agent == reader.Agent && o.Scope == reader.Scope }) {
			return false
		}
	}
	return true
}

// subject returns the folder that a file such as AGENTS.md is about. Any other has a subject of its own, as frontend.md does.
func (f *File) subject() string {
	if !f.named() || isRuleFile(f.Path) {
		return f.Path
	}
	folder, _ := path.Split(f.Path)
	return governedFolder(folder)
}

// sequel is what stays after a rule in its section.
type sequel struct {
	next       *Rule
	refersBack bool
}

// leansOn reports whether it might be read in another way without the rule.
func (s sequel) leansOn(r *Rule) bool {
	switch {
	case s.next == nil:
		return false
	case !r.isStandingOrder(): // so it may be what the rest is about
		return true
	case s.next.refersBack() || s.refersBack && r.namesThing():
		return true
	case s.next.item:
		return !s.next.isStandingOrder()
	}
	return !s.next.plain && !s.next.isLabel() // code, a table or a quotation
}
