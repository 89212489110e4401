package instructions

import (
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// textHash is a hash of a series of texts; 0 for none.
type textHash uint64

func (t textHash) with(text string) textHash {
	hash := xxhash.NewWithSeed(uint64(t))
	_, _ = hash.WriteString(text) // it cannot fail
	return textHash(hash.Sum64())
}

// precedingText is what comes before a rule in its section.
type precedingText struct {
	all textHash
	// labels has the paragraphs, blocks and items that act as headings, with all that came before them.
	labels textHash
	// statements has the items since then that are not self-contained orders. things also has the orders that name something.
	statements, things textHash
}

func (b precedingText) after(r *Rule) precedingText {
	b.all = b.all.with(r.Text)
	switch {
	case !r.item || !r.plain || r.isLabel():
		return precedingText{all: b.all, labels: b.all}
	case !r.isSelfContainedOrder():
		b.statements = b.statements.with(r.Text)
		b.things = b.things.with(r.Text)
	case r.namesThing():
		b.things = b.things.with(r.Text)
	}
	return b
}

func precedingTexts(rules []*Rule) map[*Rule]precedingText {
	preceding := map[*Rule]precedingText{}
	for i, r := range rules {
		if i == 0 || rules[i-1].Source != r.Source || rules[i-1].section != r.section {
			continue
		}
		previous := rules[i-1]
		preceding[r] = preceding[previous]
		if previous.Text != r.Text || previous.context != r.context {
			preceding[r] = preceding[previous].after(previous)
		}
	}
	return preceding
}

// sameMeaning reports whether a rule is sure to tell its readers nothing that the first, with the same words, does not.
func sameMeaning(first, r *Rule, preceding map[*Rule]precedingText) bool {
	hasSameContext := first.context == r.context && slices.Equal(first.links, r.links)
	if !hasSameContext || r.hasSentenceMatching(positionWord()) || !canReplace(first.Source, r) {
		return false
	}
	a, b := preceding[first], preceding[r]
	switch {
	case !r.isSelfContainedOrder() && a.all == 0: // so what it depends on may lie in another section
		isSameSection := first.Source == r.Source && first.section == r.section
		return b.all == 0 && (isSameSection || first.Source != r.Source && !r.refersBack())
	case !r.isSelfContainedOrder():
		return a.all == b.all
	case a.labels != b.labels:
		return false
	// An order that follows the mention of something may be for that alone. One that follows none holds for all of its list.
	case r.quotesObject():
		return a.statements == 0 || a.statements == b.statements
	}
	return a.things == 0 || a.things == b.things
}

// canReplace reports whether a copy in the file would reach all of a rule's readers, on the same occasions and about the same things.
func canReplace(f *File, r *Rule) bool {
	if f == r.Source {
		return true
	}
	namesPath := r.links != nil || strings.Contains(r.Text, "./")
	pathWouldMove := namesPath && path.Dir(f.Path) != path.Dir(r.Source.Path)
	if f.subject() != r.Source.subject() || pathWouldMove || strings.Contains(" "+r.Text, " @") {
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
	if !f.isLoadedByName() || isRuleFile(f.Path) {
		return f.Path
	}
	folder, _ := path.Split(f.Path)
	return governedFolder(folder)
}

// nextRuleContext is what stays after a rule in its section.
type nextRuleContext struct {
	next       *Rule
	refersBack bool
}

// dependsOn reports whether it might be read in another way without the rule.
func (s nextRuleContext) dependsOn(r *Rule) bool {
	switch {
	case s.next == nil:
		return false
	case !r.isSelfContainedOrder(): // so it may be what the rest is about
		return true
	case s.next.refersBack() || s.refersBack && r.namesThing():
		return true
	case s.next.item:
		return !s.next.isSelfContainedOrder()
	}
	return !s.next.plain && !s.next.isLabel() // code, a table or a quotation
}
